"""Shoppers' photos of clothes that they own and love, which count as likes."""

import io

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet
from PIL import Image

from catalog.photos.decoder import shrink
from catalog.vision.encoder import encode_images
from catalog.vision.tagging.current import current_tagger
from catalog.vision.tagging.tagger import Tag
from recommender.models import PhotoLike, Shopper
from stylist.storefront.own_photos.models import OwnPhoto

MOST_PHOTOS = 48
LONGEST_SIDE = 720
LIKELY = 0.5


def photos_of(shopper: Shopper) -> QuerySet[OwnPhoto]:
    return OwnPhoto.objects.filter(like__shopper=shopper).select_related("like").order_by("-pk")


def add_own_photo(*, shopper: Shopper, image: Image.Image) -> OwnPhoto:
    """Only the pixels are kept, so neither the place nor the camera is."""
    if photos_of(shopper).count() >= MOST_PHOTOS:
        raise ValidationError(f"You can keep {MOST_PHOTOS} photos. Remove one to add another.")
    attributes = recognise_garment(image)
    photo = OwnPhoto()
    photo.file.save("", ContentFile(as_jpeg(shrink(image, LONGEST_SIDE))), save=False)
    try:
        with transaction.atomic():
            photo.like = PhotoLike.objects.create(shopper=shopper, attributes=attributes)
            photo.save()
    except Exception:
        photo.file.delete(save=False)  # Without its row, no deletion would ever find it.
        raise
    return photo


def recognise_garment(image: Image.Image) -> dict[str, list[str]]:
    """The attributes of the garment in a photo. Raises ValidationError if it shows none."""
    if not (tagger := current_tagger()):
        raise ValidationError("Photo recognition is nearly ready. Try again in a few minutes.")
    [tags] = tagger.tag(vectors := encode_images([image]))
    attributes = {name: [value] for name, value in likely_tags(tags).items()}
    if not (attributes and tagger.shows_garment(vectors).all()):
        raise ValidationError("We could not make out a garment. Try one piece on a plain ground.")
    return attributes


def remove_tag(*, photo: OwnPhoto, attribute: str) -> None:
    photo.like.attributes.pop(attribute, None)
    photo.like.save(update_fields=["attributes"])


def remove_own_photo(*, photo: OwnPhoto) -> None:
    photo.file.delete(save=False)
    photo.like.delete()


def likely_tags(tags: dict[str, Tag]) -> dict[str, str]:
    """What a shopper is told of their photo. Whom the garment was made for is not our business."""
    return {
        name: tag.value
        for name, tag in tags.items()
        if tag.confidence >= LIKELY and name != "gender"
    }


def as_jpeg(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=85)
    return file.getvalue()
