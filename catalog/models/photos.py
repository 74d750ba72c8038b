"""Which photos have been downloaded, and which are due to be deleted."""

from __future__ import annotations

from django.db import models
from django.utils import timezone


class DownloadedPhoto(models.Model):
    """A photo URL that has been fetched, so that no later import fetches it again."""

    url_digest = models.CharField(max_length=64, primary_key=True)
    digest = models.CharField(max_length=64, db_index=True)

    def __str__(self) -> str:
        return self.digest


class UnusedPhotoQuerySet(models.QuerySet["UnusedPhoto"]):
    def due(self) -> UnusedPhotoQuerySet:
        return self.filter(delete_at__lte=timezone.now())


class UnusedPhoto(models.Model):
    """A stored photo that will be deleted, if nothing uses it then."""

    digest = models.CharField(max_length=64, primary_key=True)
    delete_at = models.DateTimeField(db_index=True)

    objects = UnusedPhotoQuerySet.as_manager()

    def __str__(self) -> str:
        return self.digest
