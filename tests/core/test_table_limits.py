import io
import tracemalloc
import zipfile

import openpyxl
import pytest

from core.tables import zips
from core.tables.frames import preview_table, read_table
from core.tables.limits import MAX_HEADER_LENGTH, MAX_ROW_LENGTH, MAX_TABLE_BYTES, Limits
from core.tables.problems import UnreadableFile
from tests.uploading import zip_bytes

TABLE = "sku,name,note\n" + "".join(f"S{n},Coat,{'x' * 1000}{n}\n" for n in range(10))


def workbook_with(stray, *, on_another_sheet=False):
    book = openpyxl.Workbook()
    book.active.append(["sku", "name"])
    book.active.append(["A", "Coat"])
    (book.create_sheet() if on_another_sheet else book.active)[stray] = "x"
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("limits", "cause"),
    [(Limits(10, cells=29), "29 cells"), (Limits(10, text_bytes=5000), "different texts")],
)
def test_only_the_columns_that_are_read_count_towards_a_limit(save, limits, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_table(save(TABLE), limits=limits)
    assert len(read_table(save(TABLE), limits=limits, only={"sku", "name"})) == 10


def test_a_table_exactly_at_its_limits_is_read_whole(save):
    assert read_table(save(TABLE), limits=Limits(10, cells=30)).shape == (10, 3)


def test_a_file_that_is_too_large_is_refused_unread(tmp_path):
    with (path := tmp_path / "sparse.csv").open("wb") as file:
        file.truncate(MAX_TABLE_BYTES + 1)
    with pytest.raises(UnreadableFile, match="more than 1 GB"):
        preview_table(path)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "sku,name\nA,Coat\nB," + "x" * MAX_ROW_LENGTH, "Row 3 is longer than"),
        (lambda: 'sku,name\nA,"Coat\n' + ("x" * 999 + "\n") * 4001, "Row 2 .* never closed"),
        (lambda: "sku,name\nA,Coat\n" + "," * 20_000, "2,000 columns"),
        (lambda: f"<rss><item><id>{'x' * 2 * MAX_ROW_LENGTH}</id></item></rss>", "within 4 MB"),
        (lambda: "<rss>" * 101, "levels deep"),
        (lambda: f"<item>{''.join(f'<c{n}/>' for n in range(2001))}</item>", "2,000 columns"),
        (lambda: workbook_with("M1048576"), "stray cell"),
        (lambda: workbook_with("AZ1048576"), "stray cell"),
        (lambda: workbook_with("XFD1048576"), "stray cell"),
    ],
)
def test_a_row_or_sheet_beyond_its_limit_names_the_cause(tmp_path, make, cause):
    content, path = make(), tmp_path / "table"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(UnreadableFile, match=cause):
        read_table(path)


def test_a_stray_cell_on_a_later_sheet_does_no_harm(save):
    assert len(read_table(save(workbook_with("AZ1048576", on_another_sheet=True)))) == 1


def test_long_headers_are_cut_and_still_told_apart(save):
    first, second = read_table(save(f"{'h' * 5000}1,{'h' * 5000}2\nA,B\n")).columns
    assert (first, second) == ("h" * MAX_HEADER_LENGTH, f"{first} (2)")


def test_a_feeds_repeated_texts_are_held_once(save):
    item = f"<note>{'n' * 10_000}</note><item><id>1</id><text>{'x' * 10_000}</text></item>"
    path = save(f"<rss><channel>{item * 500}<item><late>a</late></item></channel></rss>")
    tracemalloc.start()
    table = read_table(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert table.shape == (501, 3)
    assert peak < path.stat().st_size / 5


def test_a_zip_with_too_long_a_list_is_refused_before_the_list_is_read(monkeypatch):
    archive = io.BytesIO(zip_bytes({f"{n}.jpg": b"" for n in range(30)}))
    assert isinstance(zips.open_zip(archive), zipfile.ZipFile)
    monkeypatch.setattr(zips, "_MAX_LIST_BYTES", 1000)
    with pytest.raises(UnreadableFile, match="200,000 files"):
        zips.open_zip(archive)
