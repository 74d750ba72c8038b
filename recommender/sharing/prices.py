"""A price for each pool, in log-odds, at which a sample of shoppers wants no more than its share.

These are the dual prices of the linear programme that maximises the total score. A shopper who
pays one takes a scarce garment only if they prefer it to their next best by at least that much.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Indices, Mask
from recommender.sharing.places import PoolTable, count_picks
from recommender.taste.selection import RUN, Groups, Variety, choose_varied

_LONGLIST, _SHORTLIST = 600, 30  # garments for each shopper
_SHORTLISTINGS, _ROUNDS_A_SHORTLIST = 8, 6
_FIRST_STEP, _LONGEST_STEP = 0.1, 1.0
_FASTER, _SLOWER = 1.25, 0.5
_DISCOUNT = 0.02
# The score of an empty slot. Later slots are given up first, which spreads what there is.
_EMPTY_SLOTS = np.linspace(-10, -6, RUN, dtype=np.float32)


class Wishes(NamedTuple):
    """Some shoppers' best garments. Each array ends in (shoppers, garments of theirs)."""

    scores: Floats
    pools: Indices  # (2, ...)
    columns: Indices

    @classmethod
    def best_of(cls, scores: Floats, table: PoolTable, length: int = _LONGLIST) -> "Wishes":
        columns = _best_columns(scores, length)
        pools = table.of(np.arange(len(scores))[:, None], columns)
        return cls(np.take_along_axis(scores, columns, 1), pools, columns.astype(np.int32))

    @classmethod
    def joined(cls, parts: Sequence["Wishes"]) -> "Wishes":
        return cls(*(np.concatenate(arrays, axis=-2) for arrays in zip(*parts, strict=True)))

    def after(self, prices: Floats) -> Floats:
        return self.scores - prices[self.pools[0]] - prices[self.pools[1]]

    def shortlist(self, prices: Floats, length: int) -> "Wishes":
        kept = _best_columns(self.after(prices), length)
        cells = kept + np.arange(len(kept))[:, None] * self.scores.shape[1]
        pools = self.pools.reshape(2, -1)[:, cells]
        return Wishes(self.scores.ravel()[cells], pools, self.columns.ravel()[cells])


class Fit(NamedTuple):
    """An entry for each pool."""

    prices: Floats
    demand: Floats  # the places that picks take at those prices


def fit_prices(wishes: Wishes, variety: Variety, *, count: int, places: Floats) -> Fit:
    """Raise the price of each pool that is over its places, and lower the others.

    In a general shortage, a shopper priced out of one pool only moves to another. So the prices
    also move together, until the pools that have one are no longer over in sum.
    """
    prices = np.zeros(len(places), np.float32)
    own, common = _Steps(len(places)), _Steps(1)
    for _ in range(_SHORTLISTINGS):
        shortlist = wishes.shortlist(prices, _SHORTLIST + count)
        own_variety = Variety(*(_OwnGroups(groups, shortlist.columns) for groups in variety))
        lowest = prices.copy()
        for _ in range(_ROUNDS_A_SHORTLIST):
            demand = _demand(shortlist, own_variety, count, prices)
            is_scarce = (demand > places) | (prices > 0)
            excess = np.where(is_scarce, demand - places, 0)
            if not excess.any():
                break
            prices += own.towards(excess) + is_scarce * common.towards(excess.sum(keepdims=True))
            lowest = np.minimum(lowest, prices.clip(min=0, out=prices))
    # The exact cap mends a price that is too low. One too high would leave places empty.
    if excess.any():
        prices = np.maximum(lowest - _DISCOUNT, 0)
    return Fit(prices, _demand(shortlist, own_variety, count, prices).astype(np.float32))


def beats_empty_slot(scores: Floats) -> Mask:
    """For (shoppers, picks) of scores after prices, best first."""
    return scores > empty_slots(scores.shape[1])


def empty_slots(count: int) -> Floats:
    return _EMPTY_SLOTS[np.arange(count).clip(max=RUN - 1)]


class _Steps:
    """A step for each of some figures, which grows while it goes one way and halves as it turns."""

    def __init__(self, count: int) -> None:
        self._lengths = np.full(count, _FIRST_STEP, np.float32)
        self._heading: Floats = np.zeros(count)

    def towards(self, excess: Floats) -> Floats:
        turn, self._heading = np.sign(excess) * self._heading, np.sign(excess)
        self._lengths *= np.select([turn > 0, turn < 0], [_FASTER, _SLOWER], 1)
        return self._heading * self._lengths.clip(max=_LONGEST_STEP, out=self._lengths)


class _OwnGroups(Groups):
    """`Groups` where each shopper's columns are different garments."""

    def __init__(self, groups: Groups, columns: Indices) -> None:
        self.group_of = groups.group_of[columns].astype(np.int32)

    def of(self, picks: Indices) -> Indices:
        return np.take_along_axis(self.group_of, picks, 1)

    def set_back(self, scores: Floats, shoppers: Indices, picks: Indices, amount: float) -> None:
        is_alike = self.group_of[shoppers] == self.group_of[shoppers, picks, None]
        which, columns = np.divmod(np.flatnonzero(is_alike), scores.shape[1])
        scores[shoppers[which], columns] -= amount


def _demand(wishes: Wishes, variety: Variety, count: int, prices: Floats) -> Indices:
    scores = wishes.after(prices)
    chosen = choose_varied(scores.copy(), variety, count)
    is_taken = (chosen >= 0) & beats_empty_slot(np.take_along_axis(scores, chosen, 1))
    return count_picks(wishes.pools[:, np.nonzero(is_taken)[0], chosen[is_taken]], len(prices))


def _best_columns(scores: Floats, length: int) -> Indices:
    length = min(length, scores.shape[1])
    return np.argpartition(scores, -length, axis=1)[:, -length:]
