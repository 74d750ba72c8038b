import contextlib
import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.formats.drafts import VariantDraft
from catalog.language import STARTER_TERMS, Lexicon
from catalog.variants import first_variants
from core.tables.frames import read_table
from core.tables.problems import UnreadableFile
from tests.catalog.formats.conftest import offer


def skus(reading):
    return [draft.sku for draft in reading.drafts]


def test_columns_are_guessed_from_headers_and_values(read):
    reading = read("""
        Item,Ref,Price (EUR),Qty,Color,Length,Image 1,Image 2
        Jaipur maxi dress,12.0,"40,00 €",0,Gray,120,a.jpg,b.jpg
    """)
    (dress,) = reading.drafts
    assert dress.name == "Jaipur maxi dress"
    assert (dress.sku, offer(dress).price, offer(dress).in_stock) == ("12", 40, False)
    assert dress.photos == ("a.jpg", "b.jpg")
    assert dress.attributes == {
        "colour": "Grey",
        "length": "Long",
        "item": "Dress",
        "style": "Dress",
    }
    assert (dress.sources["colour"], dress.sources["length"]) == ("file", "text")


def test_a_mapping_corrects_the_guess(read):
    table = "id,family,name,price\n1,F,Coat,5\n2,F,Coat,6\n"
    reading = read(table, mapping={"product": "FAMILY", "price": ""})
    assert (reading.product_count, skus(reading), offer(reading.drafts[0]).price) == (
        1,
        ["1", "2"],
        None,
    )
    with pytest.raises(UnreadableFile, match=r"no column “kind”.*id, family"):
        read(table, mapping={"product": "kind"})


def test_a_table_with_nothing_to_name_garments_by_is_refused(read):
    with pytest.raises(UnreadableFile, match="which garment"):
        read("alpha,beta\nx,y\n")


def test_what_a_file_lacks_is_left_unsaid_and_noted(read):
    reading = read("sku,price,colour,style\nA,,,Polo\n")
    (draft,) = reading.drafts
    assert (draft.name, draft.status, draft.variants) == ("", "", (VariantDraft("A"),))
    assert (draft.title, offer(draft).in_stock) == ("Polo shirt", True)
    assert "no stock column" in reading.notes[0] and "no prices" in reading.notes[1]


def test_rows_with_their_own_sku_stay_apart_even_under_one_name(read):
    assert skus(read("sku,name,colour\n01,Tee,Red\n02,Tee,Red\n")) == ["01", "02"]


def test_sizes_of_one_garment_fold(read):
    red, blue = read("""
        sku,name,colour,size,stock
        1,Tee,Red,S,0
        2,Tee,Red,M,1
        3,Tee,Blue,S,1
    """).drafts
    assert (red.sku, offer(red).sizes, blue.sku, blue.product) == ("tee-red", "M", "3", "tee")


def test_an_sku_that_names_two_colours_is_not_kept(read):
    assert skus(read("sku,name,colour\nA,Tee,Red\nA,Tee,Blue\n")) == ["A-red", "A-blue"]


def test_namesakes_without_skus_are_both_kept(read):
    assert skus(read("name,price\nKurta,30\nKurta,35\nKurta,30\n")) == ["kurta", "kurta-2"]


def test_bad_rows_are_listed_and_lose_nothing_else(read):
    reading = read("""
        sku,name,price
        A,Coat,10
        B,Hat,ask
        ,,12
        1.23457E+11,Cap,5
        A,Scarf,8
        Total,,35
    """)
    assert skus(reading) == ["A"]
    causes = ["not a price", "no sku and no name", "rounded", "already names “Coat”"]
    assert [problem.row for problem in reading.problems] == [3, 4, 5, 6]
    assert all(c in p.message for c, p in zip(causes, reading.problems, strict=True))


def test_a_shop_s_own_values_stay_distinct_and_read_the_same_next_time(read):
    table = "sku,name,colour\nA,Tee,navy\nB,Tee,Blue\nC,Tee,NAVY\nD,Navy tee,\n"
    first = read(table)
    assert [d.attributes["colour"] for d in first.drafts] == ["Navy", "Blue", "Navy", "Navy"]
    second = read(table, lexicon=Lexicon([*STARTER_TERMS, *first.new_terms]))
    assert (second.drafts, second.new_terms) == (first.drafts, [])


@pytest.mark.parametrize(
    ("row", "audience"),
    [
        ("Tee,Boys,", "children"),
        ("Tee,,Kids > Tops", "children"),
        ("Baby blue tee,Women,", "adult"),
        ("Logo mug,,Accessories", "not_clothing"),
        ("The Scout,,Home & Garden > Decor", "not_clothing"),
        ("Mug print tee,,Music", "adult"),
    ],
)
def test_the_audience_is_read_from_any_column_that_shows_it(read, row, audience):
    assert read(f"name,gender,category\n{row}\n").drafts[0].audience == audience


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Steel,Screw-top water bottle in steel.", ("not_clothing", None)),
        ("Steel waterbottle,Its strap holds the top in place.", ("not_clothing", None)),
        ("Margot,Top handle bag in leather.", ("adult", "Bag")),
    ],
)
def test_a_lid_or_a_handle_makes_nothing_a_top(read, row, expected):
    [draft] = read(f"name,description\n{row}\n").drafts
    assert (draft.audience, draft.attributes.get("item")) == expected


@given(st.sampled_from([b"", b"sku,name\n", b"<", b"PK\x03\x04", b"\xff\xfe"]), st.binary())
def test_no_bytes_give_a_traceback(read, start, rest):
    with contextlib.suppress(UnreadableFile):
        read(start + rest)


FORMAT_HEADERS = [
    ("sku", "product,name,price,sale price,colour,size,stock,image,link,gender,material,style"),
    ("name", "price,colour,size,image,category,item"),
    ("Handle,Variant Price", "Title,Option1 Name,Option1 Value,Image Src,Image Alt Text,Status"),
    ("Type,Parent", "ID,SKU,Name,Published,Stock,Sale price,Date sale price ends,Attribute 1 name"),
    ("sku,configurable_variations", "name,qty,visibility,additional_attributes,store_view_code"),
    ("id,title,item_group_id", "color,size,sale_price,sale_price_effective_date,image_link"),
    ("sku,import_key", "price,status,variants,colour,sizes,in_stock"),
    ("sku,name", "stock,in stock,location,status,hidden,sale price,sale starts,sale ends,on sale"),
    ("Handle,Option1 Value,COO", "Option1 Name,SKU,Location,Available,High Street"),
    ("Title,Hosted Image URLs", "Product URL,SKU,Option Name 1,Option Value 1,Price,Stock,Visible"),
    (
        "handleId,fieldType",
        "name,price,surcharge,discountMode,discountValue,inventory,productImageUrl",
    ),
    ("Item,Name,Is Visible", "ID,SKU,Options,Current Stock,Inventory Tracking,Variant Image URL"),
    ("Token,Item Name,Variation Name", "SKU,Price,Archived,Current Quantity A,Enabled A"),
    ("TITLE,CURRENCY_CODE,IMAGE1", "SKU,QUANTITY,VARIATION 1 NAME,VARIATION 1 VALUES,MATERIALS"),
    ("Product ID,Price tax excluded", "Name,Reference,Quantity,Discount percent,Visibility"),
]
AWKWARD_CELLS = [
    *["", "", "A", "A", "B", "1", "0", "-1", "1.299", "9.5", "%", "50% wool", "|", "/", "[]", "'"],
    *["simple", "variation", "id:1", "Color", "Size", "Red", "sku=A,color=Red", "9999-99-99"],
    *["//[", "/[", "2030-01-01/2031-01-01", "1" * 300, "<p>", "&#0;", "a.jpg", "Top"],
    *["Product", "Product", "Variant", "Image", "S,M", "#REF!", "0001-01-01", "9999-12-31"],
]


@settings(max_examples=25)
@given(st.data())
@pytest.mark.parametrize(("required", "optional"), FORMAT_HEADERS)
def test_any_cells_give_uniquely_named_garments_or_problems(read, save, required, optional, data):
    header = required.split(",") + [c for c in optional.split(",") if data.draw(st.booleans())]
    row = st.tuples(*[st.sampled_from(AWKWARD_CELLS)] * len(header))
    text = io.StringIO()
    csv.writer(text).writerows([header, *data.draw(st.lists(row, min_size=1, max_size=5))])
    with contextlib.suppress(UnreadableFile):
        reading = read(text.getvalue().encode(), zone="Asia/Tokyo")
        drafts = reading.drafts
        assert len({d.sku for d in drafts} - {""}) == len({d.key for d in drafts}) == len(drafts)
        assert all(map(first_variants, drafts))
        counted = sum(d.row_count for d in drafts) + len(reading.bad_rows) + reading.supporting_rows
        assert counted == len(read_table(save(text.getvalue().encode())))
