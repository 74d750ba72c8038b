"""“Complete the look” for many shoppers at once, for the weekly mail.

The ways to complete a garment are worked out once. Each shopper then gets the way that suits their
taste best, among those whose pieces may all be suggested to them.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Indices
from recommender.bulk_picks import Candidates
from recommender.outfits.dressing.appeal import everyday_appeal, liking
from recommender.outfits.dressing.beam_search import Draft, Search
from recommender.outfits.dressing.compose import Plan
from recommender.outfits.dressing.rules import wearable
from recommender.outfits.dressing.traits import Slot
from recommender.outfits.wardrobe import Wardrobe, current_wardrobe

GOOD_ENOUGH = 0.15  # mean compatibility
MOST_PIECES = 3

_CHOICES_A_SLOT = 6
_MOST_WAYS = _CHOICES_A_SLOT**MOST_PIECES
_PLAN = Plan(unwanted=frozenset({Slot.OUTERWEAR}))


class Ways(NamedTuple):
    """Equally long ways to complete one garment."""

    pieces: Indices  # (pieces, ways), as columns of the candidates
    scores: Floats


class LookCompleter:
    def __init__(self, wardrobe: Wardrobe, candidates: Candidates) -> None:
        self._outfit_index = outfit_index = wardrobe.outfit_index
        self._rows = wardrobe.snapshot.rows_of(candidates.ids)
        known = np.flatnonzero(self._rows >= 0)
        self._column_of = np.full(len(outfit_index), -1)
        self._column_of[self._rows[known]] = known
        appeal = np.where(self._column_of >= 0, everyday_appeal(outfit_index.traits), -np.inf)
        self._search = Search(outfit_index, appeal, shortlist=_CHOICES_A_SLOT, width=_MOST_WAYS)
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
        if row < 0 or not wearable(self._outfit_index.traits[row]):
            return None
        filled = [self._outfit_index.traits.slots[row]]
        needed, extras = _PLAN.steps(_PLAN.shapes(filled)[0], filled)
        drafts = self._search.complete([row], needed, extras[: MOST_PIECES - len(needed)])
        if not (good := list(filter(_is_good, drafts))):
            return None
        rows, scores, _ = zip(*good, strict=True)
        return Ways(self._column_of[np.array(rows).T[1:]], np.array(scores, np.float32))


def completer_for(candidates: Candidates) -> LookCompleter:
    """Kept from one chunk of a mailing to the next, with the ways that it has worked out."""
    return _completer(current_wardrobe(), candidates)


@lru_cache(maxsize=1)
def _completer(wardrobe: Wardrobe, candidates: Candidates) -> LookCompleter:
    return LookCompleter(wardrobe, candidates)


def _is_good(draft: Draft) -> bool:
    is_whole = len(draft.rows) > 1 and set(draft.missing) <= {Slot.SHOES}
    return is_whole and draft.score >= GOOD_ENOUGH
