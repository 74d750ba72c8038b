"""Keep each photo once, under the hash of its content, in the sizes that pages and mail use."""

import hashlib
import io
import re
from dataclasses import dataclass
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image

from catalog.photos.decoder import LONGEST_SIDE, PhotoFile, open_photo, read_photo_bytes, shrink


@dataclass(frozen=True)
class PhotoSize:
    longest_side: int
    extension: str
    options: dict[str, Any]


# Largest first: each is shrunk from the one before it.
SIZES = {
    "large": PhotoSize(LONGEST_SIDE, "jpg", {"format": "JPEG", "quality": 88}),
    "card": PhotoSize(720, "webp", {"format": "WEBP", "quality": 80, "method": 1}),
    "mail": PhotoSize(720, "jpg", {"format": "JPEG", "quality": 82}),
    "thumb": PhotoSize(240, "webp", {"format": "WEBP", "quality": 78, "method": 1}),
}
PHOTO_PATH = re.compile(r"photos/(?P<digest>[0-9a-f]{32})/(?P<size>[a-z]+)\.(?P<extension>[a-z]+)")


def store_photo(file: PhotoFile) -> str:
    """Store the photo in every size, unless it is there already. Returns its digest."""
    content = read_photo_bytes(file)
    digest = hashlib.sha256(content).hexdigest()[:32]
    if not is_stored(digest):
        image = open_photo(io.BytesIO(content))
        for name, size in SIZES.items():
            image = shrink(image, size.longest_side)
            encoded = io.BytesIO()
            image.save(encoded, **size.options)
            default_storage.save(storage_name(digest, name), ContentFile(encoded.getvalue()))
    return digest


def is_stored(digest: str) -> bool:
    """The thumbnail is written last, so a photo whose worker was killed midway is made again."""
    name = storage_name(digest, "thumb")
    return default_storage.exists(name) and default_storage.size(name) > 0


def photo_url(digest: str, size: str) -> str:
    """The photo's path on the site. Mail puts the public address before it."""
    return f"/photos/{digest}/{size}.{SIZES[size].extension}"


def read_photo(digest: str, size: str) -> Image.Image:
    with default_storage.open(storage_name(digest, size)) as file:
        return Image.open(io.BytesIO(file.read())).convert("RGB")


def storage_name(digest: str, size: str) -> str:
    return f"photos/{digest[:2]}/{digest}-{size}.{SIZES[size].extension}"
