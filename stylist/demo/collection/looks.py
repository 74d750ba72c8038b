"""Looks for the demo shop, put together by a stylist's rules of thumb."""

import random
from collections.abc import Iterator
from itertools import combinations, cycle, islice

from stylist.demo.collection.stock import Piece
from stylist.demo.drawing.fabrics import COLOUR_OF, PATTERNS

# Department, season, occasion, and the shapes that may fill each place in the look.
RECIPES = (
    ("Female", "summer", "Casual", "T-shirt|Vest top|Blouse, Skirt|Jeans, Flats|Trainers, Crossbody"),
    ("Female", "summer", "Beach", "Shirt|Vest top|T-shirt, Shorts|Chinos|Skirt, Sandals, Tote"),
    ("Female", "summer", "Casual", "Wrap|Smock|Skater|Shirt dress, Sandals|Flats, Crossbody|Tote"),
    ("Female", "summer", "Party", "Slip dress|Bodycon|Skater, Heels, Handbag"),
    ("Female", "summer", "Smart", "Blouse|Shirt, Trousers|Skirt, Blazer, Heels|Loafers, Tote"),
    ("Female", "winter", "Smart", "Jumper|Blouse, Trousers|Skirt, Coat|Trench, Boots|Loafers, Tote"),
    ("Female", "winter", "Smart", "Bodycon|Wrap|Shirt dress, Coat|Trench, Boots, Handbag|Crossbody"),
    ("Female", "winter", "Casual", "Jumper|Cardigan, Jeans, Puffer|Raincoat|Biker, Boots, Crossbody"),
    ("Female", "winter", "Sport", "Hoodie|Sweatshirt, Leggings|Joggers, Trainers, Backpack"),
    ("Male", "summer", "Beach", "Shirt|T-shirt, Shorts|Chinos, Sandals"),
    ("Male", "summer", "Casual", "T-shirt|Polo shirt, Jeans|Chinos, Bomber|Trucker, Trainers"),
    ("Male", "summer", "Smart", "Shirt|Polo shirt, Chinos|Trousers, Blazer, Loafers|Derbies"),
    ("Male", "winter", "Smart", "Jumper|Shirt, Trousers, Coat|Trench, Derbies|Boots, Holdall"),
    ("Male", "winter", "Casual", "Jumper|Shirt|Hoodie, Jeans, Puffer|Raincoat, Boots, Backpack"),
    ("Male", "winter", "Casual", "Cardigan|Sweatshirt|Jumper, Chinos|Jeans, Trainers|Boots"),
    ("Male", "summer", "Sport", "T-shirt|Vest top, Shorts|Joggers, Trainers, Holdall"),
)  # fmt: skip
NEUTRALS = {"Black", "White", "Grey", "Beige", "Stone", "Brown", "Navy", "Indigo", "Washed"}
PRINTS = set(PATTERNS) - {"Cable", "Ribbed"}


def compose_looks(stock: list[Piece], count: int) -> Iterator[list[Piece]]:
    chance = random.Random(0)
    seen: list[list[Piece]] = []
    for gender, season, occasion, places in islice(cycle(RECIPES), count):
        rail = [piece for piece in stock if suits(piece, gender, season, occasion)]
        choices = [
            [piece for piece in rail if piece.design.shape in shapes.split("|")]
            for shapes in places.split(", ")
        ]
        look: list[Piece] = []
        while not look or look in seen or any(clash(*pair) for pair in combinations(look, 2)):
            look = [chance.choice(pieces) for pieces in choices]
        seen.append(look)
        yield look


def suits(piece: Piece, gender: str, season: str, occasion: str) -> bool:
    in_season = piece.season in (season, "all year")
    return piece.design.gender == gender and in_season and occasion in piece.occasions


def clash(one: Piece, other: Piece) -> bool:
    """Allow one print, one accent colour, one piece of denim and one colour of leather."""
    pair = (one.design, other.design)
    colours = {COLOUR_OF[design.shade] for design in pair}
    accents = [not {design.shade, COLOUR_OF[design.shade]} & NEUTRALS for design in pair]
    if {one.item, other.item} == {"Shoes", "Bag"}:
        return colours == {"Black", "Brown"} or (all(accents) and len(colours) > 1)
    return (
        all(accents)
        or all(PRINTS.intersection(design.keywords) for design in pair)
        or all(design.material == "Denim" for design in pair)
        or ({one.item, other.item} == {"Top", "Bottom"} and len(colours) == 1)
    )
