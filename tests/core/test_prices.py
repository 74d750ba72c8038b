from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.tables.prices import PriceReader


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("1.299,00 €", "1299"),
        ("1 299,00 zł", "1299"),
        ("Now 40.00", "40"),
        ("Was £60, now £40", "40"),
        ("75.00 USD", "75"),
        ("US$75", "75"),
        ("CHF 1'299.50", "1299.50"),
        ("Rs. 1,299", "1299"),
        ("Rs.499/-", "499"),
        ("₹1,29,999.00", "129999"),
        ("1,299,000", "1299000"),
        ("40,-", "40"),
        ("19€99", "19.99"),
        (".99", "0.99"),
        ("£20 (inc. VAT)", "20"),
        ("29.0000", "29"),
        ("1299.000", "1299"),
        ("1.2E+2", "120"),
        ("4,5e1", "45"),
        ("12.500 KWD", "12.50"),
        ("1,250.500 BHD", "1250.50"),
    ],
)
def test_prices_are_read_as_people_write_them(text, amount):
    assert PriceReader([text]).read(text) == Decimal(amount)


@given(st.integers(0, 10**9), st.sampled_from([",.", ".,", " ,"]), st.sampled_from(["${}", "{} €"]))
def test_any_price_with_its_decimals_reads_back(cents, marks, pattern):
    amount = Decimal(cents) / 100
    text = pattern.format(f"{amount:,.2f}".translate(str.maketrans(",.", marks)))
    assert PriceReader([text]).read(text) == amount


@pytest.mark.parametrize(
    "text",
    [
        *("ask", "-5", "£-5", "(5.00)", "5-", "#DIV/0!", "#N/A", "1E+15", "2024-01-05", "9" * 40),
        *("4O,00", "4O", "2 for 9.00", "was 60 / 45", "20-30", "10% off", "£5 off", "1.2k"),
        *('=1+1 "<i>', "=12", "1.2.3", "12 50", "was 50", "12-Jan"),
    ],
)
def test_other_text_is_not_a_price(text):
    with pytest.raises(ValueError, match="price"):
        PriceReader([]).read(text)


def test_three_digits_after_a_mark_are_judged_by_the_other_prices():
    assert PriceReader(["19,99"]).read("1.299") == 1299
    alone = PriceReader(["1.299"])
    assert alone.read("1.299") == 1299 and "1.299" in alone.notes[0]
    with pytest.raises(ValueError, match="ambiguous"):
        PriceReader(["19.99"]).read("1.299")


@pytest.mark.parametrize("known", [{"currency": "KWD"}, {"decimal_mark": "."}])
def test_a_currency_or_a_format_can_say_that_they_are_decimals(known):
    prices = PriceReader(["19.99"], **known)
    assert (prices.read("12.500"), prices.notes) == (Decimal("12.50"), [])
    assert prices.read("4.995") == 5 and "rounded" in prices.notes[0]
