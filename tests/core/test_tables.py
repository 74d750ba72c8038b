import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.tables.csv_output import csv_lines, escape_cell
from core.tables.frames import drop_overflowing, read_table
from core.tables.limits import Limits
from core.tables.problems import UnreadableFile, WrongEncoding

cells = st.text("abcÉé€019 ,;|\t\n\"'=+-@.", max_size=12).map(str.strip)
plain_cells = cells.filter(lambda cell: not cell.startswith(("'", "=")))


@st.composite
def tables(draw, cells=plain_cells):
    header = ["sku", "name", "price", "colour", "size"][: draw(st.integers(2, 5))]
    row = st.lists(cells, min_size=len(header), max_size=len(header)).filter(any)
    return header, draw(st.lists(row, min_size=1, max_size=6))


def contents(table):
    return list(table.columns), table.to_numpy().tolist()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@given(
    table=tables(),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    titled=st.booleans(),
)
def test_a_table_saved_by_a_spreadsheet_reads_back(
    save, table, delimiter, encoding, quoting, titled
):
    header, rows = table
    blank = [""] * len(header)
    title = [["Spring stock", *blank[1:]], blank] if titled else []
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([*title, header, *rows, blank])
    assert contents(read_table(save(text.getvalue().encode(encoding)))) == table


@given(tables(cells))
def test_what_we_write_reads_back(save, table):
    assert contents(read_table(save("".join(csv_lines(*table)).encode()))) == table


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "\r=1"])
def test_formulas_are_written_as_text(text):
    assert escape_cell(text) == "'" + text


def test_negative_numbers_stay_numbers():
    assert escape_cell(-1.25) == "-1.25"


def test_rows_are_numbered_as_a_spreadsheet_shows_them(save):
    table = read_table(save('Stock list\n\nsku,name\nA,"two\nlines"\n\nB,Coat\n'))
    assert table["sku"].to_dict() == {4: "A", 6: "B"}


def test_marks_that_keep_leading_zeros_are_removed(save):
    table = read_table(save('sku,name\n\'007,\'90s jeans\n"=""008""",Coat\n'))
    assert contents(table)[1] == [["007", "'90s jeans"], ["008", "Coat"]]


def test_a_single_column_keeps_its_bars(save):
    assert contents(read_table(save("skus\na|b\nc|d\n"))) == (["skus"], [["a|b"], ["c|d"]])


def test_a_workbook_is_read_past_its_cover_sheet(save):
    stock = [[], ["sku", "price"], [12345678901234, 19.99], ["007", 0.1 + 0.2]]
    table = read_table(save(workbook(Notes=[["Read me"]], Stock=stock)))
    assert table.to_dict("index") == {
        3: {"sku": "12345678901234", "price": "19.99"},
        4: {"sku": "007", "price": "0.3"},
    }


def test_empty_rows_do_not_count_towards_the_limit(save):
    assert len(read_table(save("sku,name\nA,Coat\n" + ",\n" * 50), limits=Limits(rows=1))) == 1
    with pytest.raises(UnreadableFile, match="more than 1 rows"):
        read_table(save("sku,name\nA,Coat\nB,Hat\n"), limits=Limits(rows=1))


def test_a_row_with_a_stray_separator_is_set_aside(save):
    table, problems = drop_overflowing(read_table(save("sku,name\nA,Coat, red\nB,Hat\n")))
    assert contents(table) == (["sku", "name"], [["B", "Hat"]])
    assert [problem.row for problem in problems] == [2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b'sku,name\nA,Coat\nB,"Hat\nC,Cap\n', "Row 3 opens a quotation mark"),
        (b"\xff\xd8\xff\xe0\x00\x10JFIF\x00", "not a table"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"<rss><item><id>1</id></rss>", "not well-formed"),
        (b"<html><body>Sign in</body></html>", "not a product feed"),
        (b'<!DOCTYPE r [<!ENTITY a "b">]><r><item><id>&a;</id></item></r>', "entities"),
    ],
)
def test_an_unreadable_file_names_the_cause(save, content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_table(save(content))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Robe d’été à fleurs", "Größe Ärmel"]),
        ("cp1252", ["Top at £5"]),
        ("cp1252", ["Café™ top ½", "Vestido pequeño 5€"]),
        ("cp932", ["夏のワンピース", "黒いスカート"]),
        ("gb18030", ["夏季棉质连衣裙", "黑色中长半身裙"]),
    ],
)
def test_a_code_page_is_told_from_its_letters(tmp_path, encoding, names):
    path = tmp_path / "stock.csv"
    path.write_text("name,price\n" + "".join(f"{name},40\n" for name in names), encoding)
    assert read_table(path)["name"].tolist() == names


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Sukienka żółta z bawełny", "Spódnica różowa z kieszenią"]),
        ("cp1251", ["Платье летнее из хлопка", "Юбка миди чёрная"]),
    ],
)
def test_another_code_page_is_read_once_it_is_named(tmp_path, encoding, names):
    path = tmp_path / "stock.csv"
    path.write_text("name,price\n" + "".join(f"{name},40\n" for name in names), encoding)
    with pytest.raises(WrongEncoding, match="--encoding"):
        read_table(path, encoding="utf-8")
    assert read_table(path, encoding=encoding)["name"].tolist() == names


@pytest.mark.parametrize("encoding", ["utf_8", "cp1252", "utf_16"])
@pytest.mark.parametrize("plain_rows", [0, 1, 2, 90_000])
def test_the_encoding_is_found_in_a_file_longer_than_the_sample(tmp_path, encoding, plain_rows):
    names = ["Plain cotton"] * plain_rows + ["Robe d’été à fleurs"] * 60_000
    (path := tmp_path / "stock.csv").write_text("\n".join(["name", *names]), encoding)
    assert read_table(path)["name"].tolist() == names
