"""Collections and tags, for staff to choose from."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db.models import Count, QuerySet

from catalog.attributes import split_values


def counted_values(
    rows: QuerySet[Any], column: str, kept: Iterable[str] = ()
) -> list[tuple[str, int]]:
    """The values in a column of "a|b" cells, in one spelling each, and how many rows have them."""
    names = {name.lower(): name for name in kept if name}
    counts: Counter[str] = Counter()
    for cell, count in rows.order_by(column).values_list(column).annotate(Count("pk")):
        for key, name in {name.lower(): name for name in split_values(cell)}.items():
            names.setdefault(key, name)
            counts[key] += count
    return [(names[key], counts[key]) for key in sorted(names)]
