"""Completing an outfit: binary codes shortlist each slot, and a beam search ranks the shortlist.

An outfit's score is the mean compatibility of its pairs plus the mean merit of its pieces. Merit is
appeal, which is the shopper's taste and the fit to their prompt, less what the rules frown at.
"""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Indices, Mask
from recommender.outfits.dressing.aspects import Aspect
from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.dressing.outfit_index import OutfitIndex
from recommender.outfits.dressing.plan import slots_worn
from recommender.outfits.matching.codes import Packed

SHORTLIST = 96
BEAM_WIDTH = 8

_BARGAINS = 4  # the cheapest few join a shortlist, so that a tight budget can still be met
# What a piece must bring, in compatibility and merit, to join an outfit that is whole without it.
_WORTH_ADDING = 0.2
_TOO_LIGHT_TO_COVER = -0.3  # the mean warmth of an outfit that wants nothing over it


class Stock(NamedTuple):
    """What changes from one moment to the next, for each row of the index."""

    cents: Indices  # 0 where there is no price
    products: Indices


class Budget(NamedTuple):
    """The least and the most that a whole outfit may cost, in cents."""

    least: float = 0
    most: float = np.inf


ANY_PRICE = Budget()


class Draft(NamedTuple):
    """An outfit, as rows of the index, with the slots that it needed and could not fill."""

    rows: tuple[int, ...]
    score: float
    missing: tuple[Slot, ...] = ()
    is_look: bool = False  # It holds the whole of one of the shop's own looks.


class Pool(NamedTuple):
    """The garments on offer for one slot, laid out side by side for scanning."""

    rows: Indices
    codes: Packed
    cents: Indices


class Beam(NamedTuple):
    """Outfits in the making, best first, all with the same slots filled."""

    rows: Indices  # (outfits, pieces)
    pair_sums: Floats
    merit_sums: Floats

    @property
    def scores(self) -> Floats:
        pieces = self.rows.shape[1]
        return self.pair_sums / max(comb(pieces, 2), 1) + self.merit_sums / pieces


class Search:
    def __init__(
        self,
        outfit_index: OutfitIndex,
        stock: Stock,
        appeal: Floats,
        *,
        budget: Budget = ANY_PRICE,
        shortlist: int = SHORTLIST,
        width: int = BEAM_WIDTH,
    ) -> None:
        """A garment whose `appeal` is minus infinity is never added."""
        self.outfit_index, self.stock, self.appeal = outfit_index, stock, appeal.copy()
        self.budget, self._shortlist, self._width = budget, shortlist, width
        traits = outfit_index.traits
        offered = np.isfinite(appeal) & (stock.cents <= budget.most)
        members = [traits.slots == slot.value for slot in Slot]
        members[Slot.LAYER] |= traits.having(Aspect.PULLOVER)
        self.pools = [self._pool(offered & of_slot) for of_slot in members]

    def complete(
        self, start: Sequence[int], needed: Sequence[Slot], extras: Sequence[Slot] = ()
    ) -> list[Draft]:
        """The best ways to finish `start`. Extras are added only where they suit."""
        rows = np.array(start, np.intp)
        free = ~np.any(self._conflicts(rows, slice(None)), axis=0)
        permitted = {slot: free[self.pools[slot].rows] for slot in (*needed, *extras)}
        needed, extras, spans = self._plan_spending(rows, permitted, needed, extras)
        beam, missing = self._start(rows), []
        for slot in needed:
            spans.pop(slot, None)
            cheapest, dearest = np.sum([(0, 0), *spans.values()], axis=0)
            budget = Budget(self.budget.least - dearest, self.budget.most - cheapest)
            longer = self._extend(beam, slot, permitted[slot], budget, -np.inf)
            if longer is None:
                missing.append(slot)
            beam = longer or beam
        for slot in extras:
            if slot != Slot.OUTERWEAR or self._could_be_covered(beam.rows[0]):
                beam = self._extend(beam, slot, permitted[slot], self.budget, _WORTH_ADDING) or beam
        totals = self.stock.cents[beam.rows].sum(axis=1)
        return [
            Draft(tuple(pieces), float(score), tuple(missing))
            for pieces, score, total in zip(beam.rows.tolist(), beam.scores, totals, strict=True)
            if self.budget.least <= total <= self.budget.most
        ]

    def _could_be_covered(self, rows: Indices) -> bool:
        traits = self.outfit_index.traits[rows]
        return Slot.LAYER not in slots_worn(traits) and traits.warmth.mean() > _TOO_LIGHT_TO_COVER

    def _pool(self, members: Mask) -> Pool:
        rows = np.flatnonzero(members)
        return Pool(rows, np.asfortranarray(self.outfit_index.codes[rows]), self.stock.cents[rows])

    def _conflicts(self, rows: Indices, others: Indices | slice) -> Mask:
        products = self.stock.products
        is_same_product = products[rows, None] == products[others]
        return self.outfit_index.rules.forbidden(rows, others) | is_same_product

    def _start(self, rows: Indices) -> Beam:
        """A piece that the shopper brought has no appeal of its own."""
        pair_sum = np.triu(self.outfit_index.compatibility(rows, rows), 1).sum()
        merit_sum = np.nan_to_num(self.appeal[rows], neginf=0).sum()
        return Beam(rows[None], np.array([pair_sum]), np.array([merit_sum]))

    def _plan_spending(
        self,
        start: Indices,
        permitted: dict[Slot, Mask],
        needed: Sequence[Slot],
        extras: Sequence[Slot],
    ) -> tuple[list[Slot], list[Slot], dict[Slot, Budget]]:
        """The needed slots, the extras, and the least and most that each needed one can cost.

        If money is short, none is set aside for the last slots. If it cannot otherwise be spent,
        extras become needed.
        """
        least = most = self.stock.cents[start].sum()
        spans = {}
        for slot in (*needed, *extras):
            cents = self.pools[slot].cents[permitted[slot]]
            is_needed = slot in needed or most < self.budget.least
            if is_needed and len(cents) and least + cents.min() <= self.budget.most:
                spans[slot] = Budget(cents.min(), cents.max())
                least, most = least + cents.min(), most + cents.max()
        promoted = [slot for slot in extras if slot in spans]
        return [*needed, *promoted], [slot for slot in extras if slot not in spans], spans

    def _extend(
        self, beam: Beam, slot: Slot, permitted: Mask, budget: Budget, least_worth: float
    ) -> Beam | None:
        """`budget` is for the outfit up to and including this slot."""
        outfit_index, pool, pieces = self.outfit_index, self.pools[slot], beam.rows.shape[1]
        spent = self.stock.cents[beam.rows].sum(axis=1, keepdims=True)
        fits = (budget.least - spent.max() <= pool.cents) & (
            pool.cents <= budget.most - spent.min()
        )
        candidates = self._shortlisted(beam, pool, permitted & fits)

        worn, where = np.unique(beam.rows, return_inverse=True)
        discord = outfit_index.rules.discord(worn, candidates)
        discord[self._conflicts(worn, candidates)] = np.inf
        gains = outfit_index.compatibility(worn, candidates)[where].sum(axis=1)
        merits = self.appeal[candidates] - discord[where].sum(axis=1)  # (outfits, candidates)
        totals = spent + self.stock.cents[candidates]
        merits[(totals < budget.least) | (totals > budget.most)] = -np.inf
        merits[gains / pieces + merits < least_worth] = -np.inf
        if np.isfinite(least_worth) and not np.isfinite(merits[0]).any():
            return None  # The best outfit is not given up for the sake of an extra.

        pair_sums, merit_sums = beam.pair_sums[:, None] + gains, beam.merit_sums[:, None] + merits
        scores = 2 * pair_sums / pieces + merit_sums
        chosen = np.unravel_index(best(scores.ravel(), self._width), scores.shape)
        rows = np.column_stack([beam.rows[chosen[0]], candidates[chosen[1]]])
        return Beam(rows, pair_sums[chosen], merit_sums[chosen]) if len(rows) else None

    def _shortlisted(self, beam: Beam, pool: Pool, eligible: Mask) -> Indices:
        if eligible.sum() <= self._shortlist:
            return pool.rows[eligible]
        agreement = self.outfit_index.hashing.agreement(
            pool.codes, self.outfit_index.codes[beam.rows.ravel()]
        )
        # In the score, a piece's mean compatibility counts twice as much as its appeal.
        promise = np.where(eligible, 2 * agreement + self.appeal[pool.rows], -np.inf)
        # The most promising are often the ones that clash, such as prints for a printed top.
        hopeful = best(promise, 4 * self._shortlist)
        rules, leading = self.outfit_index.rules, beam.rows[0]
        promise = promise[hopeful] - rules.discord(leading, pool.rows[hopeful]).sum(axis=0)
        chosen = hopeful[best(promise, self._shortlist)]
        if np.isfinite(self.budget.most):
            chosen = np.union1d(chosen, best(np.where(eligible, -pool.cents, -np.inf), _BARGAINS))
        return pool.rows[chosen]


def best(scores: Floats, count: int) -> Indices:
    """The positions of the highest finite scores, in order."""
    top = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    top = top[np.isfinite(scores[top])]
    return top[np.argsort(-scores[top], kind="stable")]
