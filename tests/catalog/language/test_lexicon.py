import pytest

from catalog.attributes import ITEMS
from catalog.language import STARTER_TERMS, Lexicon, spelling_key
from catalog.language.attribute_cells import CellReader
from catalog.language.garment_words import WordReader
from catalog.language.hints import AUDIENCE, HINTS

LEXICON = Lexicon()


def test_no_starter_spelling_means_two_values():
    meanings = {}
    for attribute, name, synonyms in STARTER_TERMS:
        for word in (name, *synonyms):
            assert meanings.setdefault((attribute, spelling_key(word)), name) == name


def test_every_hint_points_to_a_starter_value():
    assert all(name in LEXICON.values(a) for a, name, _ in HINTS if a != AUDIENCE)


def test_every_style_knows_its_item():
    assert {LEXICON.item_of(style) for style in LEXICON.values("style")} == set(ITEMS)
    assert LEXICON.item_of("Heeled sandals") == "Shoes"
    assert Lexicon([("style", "Woolly", ["Jumper"])]).item_of("Woolly") == "Top"


def test_mentions_carry_their_place_in_the_text():
    text = "Navy T-Shirts, long-sleeved"
    assert [(m.value, text[m.start : m.end]) for m in LEXICON.find(text)] == [
        ("Blue", "Navy"),
        ("T-shirt", "T-Shirts"),
        ("Long", "long-sleeved"),
    ]


@pytest.mark.parametrize(
    ("attribute", "cell", "values"),
    [
        ("style", "TSHIRTS", "T-shirt"),
        ("style", "Leggings/Tights", "Leggings/Tights"),
        ("colour", "black/white", "Black|White"),
        ("colour", "dark sapphire|n/a", "Dark sapphire"),
        ("material", "Elastane 2%, Cotton 98%", "Cotton"),
        ("material", "40% linen, 60% organic cotton", "Cotton|Linen"),
        ("gender", "Men & Women", "Unisex"),
        ("gender", "whoever", ""),
        ("item", "Jeans", "Bottom"),
    ],
)
def test_cells_unify_spellings_only(attribute, cell, values):
    assert CellReader(LEXICON).read(attribute, cell) == values


@pytest.mark.parametrize(
    ("name", "description", "expected"),
    [
        ("Navy tee", "", {"colour": "Blue", "style": "T-shirt", "item": "Top"}),
        ("Dress shirt", "", {"style": "Shirt", "item": "Top"}),
        ("Shirt dress with belt", "", {"style": "Dress", "item": "Dress"}),
        ("Short sleeve blouse", "", {"sleeve": "Short", "style": "Blouse", "item": "Top"}),
        ("Tie waist trousers", "", {"style": "Trousers", "item": "Bottom"}),
        ("Running short", "", {"occasion": "Sport", "style": "Shorts", "item": "Bottom"}),
        ("Redwood steeple", "", {}),
        ("Ada", "Wear it with black jeans.", {}),
        ("Ada", "3/4 sleeve. 20% nylon, 80% wool.", {"sleeve": "3/4 Length", "material": "Wool"}),
        ("Ada", "Jacket in sweatshirt fabric.", {"style": "Jacket", "item": "Outerwear"}),
        ("Ada", "Coat with leather trim, black buttons.", {"style": "Coat", "item": "Outerwear"}),
        ("Ada", "Grab a book and this cardigan.", {"style": "Cardigan", "item": "Top"}),
        ("Ada", "Full-grain leather upper | 100% organic cotton laces", {"material": "Leather"}),
        ("Ada", "Lining: 100% polyester. Shell: 100% wool.", {"material": "Wool"}),
        ("Ada", "Shell: 100% wool Lining: 100% polyester", {"material": "Wool"}),
        ("Ada", "Durable laces made from 100% nylon. Leather upper.", {"material": "Leather"}),
        ("Ada", "Linings in satin made from polyester.", {}),
        ("Ada", "Cotton twill linings. Suede upper.", {"material": "Suede"}),
        ("Ada", "A classic style with long sleeves.", {"sleeve": "Long"}),
        ("Nike cap", "", {"brand": "Nike", "style": "Cap", "item": "Accessory"}),
        ("Milk cap", "", {"style": "Cap", "item": "Accessory"}),
        ("Black puma cap", "", {"colour": "Black", "style": "Cap", "item": "Accessory"}),
    ],
)
def test_attributes_are_read_from_words(name, description, expected):
    assert WordReader(LEXICON).read({}, name=name, description=description) == expected


def test_words_never_contradict_the_file():
    found = WordReader(LEXICON).read({"item": "Bottom", "colour": "Red"}, name="Blue tee")
    assert found == {}


def test_staff_s_synonyms_are_read_too():
    lexicon = Lexicon([*STARTER_TERMS, ("colour", "Midnight", ["navy"])])
    assert WordReader(lexicon).read({}, name="Navy") == {"colour": "Midnight"}
