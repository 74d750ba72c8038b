from django.db import models


class Heartbeat(models.Model):
    """When a background process last showed that it was running."""

    process = models.CharField(max_length=20, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.process


class UsedKey(models.Model):
    """A signing key that this shop's data depends on."""

    fingerprint = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return self.fingerprint[:12]
