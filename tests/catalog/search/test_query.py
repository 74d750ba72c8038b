from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.language import Lexicon
from catalog.search.query import read_query

LEXICON = Lexicon()


@pytest.mark.parametrize(
    ("text", "lowest", "highest"),
    [
        ("dress under 80", -inf, 80),
        ("dress under £79.99.", -inf, 79.99),
        ("coat below 1,200 euros", -inf, 1200),
        ("coat up to 49,90€", -inf, 49.9),
        ("tee <20", -inf, 20),
        ("jeans $50 or less", -inf, 50),
        ("dress under 80 in red", -inf, 80),
        ("boots no more than 60", -inf, 60),
        ("boots not over 60", -inf, 60),
        ("boots over 100", 100, inf),
        ("boots over 30 and under 60", 30, 60),
        ("bag between 50 and 20", 20, 50),
        ("bag £20-£50", 20, 50),
        ("bag 20 to 50 euros", 20, 50),
        ("501 jeans", -inf, inf),
        ("jeans size 10-12", -inf, inf),
        ("nike air max 90", -inf, inf),
        ("jumper with at least 50% wool", -inf, inf),
        ("heels under 10 cm", -inf, inf),
        ("over the knee boots", -inf, inf),
    ],
)
def test_prices(text, lowest, highest):
    query = read_query(text, LEXICON)
    assert (query.lowest, query.highest) == (lowest, highest)


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("floral midi dress for a summer wedding under 80", ["Floral", "Midi length", "Dress"]),
        ("navy Nike sneakers", ["Blue", "Nike", "Trainers"]),
        ("red or pink long sleeve blouses", ["Red or Pink", "Long sleeve", "Blouse"]),
        ("jeans and skirts", ["Jeans or Skirt"]),
        ("boots, no leather or suede", ["Boots", "Not Leather or Suede"]),
        ("a coat that is not black", ["Coat", "Not Black"]),
        ("jacket with no leather or suede", ["Jacket", "Not Leather or Suede"]),
        ("jacket with no hood to wear with blue jeans", ["Jacket"]),
        ("jacket not in leather or black", ["Jacket", "Not Leather or Black"]),
        ("dress that isn't black", ["Dress", "Not Black"]),
        ("I don’t want black dresses", ["Not Black", "Dress"]),
        ("shirt dress", ["Dress"]),
        ("men's jacket to wear with blue jeans", ["Male", "Jacket"]),
        ("dress with long sleeves", ["Dress", "Long sleeve"]),
        ("only red dresses", ["Red", "Dress"]),
        ("something cosy", []),
    ],
)
def test_conditions(text, conditions):
    assert list(map(str, read_query(text, LEXICON).conditions)) == conditions


def test_the_encoder_is_not_told_prices_or_what_is_unwanted():
    query = read_query("floral dress for a summer wedding, not pink under 80", LEXICON)
    assert query.meaning == "floral dress for a summer wedding,"
    assert query.free_words == ("summer", "wedding")


PIECES = [
    "under",
    "not",
    "red",
    "or",
    "dress",
    "£",
    "9" * 400,
    "1.",
    "-",
    "with",
    "İ",
    "\0",
    "٣",
    " ",
]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join))
def test_any_text_is_read(text):
    query = read_query(text, LEXICON)
    assert set(query.free_words) <= set(query.words)
    assert all(condition.values for condition in query.conditions)
