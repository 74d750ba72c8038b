import uuid

from django.core.files.storage import Storage, storages
from django.db import models

from recommender.models import PhotoLike


def private_storage() -> Storage:
    return storages["private"]


def random_name(photo: "OwnPhoto", filename: str) -> str:
    return f"own-photos/{uuid.uuid4().hex}.jpg"


class OwnPhoto(models.Model):
    """A shopper's photo of something that they own and love. Only they may see it."""

    like = models.OneToOneField(PhotoLike, models.CASCADE, related_name="photo")
    file = models.FileField(storage=private_storage, upload_to=random_name)

    def __str__(self) -> str:
        return str(self.like)
