"""“Complete the look” for many shoppers at once, for the weekly mail.

The ways to complete a garment are worked out once. Each shopper then gets the way that suits their
taste best, among those whose pieces may all be suggested to them. The shop's own looks come first.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Indices
from recommender.bulk_picks import Candidates
from recommender.outfits.dressing.appeal import everyday_appeal, liking
from recommender.outfits.dressing.beam_search import Draft, Search
from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.dressing.plan import Plan
from recommender.outfits.look_index import LookIndex, current_looks, holding, made_of
from recommender.outfits.stored_wardrobe import current_wardrobe
from recommender.outfits.wardrobe import StockedWardrobe, Wardrobe

GOOD_ENOUGH = 0.15  # an outfit's score
MOST_PIECES = 3

_CHOICES_A_SLOT = 6
_MOST_WAYS = _CHOICES_A_SLOT**MOST_PIECES
_A_LOOK = 10.0  # above any score
_PLAN = Plan(extras=frozenset({Slot.BAG}))


class Ways(NamedTuple):
    """Ways to complete one garment."""

    pieces: Indices  # (MOST_PIECES, ways), as columns of the candidates, padded with -1
    scores: Floats
    weights: Floats  # of each piece's appeal, and 0 for padding


class LookCompleter:
    def __init__(self, wardrobe: Wardrobe, looks: LookIndex, candidates: Candidates) -> None:
        self._traits = wardrobe.outfit_index.traits
        self._rows = wardrobe.positions(candidates.ids)
        # The candidates are in order of department, and so cannot be searched by id.
        self._column_of = np.full(len(wardrobe.ids), -1)
        self._column_of[self._rows[self._rows >= 0]] = np.flatnonzero(self._rows >= 0)
        is_candidate = self._column_of >= 0
        looks_rows = looks.rows_in(wardrobe)
        self._looks = looks_rows[made_of(looks_rows, is_candidate) & looks.are_whole(looks_rows)]
        self._search = Search(
            wardrobe.outfit_index,
            StockedWardrobe(wardrobe, candidates.engine.snapshot).stock,
            np.where(is_candidate, everyday_appeal(self._traits), -np.inf),
            shortlist=_CHOICES_A_SLOT,
            width=_MOST_WAYS,
        )
        self._ways: dict[int, Ways | None] = {-1: None}

    def complete(self, anchors: Indices, scores: Floats) -> Indices:
        """For each shopper, the columns to wear with their anchor. Nothing good means all -1."""
        looks = np.full((len(anchors), MOST_PIECES), -1)
        for look, anchor, own in zip(looks, anchors.tolist(), scores, strict=True):
            if anchor not in self._ways:
                self._ways[anchor] = self._find_ways(int(self._rows[anchor]))
            if ways := self._ways[anchor]:
                log_odds = np.where(ways.weights, own[ways.pieces], 0)
                appeal = np.where(log_odds > -np.inf, liking(log_odds) * ways.weights, -np.inf)
                totals = ways.scores + appeal.sum(axis=0)
                if totals[best := totals.argmax()] > -np.inf:
                    look[:] = ways.pieces[:, best]
        return looks

    def _find_ways(self, row: int) -> Ways | None:
        if row < 0 or not self._traits[row].wearable:
            return None
        ways = [*self._from_looks(row), *self._composed(row)]
        if not ways:
            return None
        pieces = np.full((MOST_PIECES, len(ways)), -1)
        for way, (rows, _) in zip(pieces.T, ways, strict=True):
            way[: len(rows)] = self._column_of[rows]
        weights = (pieces >= 0) / np.float32((pieces >= 0).sum(axis=0) + 1)
        return Ways(pieces, np.array([score for _, score in ways], np.float32), weights)

    def _from_looks(self, row: int) -> list[tuple[list[int], float]]:
        """A long look is cut to its first pieces by slot, which are the clothes."""
        looks = self._looks[holding(self._looks, [row])][:_MOST_WAYS].tolist()
        others = ([piece for piece in look if piece not in (-1, row)] for look in looks)
        place = self._traits.slots.astype(np.uint8).__getitem__  # Those with no slot come last.
        return [(sorted(rows, key=place)[:MOST_PIECES], _A_LOOK) for rows in others]

    def _composed(self, row: int) -> list[tuple[list[int], float]]:
        filled = [self._traits.slots[row]]
        needed, extras = _PLAN.steps(_PLAN.shapes(filled)[0], filled)
        drafts = self._search.complete([row], needed, extras[: MOST_PIECES - len(needed)])
        return [(list(draft.rows[1:]), draft.score) for draft in drafts if _is_good(draft)]


def completer_for(candidates: Candidates) -> LookCompleter:
    """Kept from one chunk of a mailing to the next, with the ways that it has worked out."""
    return _completer(current_wardrobe(), current_looks(), candidates)


_completer = lru_cache(maxsize=1)(LookCompleter)


def _is_good(draft: Draft) -> bool:
    is_whole = len(draft.rows) > 1 and set(draft.missing) <= {Slot.SHOES}
    return is_whole and draft.score >= GOOD_ENOUGH
