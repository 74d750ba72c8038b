"""Turn a file that claims to be a photo into plain RGB pixels, or say why not."""

import io
import os
from pathlib import Path
from typing import IO

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

MAX_PHOTO_BYTES = 50_000_000
MAX_PHOTO_PIXELS = 120_000_000
LONGEST_SIDE = 1400

PhotoFile = str | os.PathLike[str] | IO[bytes]

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF")  # Pillow's JPEG reader also opens MPO.
_TOO_MANY_PIXELS = f"The photo is larger than {MAX_PHOTO_PIXELS // 10**6} megapixels."

register_heif_opener(thumbnails=False)
Image.MAX_IMAGE_PIXELS = MAX_PHOTO_PIXELS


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


def open_photo(file: PhotoFile) -> Image.Image:
    """The photo upright, in sRGB on white, without metadata and at most `LONGEST_SIDE` long."""
    content = read_photo_bytes(file)
    try:
        return _decode(content)
    except BadPhoto:
        raise
    except UnidentifiedImageError as error:
        raise BadPhoto("The file is not a JPEG, PNG, WebP, AVIF or HEIC photo.") from error
    except Image.DecompressionBombError as error:
        raise BadPhoto(_TOO_MANY_PIXELS) from error
    except Exception as error:  # Each decoder has its own errors for a damaged file.
        raise BadPhoto("The photo is damaged or cut short.") from error


def shrink(image: Image.Image, longest_side: int) -> Image.Image:
    if max(image.size) <= longest_side:
        return image
    size = _size_within(image, longest_side)
    return image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def _decode(content: bytes) -> Image.Image:
    image: Image.Image = Image.open(io.BytesIO(content), formats=_FORMATS)
    if image.width * image.height > MAX_PHOTO_PIXELS:
        raise BadPhoto(_TOO_MANY_PIXELS)
    # A JPEG decodes several times faster at a half, a quarter or an eighth of its size.
    image.draft(None, _size_within(image, LONGEST_SIDE))
    ImageOps.exif_transpose(image, in_place=True)
    profile = image.info.get("icc_profile")
    image = _to_srgb(shrink(_flatten(image), LONGEST_SIDE), profile)
    image.info = {}
    return image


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
