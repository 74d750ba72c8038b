import pytest

from recommender.outfits.dressing.appeal import wariness
from recommender.outfits.dressing.kinds import KIND_NUMBERS, KINDS
from recommender.outfits.dressing.shades import SHADES
from tests.outfits import traits_of

TROUSERS = {"item": "Bottom", "style": "Trousers"}


def kind_of(row, photo=None):
    return KINDS[traits_of([row], photo and [{photo: 0.1}]).kinds[0]].name


def test_no_two_kinds_share_a_name():
    assert len(KIND_NUMBERS) == len(KINDS)


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        (TROUSERS | {"opening": "Short playsuit in twill with a tie belt."}, "playsuit"),
        (TROUSERS | {"name": "Utility boiler suit"}, "boiler suit"),
        (TROUSERS | {"opening": "5-pocket jeans in washed denim."}, "jeans"),
        (TROUSERS | {"opening": "Suit trousers in wool."}, "trousers"),
        (TROUSERS | {"opening": "Wear them with a blazer."}, "trousers"),
        (TROUSERS | {"name": "Wide trousers", "opening": "Our answer, the jumpsuit."}, "trousers"),
        ({"item": "Top", "style": "Hoodie", "opening": "Long coat with a hood."}, "coat"),
        ({"item": "Top", "name": "Shirt dress"}, "dress"),
        ({"item": "Top", "name": "Dress shirt"}, "shirt"),
        ({"item": "Top", "name": "Top with a shirt collar"}, "top"),
        ({"item": "Top", "opening": "Sports bra in mesh."}, "underwear"),
        ({"item": "Dress", "opening": "Tunic in linen."}, "dress"),
        ({"item": "Dress", "name": "Denim dungaree dress"}, "pinafore"),
        ({"item": "Outerwear", "style": "Blazer", "opening": "Jacket in twill."}, "blazer"),
        ({"item": "Bottom", "style": "Leggings/Tights"}, "leggings"),
        ({"item": "Accessory", "name": "Chain for jeans"}, "accessory"),
        ({"item": "Bag", "name": "Jeans"}, "bag"),
        ({"name": "Thing"}, "garment"),
    ],
)
def test_a_garments_own_words_overrule_a_broad_category(row, kind):
    assert kind_of(row) == kind


def test_staff_have_the_last_word():
    row = {"item": "Outerwear", "style": "Shirt", "name": "Wool shirt", "item_source": "staff"}
    assert (kind_of(row), kind_of(row | {"item_source": "file"})) == ("jacket", "shirt")


@pytest.mark.parametrize(
    ("row", "photo", "kind"),
    [
        (TROUSERS, "a jumpsuit", "jumpsuit"),
        (TROUSERS, "jeans", "jeans"),
        ({"item": "Top"}, "a long coat", "coat"),
        (TROUSERS | {"name": "Wide trousers"}, "a jumpsuit", "trousers"),
        (TROUSERS, "a shirt", "trousers"),  # The model is wearing one.
        ({"item": "Dress"}, "a blouse", "dress"),  # A photo has no scale.
    ],
)
def test_a_photo_overrules_a_bare_category_only_where_it_can_tell(row, photo, kind):
    assert kind_of(row, photo) == kind


@pytest.mark.parametrize(
    ("row", "groups", "expected"),
    [
        ({"item": "Dress", "opening": "Short, fitted dress."}, "mini", True),
        ({"item": "Dress", "opening": "Short-sleeved dress."}, "mini", False),
        ({"item": "Bag", "opening": "Bag with shoulder straps."}, "sleeveless", False),
        ({"item": "Top", "opening": "Top in silk. Pair it with denim."}, "denim", False),
        ({"item": "Shoes", "opening": "Boots with satin linings."}, "lustrous", False),
        ({"style": "Skirt"}, "womenswear", True),
        ({"style": "Skirt", "gender": "Unisex"}, "womenswear", False),
        ({"item": "Dress", "colour": "Ivory"}, "white + dress + not shoes", True),
    ],
)
def test_marks_are_read_from_what_describes_the_garment_itself(row, groups, expected):
    assert traits_of([row]).any_of([groups])[0] == expected


@pytest.mark.parametrize(
    ("row", "photo", "shade"),
    [
        ({"colour": "Pink"}, "hot pink clothing", "hot pink"),
        ({"colour": "Blue"}, "navy blue clothing", "navy blue"),
        ({"colour": "Black"}, "navy blue clothing", "black"),
        ({"colour": "Blue", "name": "Navy chinos"}, "light blue clothing", "navy blue"),
        ({}, "burgundy clothing", "burgundy"),
    ],
)
def test_a_photo_chooses_among_the_shades_that_the_words_leave_open(row, photo, shade):
    assert SHADES[traits_of([row], [{photo: 0.1}]).shades[0]].name == shade


def test_a_garment_that_looks_a_refused_colour_is_set_back_whatever_it_is_filed_under():
    photos = [{"tan brown clothing": 0.1}, {"light beige clothing": 0.1}]
    setbacks = wariness(traits_of([{"item": "Top", "colour": "Beige"}] * 2, photos), "brown")
    assert setbacks[0] > setbacks[1] == 0
