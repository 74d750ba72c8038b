"""“Complete the look” for many shoppers at once, for the weekly mail.

The ways to complete a garment are worked out once. Each shopper then gets the best of those whose
pieces may all be suggested to them.
"""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from catalog.versions import CATALOG, cached_on
from catalog.vision.models import VECTORS
from recommender.bulk import still_suggestible
from recommender.outfits.dressing.appeal import everyday_appeal
from recommender.outfits.dressing.composing import Plan
from recommender.outfits.dressing.rules import wearable
from recommender.outfits.dressing.search import Search
from recommender.outfits.dressing.traits import Slot
from recommender.outfits.models import OUTFIT_MODEL
from recommender.outfits.wardrobe import Wardrobe, current_wardrobe

GOOD_ENOUGH = 0.15  # mean compatibility
MOST_PIECES = 3

_CHOICES_A_SLOT = 6
_PLAN = Plan(unwanted=frozenset({Slot.OUTERWEAR}))


class Ways(NamedTuple):
    """Ways to complete one garment, best first, and all the garment ids that they use."""

    completions: list[tuple[int, ...]]
    garment_ids: frozenset[int]


class Completer:
    def __init__(self, wardrobe: Wardrobe) -> None:
        self._snapshot, self._rail = wardrobe.snapshot, wardrobe.rail
        appeal = np.where(self._snapshot.on_sale, everyday_appeal(self._rail.traits), -np.inf)
        width = _CHOICES_A_SLOT**MOST_PIECES
        self._search = Search(self._rail, appeal, shortlist=_CHOICES_A_SLOT, width=width)
        self.ways = lru_cache(maxsize=10_000)(self._find_ways)

    def _find_ways(self, garment_id: int) -> Ways:
        row = int(self._snapshot.rows_of([garment_id])[0])
        if row < 0 or not wearable(self._rail.traits[row]):
            return Ways([], frozenset())
        filled = [self._rail.traits.slots[row]]
        needed, extras = _PLAN.steps(_PLAN.shapes(filled)[0], filled)
        drafts = self._search.complete([row], needed, extras[: MOST_PIECES - len(needed)])
        ids = self._snapshot.ids
        good = [
            tuple(ids[list(draft.rows[1:])].tolist())
            for draft in drafts
            if draft.score >= GOOD_ENOUGH and set(draft.missing) <= {Slot.SHOES}
        ]
        return Ways(list(filter(None, good)), frozenset().union(*good))


@cached_on(CATALOG, VECTORS, OUTFIT_MODEL)
def _current_completer() -> Completer:
    return Completer(current_wardrobe())


def complete_looks(
    *, anchors: Mapping[int, int], exclude: Collection[tuple[int, int]] = frozenset()
) -> dict[int, list[int]]:
    """Garment ids to wear with each shopper's anchor. Nothing good means no entry.

    `anchors` maps shopper ids to garment ids, and `exclude` is a set of such pairs.
    """
    completer = _current_completer()
    ways = {shopper: completer.ways(anchor) for shopper, anchor in anchors.items()}
    offered = [(shopper, pk) for shopper, theirs in ways.items() for pk in theirs.garment_ids]
    allowed = still_suggestible(pairs=[pair for pair in offered if pair not in exclude])
    looks = {}
    for shopper, theirs in ways.items():
        usable = {pk for pk in theirs.garment_ids if (shopper, pk) in allowed}
        if look := next(filter(usable.issuperset, theirs.completions), None):
            looks[shopper] = list(look)
    return looks
