"""Completing an outfit: binary codes shortlist each slot, and a beam search ranks the shortlist.

An outfit's score is the mean compatibility of its pairs, less what the rules frown at, plus the
mean appeal of its pieces, where appeal is the shopper's taste and the fit to their prompt.
"""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Indices, Mask
from recommender.outfits.dressing.outfit_index import OutfitIndex
from recommender.outfits.dressing.rules import forbidden, wearable
from recommender.outfits.dressing.traits import Slot, Traits
from recommender.outfits.matching.codes import Packed

SHORTLIST = 96
BEAM_WIDTH = 8

_BARGAINS = 4  # the cheapest few join a shortlist, so that a tight budget can still be met
# What a piece must bring, in compatibility and appeal, to join an outfit that is whole without it.
_WORTH_ADDING = 0.05
_TOO_WARM_FOR_A_LAYER = -0.3


class Draft(NamedTuple):
    """An outfit, as rows of the index, with the slots that it needed and could not fill."""

    rows: tuple[int, ...]
    score: float
    missing: tuple[Slot, ...] = ()


class Pool(NamedTuple):
    """The garments on offer for one slot, laid out side by side for scanning."""

    rows: Indices
    traits: Traits
    codes: Packed
    cents: Indices


class Beam(NamedTuple):
    """Outfits in the making, best first, all with the same slots filled."""

    rows: Indices  # (outfits, pieces)
    pair_sums: Floats
    scores: Floats


class Search:
    def __init__(
        self,
        outfit_index: OutfitIndex,
        appeal: Floats,
        *,
        budget: int | None = None,
        shortlist: int = SHORTLIST,
        width: int = BEAM_WIDTH,
    ) -> None:
        """A garment whose `appeal` is minus infinity is never added. `budget` is in cents."""
        self.outfit_index, self.appeal = outfit_index, appeal.copy()
        self.budget = np.inf if budget is None else budget
        self._shortlist, self._width = shortlist, width
        offered = (
            np.isfinite(appeal)
            & wearable(outfit_index.traits)
            & (outfit_index.cents <= self.budget)
        )
        self.pools = [self._pool(offered & (outfit_index.traits.slots == slot)) for slot in Slot]

    def complete(
        self, start: Sequence[int], needed: Sequence[Slot], extras: Sequence[Slot] = ()
    ) -> list[Draft]:
        """The best ways to finish `start`. Extras are added only where they suit."""
        rows = np.array(start, np.intp)
        permitted = {slot: self._permitted(rows, slot) for slot in (*needed, *extras)}
        reserves = self._reserves(rows, {slot: permitted[slot] for slot in needed})
        pair_sum = np.triu(self.outfit_index.harmony(rows, rows), 1).sum(keepdims=True)[0]
        pair_mean = pair_sum / max(comb(len(rows), 2), 1)
        beam = Beam(rows[None], pair_sum, pair_mean + self._mean_appeal(rows[None]))
        missing = []
        for slot in needed:
            reserves.pop(slot, None)
            longer = self._extend(beam, slot, permitted[slot], sum(reserves.values()), -np.inf)
            if longer is None:
                missing.append(slot)
            beam = longer or beam
        for slot in extras:
            warmth = self.outfit_index.traits.warmth[beam.rows[0]].mean()
            if slot != Slot.OUTERWEAR or warmth > _TOO_WARM_FOR_A_LAYER:
                beam = self._extend(beam, slot, permitted[slot], 0, _WORTH_ADDING) or beam
        return [
            Draft(tuple(pieces), score, tuple(missing))
            for pieces, score in zip(beam.rows.tolist(), beam.scores.tolist(), strict=True)
        ]

    def _pool(self, members: Mask) -> Pool:
        rows = np.flatnonzero(members)
        codes = np.asfortranarray(self.outfit_index.codes[rows])
        return Pool(rows, self.outfit_index.traits[rows], codes, self.outfit_index.cents[rows])

    def _permitted(self, start: Indices, slot: Slot) -> Mask:
        clashes = forbidden(self.outfit_index.traits[start[:, None]], self.pools[slot].traits)
        return ~np.logical_or.reduce(clashes)

    def _reserves(self, start: Indices, permitted: dict[Slot, Mask]) -> dict[Slot, int]:
        """The least that each slot will cost. The last are dropped if the budget is short."""
        left = self.budget - self.outfit_index.cents[start].sum()
        reserves = {}
        for slot, members in permitted.items():
            if members.any() and (cheapest := self.pools[slot].cents[members].min()) <= left:
                reserves[slot] = cheapest
                left -= cheapest
        return reserves

    def _extend(
        self, beam: Beam, slot: Slot, permitted: Mask, reserve: int, least_merit: float
    ) -> Beam | None:
        outfit_index, pieces = self.outfit_index, beam.rows.shape[1]
        left = self.budget - reserve - outfit_index.cents[beam.rows].sum(axis=1)
        affordable = self.pools[slot].cents <= left.max()
        candidates = self._shortlisted(beam, self.pools[slot], permitted & affordable)

        worn, where = np.unique(beam.rows, return_inverse=True)
        pairs = outfit_index.harmony(worn, candidates)
        pairs[outfit_index.conflicts(worn, candidates)] = -np.inf
        gains = pairs[where].sum(axis=1)  # (outfits, candidates)
        gains[outfit_index.cents[candidates] > left[:, None]] = -np.inf
        gains[gains / pieces + self.appeal[candidates] < least_merit] = -np.inf

        pair_sums = beam.pair_sums[:, None] + gains
        appeals = pieces * self._mean_appeal(beam.rows)[:, None] + self.appeal[candidates]
        scores = (2 * pair_sums / pieces + appeals) / (pieces + 1)
        outfits, added = np.unravel_index(best(scores.ravel(), self._width), scores.shape)
        if not len(outfits):
            return None
        rows = np.column_stack([beam.rows[outfits], candidates[added]])
        return Beam(rows, pair_sums[outfits, added], scores[outfits, added])

    def _shortlisted(self, beam: Beam, pool: Pool, eligible: Mask) -> Indices:
        if eligible.sum() <= self._shortlist:
            return pool.rows[eligible]
        agreement = self.outfit_index.hashing.agreement(
            pool.codes, self.outfit_index.codes[beam.rows.ravel()]
        )
        # In the score, a piece's mean compatibility counts twice as much as its appeal.
        promise = np.where(eligible, 2 * agreement + self.appeal[pool.rows], -np.inf)
        chosen = best(promise, self._shortlist)
        if np.isfinite(self.budget):
            chosen = np.union1d(chosen, best(np.where(eligible, -pool.cents, -np.inf), _BARGAINS))
        return pool.rows[chosen]

    def _mean_appeal(self, rows: Indices) -> Floats:
        """A piece that the shopper brought has no appeal of its own."""
        appeal = self.appeal[rows]
        return np.where(np.isfinite(appeal), appeal, 0).mean(axis=1)


def best(scores: Floats, count: int) -> Indices:
    """The positions of the highest finite scores, in order."""
    top = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    top = top[np.isfinite(scores[top])]
    return top[np.argsort(-scores[top], kind="stable")]
