import pytest

from catalog.formats import limits
from catalog.formats.catalogue_file import read_catalogue
from catalog.language import Lexicon
from core.tables.problems import UnreadableFile
from tests.uploading import garment_row, table_text


@pytest.fixture(params=["a table", "our own export"])
def read(request, save):
    def read_rows(*rows):
        if request.param == "our own export":
            rows = [row | {"import_key": row["sku"]} for row in rows]
        return read_catalogue(save(table_text(*rows)), lexicon=Lexicon())

    return read_rows


@pytest.mark.parametrize("field", ["name", "link", "brand", "sizes", "tags"])
def test_a_row_with_an_overlong_cell_is_left_out(read, field):
    reading = read(garment_row("A"), garment_row("B", **{field: "S|" * 30_000}))
    assert [draft.sku for draft in reading.drafts] == ["A"]
    [(row, message)] = [bad.problem for bad in reading.bad_rows]
    assert row == 3
    assert "cell is longer than" in message


def test_a_long_description_is_cut(read):
    [draft] = read(garment_row("A", description="x" * 100_000)).drafts
    assert len(draft.description) == limits.MAX_DESCRIPTION_LENGTH


@pytest.mark.parametrize(
    ("limit", "most", "cause"), [("MAX_GARMENTS", 2, "2 garments"), ("MAX_VARIANTS", 8, "8 sizes")]
)
def test_too_many_garments_or_sizes_refuse_the_file(read, monkeypatch, limit, most, cause):
    monkeypatch.setattr(limits, limit, most)
    rows = [garment_row(sku, sizes="S|M|L") for sku in "ABC"]
    assert len(read(*rows[:2]).drafts) == 2
    with pytest.raises(UnreadableFile, match=cause):
        read(*rows)


def test_a_bare_list_of_stock_may_name_more_skus_than_a_file_may_have_garments(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_GARMENTS", 1)
    assert len(read_catalogue(save("sku,stock\nA,1\nB,2\n"), lexicon=Lexicon()).drafts) == 2
