import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.language.requests import MAX_REQUEST_LENGTH, Value, read_request, split_denials
from tests.catalog.language.phrasings import LABELS, LEXICON, meaning_of, read_table

PHRASINGS = read_table("phrasings.txt") + read_table("further_phrasings.txt")


def read(text):
    return read_request(text, LEXICON, LABELS)


def test_every_phrasing_is_read_rightly():
    assert {words: meaning_of(words) for words, _ in PHRASINGS} == dict(PHRASINGS)


def test_capitals_and_spacing_change_nothing():
    for words, _ in PHRASINGS:
        assert read(f"  {words.upper().replace(' ', '  ')} ") == read(words)


def test_the_encoder_is_told_no_price_refusal_or_unread_limit():
    request = read("Floral dress for a summer wedding, not pink under 80, size 12, -5°C")
    assert request.words == "floral dress for a summer wedding, -5°c"
    assert request.free_words[:2] == ("summer", "wedding")


@pytest.mark.parametrize(
    ("text", "words", "value", "is_narrower"),
    [
        ("sneakers", "sneakers", ("style", "Trainers"), False),
        ("a trench coat", "trench coat", ("style", "Coat"), True),
        ("a linen shirt dress", "shirt dress", ("item", "Dress"), True),
    ],
)
def test_a_garment_keeps_the_shoppers_words(text, words, value, is_narrower):
    [kind] = read(text).wishes[0].kinds
    assert (kind.words, kind.values, kind.is_narrower) == (words, (Value(*value),), is_narrower)


def test_words_past_the_longest_request_are_reported_unread():
    request = read("a " * (MAX_REQUEST_LENGTH // 2) + "no heels")
    assert (request.refusals, request.unread) == ((), ("no heels…",))


@pytest.mark.parametrize(
    ("sentence", "affirmed", "denied"),
    [
        (
            "Soft tailoring, never sequins, lace or fringes",
            "soft tailoring",
            "sequins, lace or fringes",
        ),
        ("No black, always bright and floaty", "always bright and floaty", "black"),
        ("Rarely “denim” or “rib”", "”", "denim” or “rib"),
        ("Not sporty, casual or loud", "", "sporty, casual or loud"),
        ("Never anything with loud, busy prints", "", "prints"),
        ("Avoid bright colours and big logos", "", "bright colours and big logos"),
        ("No-iron shirts", "no-iron shirts", ""),
    ],
)
def test_a_labels_description_is_read_by_the_same_grammar(sentence, affirmed, denied):
    assert split_denials(sentence) == (affirmed, denied)


PIECES = """no not non don't want under over between and or with , . - / £ 0 200 1,5 1k ° % red
    dress shirt boots tie hood free except only are out fine too size men İ ٣ hundred"""
PIECE_LISTS = st.lists(st.sampled_from([*PIECES.split(), "9" * 400, "\0"]))


@given(st.text() | PIECE_LISTS.map(" ".join) | PIECE_LISTS.map("".join))
def test_any_text_is_read(text):
    request = read(text)
    assert all(price is None or price > 0 for price in (request.lowest, request.highest))
    assert all(refusal.things and str(refusal) for refusal in request.refusals)
    assert all(str(wish) for wish in request.wishes)


THINGS = ("heels", "skirts", "jeans", "black", "pink", "leather", "sequins", "stripes", "hoods")


@given(
    st.sampled_from(["no", "without", "I don't want", "avoid", "I hate"]),
    st.lists(st.sampled_from(THINGS), min_size=2, max_size=5, unique=True),
    st.sampled_from(["", "for a wedding, ", "under 90, ", "a coat, "]),
)
def test_every_member_of_a_list_is_refused_and_none_is_wanted(opener, things, before):
    request = read(f"{before}{opener} {', '.join(things[:-1])} or {things[-1]}")
    assert list(map(str, request.refusals)) == [f"No {thing}" for thing in things]
    assert request.wishes == read(before).wishes
