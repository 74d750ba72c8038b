"""Turn a file that claims to be a photo into plain RGB pixels, or say why not."""

import io
import math
import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import IO, NamedTuple

from django.conf import settings
from filelock import FileLock, Timeout
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from core.disk import is_disk_full

MAX_PHOTO_BYTES = 50_000_000
MAX_SIDE = 30_000
LONGEST_SIDE = 1400

PhotoFile = str | os.PathLike[str] | IO[bytes]

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF")  # Pillow's JPEG reader also opens MPO.
_STRIP_ROWS = 64

register_heif_opener(thumbnails=False)
Image.MAX_IMAGE_PIXELS = None  # `_check_size` has the limits.


class PhotoLimits(NamedTuple):
    """In megapixels. They differ by format, since a pixel takes 4 to 16 bytes to decode."""

    name: str
    by_format: Mapping[str, int]
    other_formats: int
    one_at_a_time_above: int  # on the whole machine
    seconds_to_wait: float  # for its turn; -1 is for as long as it takes


STAFF_LIMITS = PhotoLimits("staff", {"JPEG": 120, "PNG": 120}, 52, 25, -1)
# Phones take up to 64 megapixels as JPEG and 50 as HEIC. The other formats are screenshots.
SHOPPER_LIMITS = PhotoLimits("shoppers", {"JPEG": 65, "HEIC": 52}, 25, 4, 5)


class BadPhoto(ValueError):
    """The message says, in words for staff and shoppers, why the photo cannot be used."""


def read_photo_bytes(file: PhotoFile) -> bytes:
    if isinstance(file, str | os.PathLike):
        try:
            with Path(file).open("rb") as opened:
                return read_photo_bytes(opened)
        except OSError as error:
            raise BadPhoto(f"The photo cannot be read: {error.strerror}.") from error
    content = file.read(MAX_PHOTO_BYTES + 1)
    if len(content) > MAX_PHOTO_BYTES:
        raise BadPhoto(f"The photo is larger than {MAX_PHOTO_BYTES // 10**6} MB.")
    return content


def open_photo(file: PhotoFile, limits: PhotoLimits = STAFF_LIMITS) -> Image.Image:
    """The photo upright, in sRGB on white, without metadata and at most `LONGEST_SIDE` long."""
    content = read_photo_bytes(file)
    try:
        image = Image.open(io.BytesIO(content), formats=_FORMATS)
        _check_size(image, limits)
        with _turn_to_decode(image, limits), closing(image):
            return _decode(image)
    except BadPhoto:
        raise
    except UnidentifiedImageError as error:
        raise BadPhoto("The file is not a JPEG, PNG, WebP, AVIF or HEIC photo.") from error
    except Timeout as error:
        raise BadPhoto("We are busy with other large photos. Try again in a moment.") from error
    except Exception as error:  # Each decoder has its own errors for a damaged file.
        if is_disk_full(error):
            raise
        raise BadPhoto("The photo is damaged or cut short.") from error


def shrink(image: Image.Image, longest_side: int) -> Image.Image:
    if max(image.size) <= longest_side:
        return image
    size = _size_within(image, longest_side)
    return image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def _check_size(image: Image.Image, limits: PhotoLimits) -> None:
    kind = {"MPO": "JPEG", "HEIF": "HEIC"}.get(image.format or "", image.format or "")
    most = limits.by_format.get(kind, limits.other_formats)
    if image.width * image.height > most * 10**6:
        raise BadPhoto(f"The photo is larger than {most} megapixels, the limit for {kind}.")
    if max(image.size) > MAX_SIDE:
        raise BadPhoto(f"The photo is more than {MAX_SIDE:,} pixels long.")


def _turn_to_decode(image: Image.Image, limits: PhotoLimits) -> AbstractContextManager[object]:
    if image.width * image.height <= limits.one_at_a_time_above * 10**6:
        return nullcontext()
    return FileLock(settings.DATA_DIR / f"photos-of-{limits.name}.lock", limits.seconds_to_wait)


def _decode(whole: Image.Image) -> Image.Image:
    # A JPEG decodes several times faster at a half, a quarter or an eighth of its size.
    whole.draft(None, _size_within(whole, LONGEST_SIDE))
    image = shrink(_flatten_and_reduce(whole), LONGEST_SIDE)
    image.info = dict(whole.info)
    ImageOps.exif_transpose(image, in_place=True)
    image = _to_srgb(image, image.info.get("icc_profile"))
    image.info = {}
    return image


def _flatten_and_reduce(whole: Image.Image) -> Image.Image:
    """A large photo goes strip by strip, since flattening makes two copies of its input."""
    whole.load()
    factor = max(whole.size) // (2 * LONGEST_SIDE)
    if factor < 2:
        return _flatten(whole)
    height = factor * _STRIP_ROWS
    strips = [
        _flatten(whole.crop((0, top, whole.width, min(top + height, whole.height)))).reduce(factor)
        for top in range(0, whole.height, height)
    ]
    reduced = Image.new(strips[0].mode, (strips[0].width, math.ceil(whole.height / factor)))
    for number, strip in enumerate(strips):
        reduced.paste(strip, (0, number * _STRIP_ROWS))
    return reduced


def _size_within(image: Image.Image, longest_side: int) -> tuple[int, int]:
    scale = min(1, longest_side / max(image.size))
    return max(1, round(image.width * scale)), max(1, round(image.height * scale))


def _flatten(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":  # Converting would clip 16-bit greys to white, not scale them.
        return image.point(lambda grey: grey / 256).convert("L")
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        white = Image.new("RGB", image.size, "white")
        white.paste(layer, mask=layer)
        return white
    return image if image.mode in ("RGB", "CMYK") else image.convert("RGB")


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Apply the colour profile before it is stripped, or phone and print photos change colour."""
    if profile:
        try:
            source, srgb = io.BytesIO(profile), ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, source, srgb, outputMode="RGB") or image
        except ImageCms.PyCMSError:
            pass  # A profile that does not fit the pixels is ignored, as browsers ignore it.
    return image.convert("RGB")
