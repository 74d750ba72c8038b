"""Staff's dated rules that push a collection or hold it back, as they hold now."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from django.utils import timezone

from catalog.models import COLLECTIONS, Garment
from catalog.snapshot import Snapshot
from core.arrays import Floats, Indices, Mask
from core.queries import lists_value
from core.versions import stamps
from recommender.models import CollectionRule
from recommender.steering import steer
from recommender.taste.selection import Variety


@dataclass(frozen=True, eq=False)
class Rules:
    """Every list of suggestions is steered and explained by these. Rows are the snapshot's."""

    pushed: list[str]  # the collections
    pushed_by: Indices  # for each row, an index into `pushed`, or -1
    held_back: Mask

    def steer(self, scores: Floats, variety: Variety, rows: Indices | slice = slice(None)) -> None:
        steer(scores, variety, pushed=self.pushed_by[rows] >= 0, held_back=self.held_back[rows])

    def explain(self, rows: Indices, reasons: Sequence[str]) -> list[str]:
        """A pushed garment's reason says so first, so that it never passes for their own taste."""
        if not self.pushed:
            return list(reasons)
        openings = [f"featured by the shop from {name}" for name in self.pushed]
        return [
            reason if number < 0 else "; ".join(filter(None, [openings[number], reason]))
            for number, reason in zip(self.pushed_by[rows].tolist(), reasons, strict=True)
        ]


def current_rules(snapshot: Snapshot, *, except_for: str = "") -> Rules:
    """Where a garment is both pushed and held back, it is held back."""
    now = timezone.now()
    in_force = CollectionRule.objects.filter(starts_at__lte=now, ends_at__gt=now).order_by("pk")
    pushed: list[str] = []
    pushed_by, held_back = np.full(len(snapshot), -1), np.zeros(len(snapshot), bool)
    for name, action in in_force.values_list("collection", "action"):
        if name.lower() == except_for.lower():
            continue
        rows = snapshot.rows_of(_garments_in(name, stamps(COLLECTIONS)))
        if action == CollectionRule.Action.HOLD_BACK:
            held_back[rows[rows >= 0]] = True
        else:
            pushed_by[rows[rows >= 0]] = len(pushed)
            pushed.append(name)
    pushed_by[held_back] = -1
    return Rules(pushed, pushed_by, held_back)


@lru_cache(maxsize=100)
def _garments_in(collection: str, stamp: object) -> Indices:
    garments = Garment.objects.filter(lists_value("collections", collection))
    return np.array(garments.values_list("pk", flat=True), np.int64)
