"""The limits that hold for a shopper: their own choices, and failing those what they bought."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from recommender.models import Shopper
from recommender.sizes import Size, parse_size
from recommender.stored_history import DEPARTMENTS
from recommender.taste.history import History

_SIZE_HALF_LIFE = 365  # days

Sizes = dict[str, list[str]]  # by kind of item


class Needs(NamedTuple):
    departments: str
    sizes: Sizes
    budget: Decimal | None
    ruled_out: list[list[str]]


def needs_of(shoppers: Sequence[Shopper], history: History, items: Sequence[str]) -> list[Needs]:
    """`history` has their departments worked out, and `items` is each garment's kind of item."""
    departments, sizes = history.profiles.departments.tolist(), sizes_bought(history, items)
    return [
        Needs(DEPARTMENTS[department], bought | shopper.sizes, shopper.budget, shopper.ruled_out)
        for shopper, department, bought in zip(shoppers, departments, sizes, strict=True)
    ]


def sizes_bought(history: History, items: Sequence[str]) -> list[Sizes]:
    """For each shopper, the sizes that they usually keep. Recent purchases count for more."""
    sized = history.where(history.bought & (history.sizes != ""))
    own_items = [items[row] for row in sized.garments.tolist()]
    purchases = [
        *zip(
            sized.shoppers.tolist(), own_items, sized.sizes, sized.bought_on.tolist(), strict=True
        ),
        *((n, *each) for n, own in enumerate(history.profiles.retired.sizes) for each in own),
    ]
    latest = max((purchase[-1] for purchase in purchases), default=0)
    kept: dict[tuple[int, str], dict[Size, float]] = defaultdict(lambda: defaultdict(float))
    for shopper, item, label, day in purchases:
        for size in parse_size(label):
            kept[shopper, item][size] += 2 ** ((day - latest) / _SIZE_HALF_LIFE)

    found: list[Sizes] = [{} for _ in range(len(history))]
    for (shopper, item), counts in kept.items():
        if item:
            found[shopper][item] = _usual(counts)
    return found


def _usual(counts: Mapping[Size, float]) -> list[str]:
    """A size kept no more than half as often as another of its system was probably a present."""
    return [
        str(size)
        for size, count in counts.items()
        if not any(
            more >= 1.9 * count and size.shares_system_with(other) for other, more in counts.items()
        )
    ]
