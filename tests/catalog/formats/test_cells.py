from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.formats.garment_cells import plain_text, read_link, read_photos, read_sizes, read_stock
from core.tables.prices import PriceReader


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("1.299,00 €", "1299"),
        ("Now 40.00", "40"),
        ("Was £60, now £40", "40"),
        ("75.00 USD", "75"),
        ("CHF 1'299.50", "1299.50"),
        ("Rs. 1,299", "1299"),
        ("40,-", "40"),
        ("29.0000", "29"),
    ],
)
def test_prices_are_read_as_people_write_them(text, amount):
    assert PriceReader([text]).read(text) == Decimal(amount)


@given(st.integers(0, 10**9), st.sampled_from([",.", ".,", " ,"]), st.sampled_from(["${}", "{} €"]))
def test_any_price_with_its_decimals_reads_back(cents, marks, pattern):
    amount = Decimal(cents) / 100
    text = pattern.format(f"{amount:,.2f}".translate(str.maketrans(",.", marks)))
    assert PriceReader([text]).read(text) == amount


@pytest.mark.parametrize("text", ["ask", "-5", "£-5", "#DIV/0!", "1E+15", "2024-01-05", "9" * 40])
def test_other_text_is_not_a_price(text):
    with pytest.raises(ValueError, match="price"):
        PriceReader([]).read(text)


def test_three_digits_after_a_mark_are_judged_by_the_other_prices():
    assert PriceReader(["19,99"]).read("1.299") == 1299
    assert "1.299" in PriceReader(["1.299"]).notes[0]
    with pytest.raises(ValueError, match="ambiguous"):
        PriceReader(["19.99"]).read("1.299")


@pytest.mark.parametrize(
    "photos",
    [
        ("https://x.example/w_300,h_200/a.jpg", "https://x.example/b?size=1,2"),
        ("red dress.jpg", "back.JPEG"),
    ],
)
@pytest.mark.parametrize("between", [",", ", ", "|", "; "])
def test_photo_lists_are_split_but_not_inside_urls(photos, between):
    assert read_photos(between.join(photos)) == photos


def test_stock_is_read_from_counts_and_words():
    assert all(map(read_stock, ["3", "1,200", "in_stock", "Yes", "preorder", ""]))
    assert not any(map(read_stock, ["0", "0.0000", "-2", "Out of stock", "sold out", "FALSE"]))


def test_sizes_get_one_spelling():
    assert read_sizes("Small, m|2xl; 8,5") == ("S", "M", "XXL", "8,5")


def test_only_web_addresses_become_links():
    assert read_link("javascript:alert(1)", "shop.example") == ""
    assert read_link("/?p=4", "https://x.example/shop") == "https://x.example/shop/?p=4"


def test_html_becomes_lines_of_text():
    html = "<style>p {}</style><p>Soft &amp; <b>warm</b></p><ul><li>Waist < 70</li></ul>"
    assert plain_text(html) == "Soft & warm\nWaist < 70"
