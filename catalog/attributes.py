"""The eleven attributes that describe a garment, and how several values share one cell."""

from collections.abc import Iterable

ATTRIBUTES = (
    "gender",
    "item",
    "occasion",
    "style",
    "fit",
    "keyword",
    "brand",
    "colour",
    "sleeve",
    "length",
    "material",
)
GENDERS = ("Female", "Male", "Unisex")
ITEMS = ("Top", "Bottom", "Dress", "Outerwear", "Shoes", "Bag", "Accessory")

SEPARATOR = "|"


def split_values(cell: str) -> list[str]:
    return [value for part in cell.split(SEPARATOR) if (value := part.strip())]


def join_values(values: Iterable[str]) -> str:
    return SEPARATOR.join(dict.fromkeys(values))
