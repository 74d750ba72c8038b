import uuid

from django.db import models


class Version(models.Model):
    """Changes whenever the thing that it names does. See `core.versions`."""

    name = models.CharField(max_length=40, primary_key=True)
    # Random, because a counter would repeat itself after a rollback or a restore.
    stamp = models.UUIDField(default=uuid.uuid4)

    class Meta:
        db_table = "catalog_version"

    def __str__(self) -> str:
        return self.name


class Change(models.Model):
    """One step of a version from stamp to stamp, and the rows that were altered in it."""

    previous = models.UUIDField(unique=True)
    stamp = models.UUIDField()
    name = models.CharField(max_length=40)
    rows = models.JSONField()  # Primary keys. Rows that were added or deleted are not listed.

    def __str__(self) -> str:
        return f"{self.name}: {len(self.rows)} rows"


class RememberedMapping(models.Model):
    """The columns that staff chose for a table, kept for the next one with the same headers."""

    headers_digest = models.CharField(max_length=64, primary_key=True)
    mapping = models.JSONField()

    class Meta:
        db_table = "catalog_rememberedmapping"

    def __str__(self) -> str:
        return ", ".join(f"{field}={column}" for field, column in self.mapping.items())
