"""The demo shop's garments, read from the two tables of products beside this module."""

import csv
import random
from dataclasses import dataclass
from importlib.resources import files

from catalog.attributes import join_values, split_values
from catalog.language.starter_terms import STYLE_ITEMS
from stylist.demo.drawing.design import Design
from stylist.demo.drawing.fabrics import COLOUR_OF

# Shapes that the vocabulary knows by a broader name.
STYLE_OF = {
    "Biker": "Jacket",
    "Bomber": "Jacket",
    "Crossbody": "Handbag",
    "Derbies": "Shoes",
    "Holdall": "Bag",
    "Puffer": "Jacket",
    "Raincoat": "Coat",
    "Shirt dress": "Dress",
    "Slip dress": "Dress",
    "Trench": "Coat",
    "Trucker": "Jacket",
}
BRANDS = {
    "Casual": ("Fennel & Tide", "Marlowe Lane", "Northfold"),
    "Smart": ("Atelier Orrin", "Halden Row"),
    "Party": ("Vesper Nine",),
    "Sport": ("Pacewell",),
}
LEATHER_BRANDS = ("Tolland & Wick", "Corvane")
SIZES = {
    "Female": ("XS", "S", "M", "L", "XL"),
    "Male": ("S", "M", "L", "XL", "XXL"),
}
SHOE_SIZES = {
    "Female": ("36", "37", "38", "39", "40", "41"),
    "Male": ("41", "42", "43", "44", "45", "46"),
}


@dataclass(frozen=True)
class DemoGarment:
    """One product in one shade."""

    product: str
    name: str
    description: str
    price: int
    occasions: tuple[str, ...]
    season: str  # "summer", "winter" or "all year"
    design: Design

    @property
    def sku(self) -> str:
        return f"{self.product}-{self.design.shade.upper()}"

    @property
    def style(self) -> str:
        return STYLE_OF.get(self.design.shape, self.design.shape)

    @property
    def item(self) -> str:
        return STYLE_ITEMS[self.style]

    @property
    def brand(self) -> str:
        brands = LEATHER_BRANDS if self.item in ("Shoes", "Bag") else BRANDS[self.occasions[0]]
        return random.Random(self.name).choice(brands)

    @property
    def sizes(self) -> list[str]:
        """Those in stock: as in any shop, a few have sold out."""
        if self.item == "Bag":
            return []
        chance = random.Random(self.sku)
        sizes = (SHOE_SIZES if self.item == "Shoes" else SIZES)[self.design.gender]
        return [size for size in sizes if chance.random() > 0.08]

    def row(self) -> dict[str, str]:
        design = self.design
        return {
            "sku": self.sku,
            "product": self.product,
            "name": self.name,
            "description": self.description,
            "price": f"{self.price:.2f}",
            "link": f"/products/{self.sku.lower()}",
            "image": f"photos/{self.sku.lower()}.jpg",
            "sizes": join_values(self.sizes),
            "gender": design.gender,
            "item": self.item,
            "occasion": join_values(self.occasions),
            "style": self.style,
            "fit": design.fit,
            "keyword": join_values(design.keywords),
            "brand": self.brand,
            "colour": COLOUR_OF[design.shade],
            "sleeve": design.sleeve,
            "length": design.length,
            "material": design.material,
        }


def opening_stock() -> list[DemoGarment]:
    return read_pieces("opening_stock.csv", first_number=1001)


def new_arrivals() -> list[DemoGarment]:
    return read_pieces("new_arrivals.csv", first_number=2001)


def read_pieces(table: str, first_number: int) -> list[DemoGarment]:
    """A piece for each shade of each product, mixed as they would be on a shop's front page."""
    lines = files(__package__).joinpath(table).read_text(encoding="utf-8").splitlines()
    pieces = [
        DemoGarment(
            product=f"{'W' if row['gender'] == 'Female' else 'M'}{number}",
            name=row["name"],
            description=row["description"],
            price=int(row["price"]),
            occasions=tuple(split_values(row["occasion"])),
            season=row["season"],
            design=design_of(row, shade),
        )
        for number, row in enumerate(csv.DictReader(lines), first_number)
        for shade in split_values(row["shades"])
    ]
    random.Random(table).shuffle(pieces)
    return pieces


def design_of(row: dict[str, str], shade: str) -> Design:
    cut = {column: row[column] for column in ("gender", "fit", "sleeve", "length", "material")}
    return Design(row["shape"], shade, keywords=tuple(split_values(row["keyword"])), **cut)
