import zipfile

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from catalog.batches import unpack as unpacking
from catalog.batches.publish import make_live
from catalog.models import Garment
from catalog.photos import read_photo
from tests.uploading import garment_row as row
from tests.uploading import photo_bytes, stage, table_text, write, zip_bytes

pytestmark = pytest.mark.django_db

RED, BLUE = photo_bytes("red"), photo_bytes("blue")
TABLE = table_text(row("A", photos="images/a.png|images/b.png"))
FILES = {"shop/stock.csv": TABLE, "shop/images/a.png": RED, "shop/images/b.png": BLUE}


def colours(sku):
    pixels = (read_photo(d, "large").getpixel((5, 5)) for d in Garment.objects.get(sku=sku).photos)
    return ["red" if red > blue else "blue" for red, _, blue in pixels]


@pytest.mark.parametrize("given", ["folder", "folder/shop/stock.csv", "all.zip", "nested.zip"])
def test_a_folder_a_table_and_a_zip_give_the_same_garment(tmp_path, given):
    for name, content in FILES.items():
        write(tmp_path / "folder" / name, content)
    clutter = {"__MACOSX/shop/._stock.csv": "x", "shop/~$stock.xlsx": "x", "README.txt": "Hello"}
    write(tmp_path / "all.zip", zip_bytes(FILES | clutter))
    photos = zip_bytes({"a.png": RED, "B.PNG": BLUE})
    write(tmp_path / "nested.zip", zip_bytes({"stock.csv": TABLE, "photos.zip": photos}))
    assert not stage(tmp_path / given).problems.exists()
    assert colours("A") == ["red", "blue"]


def test_a_workbook_is_a_table_and_not_an_archive(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["sku", "name", "photo"])
    workbook.active.append(["A", "Top", "a.png"])
    workbook.save(tmp_path / "stock.xlsx")
    write(tmp_path / "a.png", RED)
    stage(tmp_path / "stock.xlsx")
    assert colours("A") == ["red"]


def test_photos_of_one_name_are_told_apart_by_their_folders(tmp_path):
    table = table_text(
        row("A", photos=r"a\1.png"), row("B", photos="/b/1.png"), row("C", photos="1.png")
    )
    files = {"stock.csv": table, "media/a/1.png": RED, "media/b/1.png": BLUE}
    batch = stage(write(tmp_path / "all.zip", zip_bytes(files)))
    assert (colours("A"), colours("B"), colours("C")) == (["red"], ["blue"], [])
    assert batch.problems.get().row == 4


def test_a_missing_photo_is_not_replaced_by_another_garments_namesake(tmp_path):
    table = table_text(row("A", photos="a/1.png"), row("B", photos="b/1.png"))
    stage(write(tmp_path / "all.zip", zip_bytes({"stock.csv": table, "a/1.png": RED})))
    assert (colours("A"), colours("B")) == (["red"], [])


def test_photos_named_after_a_sku_need_no_column(tmp_path):
    files = {"t.csv": table_text(row("A"), row("A-2")), "a_back.png": BLUE, "A.png": RED}
    stage(write(tmp_path / "all.zip", zip_bytes(files | {"A-2.png": BLUE})))
    assert (colours("A"), colours("A-2")) == (["red", "blue"], ["blue"])


def test_photos_with_no_table_become_garments_named_after_their_files(tmp_path):
    write(tmp_path / "green-wrap_dress.png", RED)
    write(tmp_path / "broken.jpg", "not a photo")
    batch = stage(tmp_path)
    garment = Garment.objects.get()
    assert (garment.name, garment.item, garment.colour) == ("Green wrap dress", "Dress", "Green")
    assert "broken.jpg" in batch.problems.get().message


def test_a_table_sent_again_without_its_photos_keeps_them(tmp_path):
    batch = stage(write(tmp_path / "all.zip", zip_bytes(FILES)))
    make_live(batch=batch, is_whole_catalogue=False)
    assert stage(write(tmp_path / "alone" / "stock.csv", TABLE)).updated_count == 0


@pytest.mark.parametrize("given", ["upload", "upload/stock.csv"])
def test_no_path_in_a_table_reaches_outside_the_upload(tmp_path, given):
    outside = write(tmp_path / "outside.png", RED)
    paths = ["../outside.png", r"..\outside.png", str(outside), f"file://{outside}", "link.png"]
    rows = [row(f"S{number}", photos=path) for number, path in enumerate(paths)]
    write(tmp_path / "upload/stock.csv", table_text(*rows))
    (tmp_path / "upload/link.png").symlink_to(outside)
    assert stage(tmp_path / given).garment_count == len(paths)
    assert not Garment.objects.exclude(photos=[]).exists()


def test_no_name_in_a_zip_is_written_to_disk(tmp_path):
    files = {"../stock.csv": table_text(row("A")), f"{tmp_path}/escaped.png": RED}
    assert stage(write(tmp_path / "upload/all.zip", zip_bytes(files))).garment_count == 1
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["all.zip", "upload"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zip_bytes({"a.csv": TABLE, "b.csv": TABLE}), "2 tables (a.csv, b.csv)"),
        (zip_bytes({}), "no files"),
        (zip_bytes(FILES)[:-30], "damaged"),
        (zip_bytes(FILES, zipfile.ZIP_BZIP2), "compression"),
        (zip_bytes({"a.png": bytes(600_000), "b.png": bytes(600_000)}), "10 GB unpacked"),
        (bytes(20_000), "larger than 2 GB"),
        (zip_bytes({"a.png": "text", "b.png": "text"}), "No garment"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_upload_fails_with_its_cause(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(unpacking, "MAX_UNPACKED_BYTES", 1_000_000)
    monkeypatch.setattr(unpacking, "MAX_UPLOAD_BYTES", 10_000)
    batch = stage(write(tmp_path / "all.zip", content))
    assert batch.state == "failed"
    assert cause in batch.error


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.integers(0, len(zip_bytes(FILES)) - 1), st.integers(0, 255), max_size=4))
def test_no_damage_to_a_zip_gives_a_traceback(tmp_path, damage):
    content = bytearray(zip_bytes(FILES))
    for position, byte in damage.items():
        content[position] = byte
    batch = stage(write(tmp_path / "all.zip", bytes(content)))
    assert batch.state == "review" or (batch.state == "failed" and batch.error)
