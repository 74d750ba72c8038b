import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.sizes import Match, distinct_sizes, match_size, parse_size


def rules_out(wanted, stocked):
    return max(match_size(size, stocked) for size in wanted) == Match.OTHER_SIZES


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("S", ["s", "Small", " SMALL ", "Sm"]),
        ("M", ["m", "Medium", "Men's Medium", "00M/0OS"]),
        ("XS", ["xs", "X-Small", "Extra small", "xsmall"]),
        ("XXS", ["2xs", "XX-Small"]),
        ("XL", ["X-Large", "extra large", "1X", "1XL"]),
        ("XXL", ["2xl", "2X", "XX-Large", "2X-Large", "extra extra large", "2 XL"]),
        ("3XL", ["XXXL", "3x"]),
        ("UK 10", ["uk10", "10 UK", "UK-10", "Size UK 10"]),
        ("EU 38.5", ["EUR 38,5", "38½ EU", "eu 38 1/2"]),
        ("32", ["W32", "32W", "W32 L34", "W32L34", "32W x 34L", "32x30", "32/34", "32R", "32L"]),
        ("34B", ["34b", "34 B"]),
    ],
)
def test_spellings_of_one_size_are_one_choice(name, spellings):
    assert distinct_sizes([name, *spellings]) == [name]


@pytest.mark.parametrize(
    ("wanted", "stocked", "is_hidden"),
    [
        (["S"], ["Small", "Large"], False),
        (["S"], ["M", "L"], True),
        (["S", "M"], ["M"], False),
        (["M"], ["S/M"], False),
        (["M"], ["S-L"], False),
        (["M"], ["XS/S", "L/XL"], True),
        (["M"], [], False),
        (["M"], ["One size"], False),
        (["M"], ["S", "O/S"], False),
        (["M"], ["Mini"], False),
        (["M"], ["10", "12"], False),
        (["10"], ["38", "40"], False),
        (["10"], ["M (10-12)"], False),
        (["UK 10"], ["US 4", "US 6"], False),
        (["UK 10"], ["8", "12"], True),
        (["EU 40"], ["UK 10 / EU 38"], True),
        (["EU 38"], ["UK 10 / EU 38"], False),
        (["M", "UK 10"], ["UK 12"], True),
        (["30"], ["W32 L30"], True),
        (["0"], ["00"], True),
        (["UK 10"], ["UK 8-14"], False),
        (["12"], ["8 to 14 UK"], False),
        (["UK 16"], ["UK 8–14"], True),
        (["5"], ["4-8"], False),
        (["EU 39"], ["EU 36-41"], False),
        (["12"], ["10-38"], True),
    ],
)
def test_only_a_garment_sized_in_the_shoppers_system_can_be_hidden(wanted, stocked, is_hidden):
    assert rules_out(wanted, stocked) == is_hidden


def test_choices_run_from_small_to_large():
    labels = ["12", "xl", "S", "8", "One size", "Medium", "10"]
    assert distinct_sizes(labels) == ["S", "M", "XL", "8", "10", "12"]


@given(st.text("0123456789 smlxwukeb/-.,()½", max_size=12) | st.text(max_size=12))
def test_a_garment_is_never_hidden_from_someone_who_chose_one_of_its_sizes(label):
    for choice in distinct_sizes([label]):
        assert not rules_out([choice], [label])
        assert list(map(str, parse_size(choice))) == [choice]


def test_a_range_offers_each_size_in_it():
    assert distinct_sizes(["UK 8-14"]) == ["UK 8", "UK 10", "UK 12", "UK 14"]
