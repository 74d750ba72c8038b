"""“Complete the look” for many shoppers at once, for the weekly mail.

The ways to complete a garment are worked out once. Each shopper then gets the way that suits their
taste best, among those whose pieces may all be suggested to them.
"""

from typing import NamedTuple

import numpy as np

from recommender.bulk import Candidates
from recommender.outfits.dressing.appeal import everyday_appeal, liking
from recommender.outfits.dressing.composing import Plan
from recommender.outfits.dressing.rules import wearable
from recommender.outfits.dressing.search import Draft, Search
from recommender.outfits.dressing.traits import Slot
from recommender.outfits.wardrobe import Wardrobe
from recommender.taste.bayes import Floats, Indices

GOOD_ENOUGH = 0.15  # mean compatibility
MOST_PIECES = 3

_CHOICES_A_SLOT = 6
_MOST_WAYS = _CHOICES_A_SLOT**MOST_PIECES
_PLAN = Plan(unwanted=frozenset({Slot.OUTERWEAR}))


class Ways(NamedTuple):
    """Equally long ways to complete one garment."""

    pieces: Indices  # (pieces, ways), as columns of the candidates
    scores: Floats


class Completer:
    def __init__(self, wardrobe: Wardrobe, candidates: Candidates) -> None:
        self._rail = rail = wardrobe.rail
        self._rows = wardrobe.snapshot.rows_of(candidates.ids)
        known = np.flatnonzero(self._rows >= 0)
        self._column_of = np.full(len(rail), -1)
        self._column_of[self._rows[known]] = known
        appeal = np.where(self._column_of >= 0, everyday_appeal(rail.traits), -np.inf)
        self._search = Search(rail, appeal, shortlist=_CHOICES_A_SLOT, width=_MOST_WAYS)
        self._ways: dict[int, Ways | None] = {-1: None}

    def complete(self, anchors: Indices, scores: Floats) -> Indices:
        """For each shopper, the columns to wear with their anchor. Nothing good means all -1."""
        looks = np.full((len(anchors), MOST_PIECES), -1)
        for look, anchor, own in zip(looks, anchors.tolist(), scores, strict=True):
            if anchor not in self._ways:
                self._ways[anchor] = self._find_ways(self._rows[anchor])
            if ways := self._ways[anchor]:
                log_odds, count = own[ways.pieces], len(ways.pieces)
                appeal = np.where(log_odds > -np.inf, liking(log_odds), -np.inf)
                totals = ways.scores + appeal.sum(axis=0) / (count + 1)
                if totals[best := totals.argmax()] > -np.inf:
                    look[:count] = ways.pieces[:, best]
        return looks

    def _find_ways(self, row: int) -> Ways | None:
        if row < 0 or not wearable(self._rail.traits[row]):
            return None
        filled = [self._rail.traits.slots[row]]
        needed, extras = _PLAN.steps(_PLAN.shapes(filled)[0], filled)
        drafts = self._search.complete([row], needed, extras[: MOST_PIECES - len(needed)])
        if not (good := list(filter(_is_good, drafts))):
            return None
        rows, scores, _ = zip(*good, strict=True)
        return Ways(self._column_of[np.array(rows).T[1:]], np.array(scores, np.float32))


def _is_good(draft: Draft) -> bool:
    is_whole = len(draft.rows) > 1 and set(draft.missing) <= {Slot.SHOES}
    return is_whole and draft.score >= GOOD_ENOUGH
