"""The rows and cells of the review grid, ready for a template."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from catalog.attributes import ATTRIBUTES
from catalog.batches.entries import Plan
from catalog.batches.review import propose
from catalog.models import Entry, Garment
from catalog.sources import PHOTO, TEXT
from catalog.variants import StoredVariant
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
    variants: Sequence[StoredVariant]
    changes: list[str]
    audiences = Garment.Audience.choices

    @property
    def name(self) -> Cell:
        return self.cell("name")

    @property
    def price(self) -> Cell:
        return self.cell("price")

    @property
    def highest_price(self) -> Decimal | None:
        """If some size costs more than the garment's price."""
        highest = max((v.price for v in self.variants if v.price and v.in_stock), default=None)
        return highest if highest != self.garment.price else None

    @property
    def attributes(self) -> list[Cell]:
        return [self.cell(attribute) for attribute in ATTRIBUTES]

    @property
    def is_held_back(self) -> bool:
        return "status" in (self.entry.corrections or {})

    def cell(self, field: str) -> Cell:
        guess = _GUESSES.get(self.garment.sources.get(field), "")
        value = getattr(self.garment, field)
        return Cell(field, "" if value is None else str(value), guess)


def rows_of(entries: Iterable[Entry], shop: Shop) -> list[Row]:
    rows = []
    for entry, garment, plan in propose(entries):
        is_news = plan.flags.kind == Entry.Kind.CHANGED
        changes = list(_describe(entry.garment, garment, plan, shop)) if is_news else []
        rows.append(Row(entry, garment, [v for v in plan.variants if v.is_listed], changes))
    return rows


def _describe(old: Garment, new: Garment, plan: Plan, shop: Shop) -> Iterator[str]:
    if old.price != new.price:
        yield f"Was {shop.money(old.price)}" if old.price is not None else "Now has a price"
    if old.in_stock != new.in_stock:
        yield "Back in stock" if new.in_stock else "Sells out"
    elif old.sizes != new.sizes:
        yield "Sizes change"
    elif old.price == new.price and plan.variants != plan.old.variants:
        yield "Counts or details of sizes change"
    if old.status != new.status:
        yield "Goes on the site" if new.status == Garment.Status.PUBLISHED else "Leaves the site"
    others = [*("name", "description", "link", "photos", "product", "audience"), *ATTRIBUTES]
    others += ["tags", "collections"]
    if changed := [field for field in others if getattr(old, field) != getattr(new, field)]:
        yield f"New {', '.join(changed)}"
