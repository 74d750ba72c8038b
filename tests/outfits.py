"""Garments for outfit tests: as plain arrays, and as a small shop in the database."""

import numpy as np
from scipy import sparse

from catalog.attributes import ATTRIBUTES, split_values
from recommender.outfits.dressing.beam_search import Search, Stock
from recommender.outfits.dressing.outfit_index import OutfitIndex
from recommender.outfits.dressing.photo_cues import PROMPTS, PhotoCues
from recommender.outfits.dressing.traits import read_traits
from recommender.outfits.dressing.wording import GarmentText
from recommender.outfits.matching.compatibility import Model
from recommender.outfits.matching.garment_features import Garments
from tests.factories import make_garment

# Item, style, material, price.
BASICS = (
    ("Top", "T-shirt", "Cotton", 15),
    ("Top", "Shirt", "Cotton", 40),
    ("Top", "Jumper", "Wool", 60),
    ("Bottom", "Shorts", "Linen", 25),
    ("Bottom", "Jeans", "Denim", 50),
    ("Bottom", "Trousers", "", 70),
    ("Outerwear", "Coat", "Wool", 150),
    ("Outerwear", "Jacket", "", 80),
    ("Shoes", "Sandals", "", 30),
    ("Shoes", "Trainers", "", 55),
    ("Shoes", "Boots", "Leather", 90),
    ("Bag", "Tote", "", 35),
)
FOR_WOMEN = (("Dress", "Dress", "Viscose", 65), ("Shoes", "Heels", "", 75))


def basics(colours=("Black", "White", "Blue"), genders=("Female", "Male")):
    return [
        {
            "name": f"{colour} {style.lower()}",
            "gender": gender,
            "colour": colour,
            **dict(zip(("item", "style", "material", "price"), (item, style, *rest), strict=True)),
        }
        for gender in genders
        for item, style, *rest in BASICS + FOR_WOMEN * (gender == "Female")
        for colour in colours
    ]


def stock_shop(**options):
    """The basics, on sale, by (gender, name)."""
    return {(row["gender"], row["name"]): make_garment(**row) for row in basics(**options)}


def traits_of(rows, pictured=None):
    """`pictured` gives, for each row, its photo's likeness to some of the encoder's prompts."""
    texts = [GarmentText(*(row.get(field, "") for field in GarmentText._fields)) for row in rows]
    likeness = [[own.get(prompt, 0) for prompt in PROMPTS] for own in pictured or ()]
    return read_traits(texts, PhotoCues(np.array(likeness, np.float32)) if pictured else None)


def garments_of(rows, photos=None):
    held = [{(a, v) for a in ATTRIBUTES for v in split_values(row.get(a, ""))} for row in rows]
    values = sorted(set().union(*held))
    matrix = np.array([[value in own for value in values] for own in held], np.float32)
    photos = np.zeros((len(rows), 0)) if photos is None else photos
    attributes = sparse.csr_array(matrix.reshape(len(rows), len(values)))
    return Garments(traits_of(rows), photos.astype(np.float32), attributes, values)


def index_of(rows, photos=None, lessons=()):
    garments, ids = garments_of(rows, photos), np.arange(len(rows))
    model = Model.fit(garments, ids, lessons)
    return OutfitIndex.of(model.hashing, garments.traits, *model.place(garments, ids))


def search_in(outfit_index, rows, appeal, **options):
    cents = np.array([row.get("price", 0) * 100 for row in rows], np.int64)
    return Search(outfit_index, Stock(cents, np.arange(len(rows))), appeal, **options)
