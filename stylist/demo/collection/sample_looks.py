"""Looks for the demo shop, put together by a stylist's rules of thumb."""

import random
from collections.abc import Iterator
from itertools import combinations, islice, product

from stylist.demo.collection.stock import DemoGarment
from stylist.demo.drawing.fabrics import COLOUR_OF, PATTERNS

Look = tuple[DemoGarment, ...]

# For each department, season and occasion: the shapes that may fill each place in a look.
RECIPES = {
    ("Female", "summer", "Casual"): [
        "T-shirt|Vest top|Blouse, Skirt|Jeans, Flats|Trainers, Crossbody",
        "Wrap|Smock|Skater|Shirt dress, Sandals|Flats, Crossbody|Tote",
    ],
    ("Female", "summer", "Beach"): ["Shirt|Vest top|T-shirt, Shorts|Chinos|Skirt, Sandals, Tote"],
    ("Female", "summer", "Party"): ["Slip dress|Bodycon|Skater, Heels, Handbag"],
    ("Female", "summer", "Smart"): ["Blouse|Shirt, Trousers|Skirt, Blazer, Heels|Loafers, Tote"],
    ("Female", "winter", "Smart"): [
        "Jumper|Blouse, Trousers|Skirt, Coat|Trench, Boots|Loafers, Tote",
        "Bodycon|Wrap|Shirt dress, Coat|Trench, Boots, Handbag|Crossbody",
    ],
    ("Female", "winter", "Casual"): [
        "Jumper|Cardigan, Jeans, Puffer|Raincoat|Biker, Boots, Crossbody"
    ],
    ("Female", "winter", "Sport"): ["Hoodie|Sweatshirt, Leggings|Joggers, Trainers, Backpack"],
    ("Male", "summer", "Beach"): ["Shirt|T-shirt, Shorts|Chinos, Sandals"],
    ("Male", "summer", "Casual"): ["T-shirt|Polo shirt, Jeans|Chinos, Bomber|Trucker, Trainers"],
    ("Male", "summer", "Smart"): ["Shirt|Polo shirt, Chinos|Trousers, Blazer, Loafers|Derbies"],
    ("Male", "winter", "Smart"): ["Jumper|Shirt, Trousers, Coat|Trench, Derbies|Boots, Holdall"],
    ("Male", "winter", "Casual"): [
        "Jumper|Shirt|Hoodie, Jeans, Puffer|Raincoat, Boots, Backpack",
        "Cardigan|Sweatshirt|Jumper, Chinos|Jeans, Trainers|Boots",
    ],
    ("Male", "summer", "Sport"): ["T-shirt|Vest top, Shorts|Joggers, Trainers, Holdall"],
}
LOOKS_PER_RECIPE = 5
NEUTRALS = {"Black", "White", "Grey", "Beige", "Stone", "Brown", "Navy", "Indigo", "Washed"}
PRINTS = set(PATTERNS) - {"Cable", "Ribbed"}


def compose_looks(stock: list[DemoGarment]) -> Iterator[Look]:
    for (gender, season, occasion), recipes in RECIPES.items():
        rail = [piece for piece in stock if suits(piece, gender, season, occasion)]
        for recipe in recipes:
            yield from islice(looks_from(rail, recipe), LOOKS_PER_RECIPE)


def looks_from(rail: list[DemoGarment], recipe: str) -> Iterator[Look]:
    places = [
        [piece for piece in rail if piece.design.shape in shapes.split("|")]
        for shapes in recipe.split(", ")
    ]
    looks = list(product(*places))
    random.Random(recipe).shuffle(looks)
    return (look for look in looks if not any(clash(*pair) for pair in combinations(look, 2)))


def suits(piece: DemoGarment, gender: str, season: str, occasion: str) -> bool:
    in_season = piece.season in (season, "all year")
    return piece.design.gender == gender and in_season and occasion in piece.occasions


def clash(one: DemoGarment, other: DemoGarment) -> bool:
    pair = (one.design, other.design)
    items = {one.item, other.item}
    colours = {COLOUR_OF[design.shade] for design in pair}
    two_accents = not any({design.shade, COLOUR_OF[design.shade]} & NEUTRALS for design in pair)
    two_prints = all(PRINTS.intersection(design.keywords) for design in pair)
    double_denim = all(design.material == "Denim" for design in pair)
    one_note = items == {"Top", "Bottom"} and len(colours) == 1
    wrong_shoes = items in ({"Shoes", "Bag"}, {"Shoes", "Bottom"}) and colours == {"Black", "Brown"}
    return two_accents or two_prints or double_denim or one_note or wrong_shoes
