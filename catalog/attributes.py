"""The eleven attributes that describe a garment, and how several values share one cell."""

from collections.abc import Iterable
from enum import StrEnum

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
ITEMS = ("Top", "Bottom", "Dress", "Outerwear", "Shoes", "Bag", "Accessory")

SEPARATOR = "|"


class Mark(StrEnum):
    """Unlike an attribute, it is true of a garment only for a while."""

    NEW = "New"
    REDUCED = "Reduced"


def split_values(cell: str) -> list[str]:
    return [value for part in cell.split(SEPARATOR) if (value := part.strip())]


def join_values(values: Iterable[str]) -> str:
    return SEPARATOR.join(dict.fromkeys(values))
