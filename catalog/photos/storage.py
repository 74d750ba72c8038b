"""Keep each photo once, under the hash of its content, in the sizes that pages and mail use."""

import hashlib
import io
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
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
DIGEST = re.compile("[0-9a-f]{32}")
PHOTO_PATH = re.compile(
    rf"photos/(?P<digest>{DIGEST.pattern})/(?P<size>[a-z]+)\.(?P<extension>[a-z]+)"
)


def store_photo(file: PhotoFile) -> str:
    """Store the photo in every size, unless it is there already. Returns its digest."""
    content = read_photo_bytes(file)
    digest = hashlib.sha256(content).hexdigest()[:32]
    if not all(is_stored(digest, size) for size in SIZES):
        _store_sizes(digest, open_photo(io.BytesIO(content)), SIZES)
    return digest


def is_stored(digest: str, size: str = "thumb") -> bool:
    """Whether it is there and whole. The thumbnail is written last, and so speaks for the rest."""
    name = storage_name(digest, size)
    if not is_on_disk():
        return default_storage.exists(name)
    try:
        with default_storage.open(name) as file:
            start = file.read(8)
            length = file.seek(0, os.SEEK_END)
            if start.startswith(b"RIFF"):  # A WebP states its length, and a JPEG marks its end.
                return length == 8 + int.from_bytes(start[4:], "little") > 8
            file.seek(max(0, length - 2))
            return file.read() == b"\xff\xd9"
    except FileNotFoundError:
        return False


def is_on_disk() -> bool:
    """A bucket never holds part of a file, and every look into it takes a request."""
    return isinstance(default_storage, FileSystemStorage)


def mend_photo(digest: str) -> None:
    """Make the smaller sizes again from the largest, if that is whole."""
    largest, *smaller = SIZES
    if is_stored(digest, largest):
        _store_sizes(digest, read_photo(digest, largest), smaller)


def delete_photo(digest: str) -> None:
    for size in reversed(SIZES):
        default_storage.delete(storage_name(digest, size))


def stored_digests() -> set[str]:
    """Every photo of which any size is stored."""
    try:
        folders, _ = default_storage.listdir("photos")
    except FileNotFoundError:
        return set()
    names = (name for folder in folders for name in default_storage.listdir(f"photos/{folder}")[1])
    return {found[0] for name in names if (found := DIGEST.match(name))}


def photo_url(digest: str, size: str) -> str:
    """The photo's path on the site. Mail puts the public address before it."""
    return f"/photos/{digest}/{size}.{SIZES[size].extension}"


def read_photo(digest: str, size: str) -> Image.Image:
    with default_storage.open(storage_name(digest, size)) as file:
        return Image.open(io.BytesIO(file.read())).convert("RGB")


def storage_name(digest: str, size: str) -> str:
    return f"photos/{digest[:2]}/{digest}-{size}.{SIZES[size].extension}"


def _store_sizes(digest: str, image: Image.Image, sizes: Iterable[str]) -> None:
    for name in sizes:
        image = shrink(image, SIZES[name].longest_side)
        encoded = io.BytesIO()
        image.save(encoded, **SIZES[name].options)
        default_storage.save(storage_name(digest, name), ContentFile(encoded.getvalue()))
