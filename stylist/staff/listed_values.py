"""Collections and tags, for staff to choose from."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db.models import Count, QuerySet

from catalog.attributes import split_values

Counted = list[tuple[str, int]]  # Names, and how many garments or customers have each.

MOST_LISTED = 200  # On a page. Any other can be typed.


def counted_values(rows: QuerySet[Any], column: str, kept: Iterable[str] = ()) -> Counted:
    """The values in a column of "a|b" cells, in one spelling each, and how many rows have them."""
    names = {name.lower(): name for name in kept if name}
    counts: Counter[str] = Counter()
    for cell, count in rows.order_by(column).values_list(column).annotate(Count("pk")):
        for key, name in {name.lower(): name for name in split_values(cell)}.items():
            names.setdefault(key, name)
            counts[key] += count
    return [(names[key], counts[key]) for key in sorted(names)]


def is_long(counted: Counted) -> bool:
    return len(counted) > MOST_LISTED


def commonest(counted: Counted, chosen: str) -> Counted:
    """As many as a page lists, and the chosen one, in the order that they came in."""
    names = {name for name, _ in Counter(dict(counted)).most_common(MOST_LISTED)}
    return [(name, count) for name, count in counted if name in names or name == chosen]


def spelling_in(counted: Counted, typed: str) -> str:
    return next((name for name, _ in counted if name.lower() == typed.lower()), "")
