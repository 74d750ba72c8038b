import io
import struct
import zlib

import pytest
from django.core.files.storage import default_storage
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from catalog.photos import BadPhoto, open_photo, photo_url, read_photo, storage, store_photo
from catalog.photos.decoder import MAX_PHOTO_BYTES, SHOPPER_LIMITS
from tests.uploading import photo_bytes

FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "MPO"]
SAMPLES = {format: photo_bytes("red", format=format) for format in FORMATS}
SAMPLES["MPO"] = photo_bytes(
    "red", format="MPO", save_all=True, append_images=[Image.new("RGB", (30, 40), "blue")]
)


def opened(content):
    return open_photo(io.BytesIO(content))


def near(colour):
    return pytest.approx(colour, abs=12)


def png_claiming(width, height):
    content = bytearray(photo_bytes())
    content[16:24] = struct.pack(">II", width, height)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    return bytes(content)


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_is_read_by_its_content(format):
    image = opened(SAMPLES[format])
    assert (image.mode, image.size) == ("RGB", (30, 40))
    assert image.getpixel((5, 5)) == near((255, 0, 0))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
def test_rotation_is_applied_once_and_metadata_is_stripped(format):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "A private name"})
    digest = store_photo(io.BytesIO(photo_bytes(size=(80, 40), format=format, exif=exif.tobytes())))
    for size in storage.SIZES:
        assert read_photo(digest, size).size == (40, 80)
        with default_storage.open(storage.storage_name(digest, size)) as file:
            assert b"private" not in file.read()


@pytest.mark.parametrize(
    ("content", "colour"),
    [
        (photo_bytes((0, 0, 0, 0), mode="RGBA"), (255, 255, 255)),
        (photo_bytes((0, 128), mode="LA"), (127, 127, 127)),
        (photo_bytes(0, mode="P", transparency=0), (255, 255, 255)),
        (photo_bytes((255, 0, 0, 0), mode="CMYK", format="JPEG"), (0, 255, 255)),
        (photo_bytes(32768, mode="I;16"), (128, 128, 128)),
        (photo_bytes("red", icc_profile=b"not a profile"), (255, 0, 0)),
    ],
    ids=["clear", "half clear", "palette", "cmyk", "16-bit", "bad profile"],
)
def test_every_kind_of_pixel_becomes_rgb_on_white(content, colour):
    assert opened(content).getpixel((5, 5)) == near(colour)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"<svg/>", "not a JPEG"),
        (lambda: photo_bytes(format="TIFF"), "not a JPEG"),
        (lambda: photo_bytes(size=(400, 400), format="JPEG")[:1000], "cut short"),
        (lambda: png_claiming(11_000, 11_000), "120 megapixels"),
        (lambda: png_claiming(60_000, 60_000), "120 megapixels"),
        (lambda: png_claiming(1, 100_000_000), "pixels long"),
        (lambda: bytes(MAX_PHOTO_BYTES + 1), "50 MB"),
    ],
)
def test_a_bad_photo_is_refused_with_its_cause(make, cause):
    with pytest.raises(BadPhoto, match=cause):
        opened(make())


def test_a_shoppers_photo_may_be_what_a_phone_takes_but_no_larger():
    phone = photo_bytes(128, size=(9248, 6936), format="JPEG", mode="L")
    assert open_photo(io.BytesIO(phone), SHOPPER_LIMITS).size == (1400, 1050)
    with pytest.raises(BadPhoto, match="25 megapixels, the limit for PNG"):
        open_photo(io.BytesIO(png_claiming(5100, 5000)), SHOPPER_LIMITS)


def test_large_photos_are_decoded_one_at_a_time(settings):
    limits = SHOPPER_LIMITS._replace(seconds_to_wait=0)
    large = photo_bytes(size=(2500, 2000), format="JPEG")
    with FileLock(settings.DATA_DIR / "photos-of-shoppers.lock"):
        assert open_photo(io.BytesIO(SAMPLES["JPEG"]), limits).size == (30, 40)
        with pytest.raises(BadPhoto, match="busy"):
            open_photo(io.BytesIO(large), limits)
    assert open_photo(io.BytesIO(large), limits).width == 1400


@pytest.mark.parametrize("mode", ["RGBA", "P"])
def test_a_photo_that_is_flattened_in_strips_comes_out_whole_and_upright(mode):
    image = Image.new("RGBA", (600, 5601), (0, 0, 0, 0))
    image.paste("red", (0, 2800, 600, 5601))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    image.convert(mode).save(file := io.BytesIO(), "PNG", exif=exif, compress_level=1)
    result = opened(file.getvalue())
    assert result.size == (1400, 150)
    assert result.crop((0, 0, 690, 150)).getcolors() == [(690 * 150, (255, 0, 0))]
    assert result.crop((710, 0, 1400, 150)).getcolors() == [(690 * 150, (255, 255, 255))]


@given(st.sampled_from(["JPEG", "PNG", "WEBP", "MPO"]), st.integers(0, 700), st.binary(max_size=4))
def test_no_damage_gives_anything_but_a_photo_or_a_refusal(format, position, junk):
    content = SAMPLES[format]
    try:
        assert opened(content[:position] + junk + content[position + 2 :]).mode == "RGB"
    except BadPhoto as refusal:
        assert str(refusal).startswith("The ")


def test_a_photo_is_made_once_and_mended_if_that_was_cut_off(monkeypatch):
    content = photo_bytes("teal", size=(1500, 2000))
    digest = store_photo(io.BytesIO(content))
    assert [read_photo(digest, size).height for size in storage.SIZES] == [1400, 720, 720, 240]
    default_storage.delete(storage.storage_name(digest, "thumb"))
    store_photo(io.BytesIO(content))
    monkeypatch.delattr(storage, "open_photo")
    assert store_photo(io.BytesIO(content)) == digest


@pytest.mark.django_db
def test_photos_are_served_to_anyone_and_cached_for_good(client):
    digest = store_photo(io.BytesIO(photo_bytes()))
    response = client.get(photo_url(digest, "mail"))
    assert Image.open(io.BytesIO(response.getvalue())).format == "JPEG"
    assert response["Content-Type"] == "image/jpeg"
    assert "immutable" in response["Cache-Control"]
    assert client.get(photo_url("0" * 32, "card")).status_code == 404
    assert client.get(f"/photos/{digest}/huge.jpg").status_code == 404
