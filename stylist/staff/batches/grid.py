"""The rows and cells of the review grid, ready for a template."""

from collections.abc import Iterator
from dataclasses import dataclass

from catalog.attributes import ATTRIBUTES
from catalog.batches.review import proposed_garment
from catalog.models import Entry, Garment
from catalog.sources import PHOTO, TEXT
from stylist.shop.models import Shop

_GUESSES = {TEXT: "Read from its name or description", PHOTO: "Seen in its photo"}


@dataclass(frozen=True)
class Cell:
    field: str
    value: str
    guess: str = ""  # Where it came from, unless the file or staff stated it.
    error: str = ""


@dataclass(frozen=True)
class Row:
    entry: Entry
    garment: Garment  # As it will be once the batch is published.
    changes: list[str]
    audiences = Garment.Audience.choices

    @classmethod
    def of(cls, entry: Entry, shop: Shop) -> "Row":
        garment = proposed_garment(entry)
        is_news = entry.kind == Entry.Kind.CHANGED
        return cls(entry, garment, list(_describe(entry.garment, garment, shop)) if is_news else [])

    @property
    def name(self) -> Cell:
        return self.cell("name")

    @property
    def attributes(self) -> list[Cell]:
        return [self.cell(attribute) for attribute in ATTRIBUTES]

    @property
    def is_held_back(self) -> bool:
        return "status" in (self.entry.corrections or {})

    def cell(self, field: str) -> Cell:
        guess = _GUESSES.get(self.garment.sources.get(field), "")
        return Cell(field, getattr(self.garment, field), guess)


def _describe(old: Garment, new: Garment, shop: Shop) -> Iterator[str]:
    if old.price != new.price:
        yield f"Was {shop.money(old.price)}" if old.price is not None else "Now has a price"
    if old.in_stock != new.in_stock:
        yield "Back in stock" if new.in_stock else "Sells out"
    elif (old.sizes, old.listed_sizes) != (new.sizes, new.listed_sizes):
        yield "Sizes change"
    if old.status != new.status:
        yield "Goes on the site" if new.status == Garment.Status.PUBLISHED else "Leaves the site"
    others = ("name", "description", "link", "photos", "product", "audience", *ATTRIBUTES)
    if changed := [field for field in others if getattr(old, field) != getattr(new, field)]:
        yield f"New {', '.join(changed)}"
