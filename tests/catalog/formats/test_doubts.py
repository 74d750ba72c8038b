"""What bears on price, stock, status or size is understood, reported or asked about."""

from datetime import UTC, datetime

import openpyxl
import pytest

from core.tables.problems import OpenQuestions
from tests.catalog.formats.conftest import offer, outline


@pytest.mark.parametrize(
    ("column", "cell", "field"),
    [
        ("Warehouse units", "0", "stock"),
        ("Lagerstand", "3", "stock"),
        ("Notes", "Sold out", "stock"),
        ("Remarks", "not in stock", "stock"),
        ("Is OOS", "yes", "sold_out"),
        ("New price", "19.99", "price"),
        ("Black Friday offer", "15.00", "sale_price"),
        ("Discount", "20%", "discount"),
        ("Offer expires", "2030-01-01", "sale_ends"),
        ("Web status", "off", "status"),
        ("Hide from shop", "Y", "hidden"),
        ("Sz", "10", "size"),
        ("Variant", "XL", "size"),
    ],
)
def test_an_unread_column_that_seems_to_matter_is_a_question(read, column, cell, field):
    table = f"sku,name,price,{column}\nA,Tee,20,{cell}\n"
    with pytest.raises(OpenQuestions) as raised:
        read(table)
    (question,) = raised.value.questions
    assert (question.field, question.doubtful) == (field, [column])
    assert outline(read(table, mapping={question.field: question.current})) == {
        "A": (20, "", "published")
    }


def test_columns_that_only_sound_alike_raise_none(read):
    reading = read("""
        sku,name,price,qty,Cost price,RRP,Min stock,Units sold,Tax status,\
Size guide,Sale units,Stock code
        A,Tee,20,3,8,25,2,140,taxable,tops,12,771
    """)
    assert outline(reading) == {"A": (20, "", "published")}


def test_a_second_count_is_a_question_and_locations_are_added_up(read):
    with pytest.raises(OpenQuestions, match="Qty Leeds"):
        read("sku,qty,Qty Leeds\nA,0,4\n")
    (draft,) = read("sku,location,qty\nA,York,0\nA,Leeds,4\nA,Hull,1\n").drafts
    assert [variant.stock for variant in draft.variants] == [5]


def test_a_column_added_to_a_systems_export_is_a_question_too(read):
    export = "Handle,Title,Variant Price,Left in stock\ntee,Tee,20,0\n"
    with pytest.raises(OpenQuestions, match="Left in stock"):
        read(export)
    assert not offer(read(export, mapping={"stock": "Left in stock"}).drafts[0]).in_stock


@pytest.mark.parametrize("header", ["Email", "Order Number", "Lineitem sku"])
def test_a_file_of_orders_is_not_taken_for_garments(read, header):
    table = f"{header},sku,name,price\nx1,A,Tee,20\n"
    with pytest.raises(OpenQuestions, match=f"orders or customers.*{header}.*--map customer="):
        read(table)
    assert len(read(table, mapping={"customer": ""}).drafts) == 1


def test_every_column_on_stock_and_status_counts(read):
    reading = read("""
        sku,name,qty,in stock,sold out,status,archived
        A,Tee,5,yes,no,active,no
        B,Tee,5,no,no,active,no
        C,Tee,0,yes,no,active,no
        D,Tee,5,yes,yes,active,no
        E,Tee,5,yes,no,Sold out,no
        F,Tee,5,yes,no,active,yes
        G,Tee,5,maybe,no,active,no
        H,Tee,5,yes,no,tbc,no
    """)
    on_sale = [sku for sku, facts in outline(reading).items() if facts[1:] == ("", "published")]
    assert (on_sale, [problem.row for problem in reading.problems]) == (["A"], [8, 9])


def test_a_one_under_in_stock_is_no_count(read):
    assert read("sku,in stock\nA,1\nB,0\n").drafts[0].variants[0].stock == "in stock"


def test_a_sku_that_comes_again_as_something_else_is_reported(read):
    reading = read("""
        sku,name,colour,size,price
        K1,Mac,Stone,"S, M",150
        K1,Tights,Stone,One size,7
        K2,Tee,Red,S,20
        K2,Tee,Red,S,25
        K2,Tee,Red,M,25
    """)
    assert outline(reading) == {"K1": (150, "S|M", "published"), "K2": (20, "S|M", "published")}
    assert [problem.row for problem in reading.problems] == [3, 5]


def test_a_workbooks_error_cells_are_reported(read, tmp_path):
    book = openpyxl.Workbook()
    for cells in (
        ["sku", "name", "price", "brand"],
        ["A", "Tee", "#DIV/0!", "Acme"],
        ["B", "#N/A", 20, "Acme"],
        ["C", "Tee", 20, "#N/A"],
    ):
        book.active.append(cells)
    book.save(tmp_path / "a.xlsx")
    reading = read((tmp_path / "a.xlsx").read_bytes())
    assert [problem.row for problem in reading.problems] == [2, 3]
    assert "brand" not in reading.drafts[0].attributes


def test_a_last_row_that_is_cut_short_is_reported(read):
    reading = read(b"sku,price,name\nA,129,Shirt\nB,129,Shirt\nC,1")
    assert (len(reading.drafts), reading.is_cut_off) == (2, True)


@pytest.mark.parametrize(
    ("zone", "starts", "ends", "price"),
    [
        ("UTC", "", "2030-03-04", 30),
        ("Pacific/Auckland", "", "2030-03-04", 40),
        ("UTC", "2030-03-05", "", 40),
        ("Pacific/Auckland", "2030-03-05", "", 30),
        ("UTC", "", "2030-03-04 11:59:00", 40),
        ("America/Denver", "", "2030-03-04 11:59:00", 30),
        ("America/Denver", "", "2030-03-04T12:30+0100", 40),
        ("UTC", "04/03/2030", "30/03/2030", 30),
        ("UTC", "04/03/2030", "04/30/2030", 40),
        ("UTC", "01/02/2029", "01/02/2031", 30),
    ],
)
def test_a_sale_runs_in_the_shops_zone_or_the_files(read, zone, starts, ends, price):
    table = f"sku,price,sale price,sale starts,sale ends\nA,40,30,{starts},{ends}\n"
    reading = read(table, zone=zone, now=datetime(2030, 3, 4, 12, tzinfo=UTC))
    assert offer(reading.drafts[0])[:2] == (price, 40 if price == 30 else None)


@pytest.mark.parametrize("ends", ["soon", "02/05/2030"])
def test_a_sale_that_may_or_may_not_be_on_is_reported(read, ends):
    assert "date" in read(f"sku,price,sale price,sale ends\nA,40,30,{ends}\n").problems[0].message


def test_prices_in_another_currency_are_noted(read):
    assert "in EUR" in read("sku,price\nA,40 €\n", currency="GBP").notes[0]


def test_a_price_that_is_not_known_is_reported(read):
    reading = read("sku,name,price,sale price\nA,Tee,n/a,\nB,Tee,20,n/a\n")
    assert (outline(reading), reading.problems[0].row) == ({"B": (20, "", "published")}, 2)
