"""The exact cap. A pool is the stock of a garment or of one size of it, and has so many places.

A pick takes a place in its garment's pool, and another in the pool of the shopper's size.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from core.arrays import Floats, Indices, Mask

UNLIMITED = 0  # The pool of whatever is not counted, and of a size that is not known.

# Given some shoppers' positions: the columns that each would choose, or -1, and how keen they are.
Asking = Callable[[Indices], tuple[Indices, Floats]]


class PoolTable(NamedTuple):
    """The pools of each pair of a shopper and a column. Shoppers of one size share a row."""

    garments: Indices  # (columns)
    sizes: Indices  # (rows, columns); a row is for one kind of item, and UNLIMITED elsewhere
    row_of: Indices  # (shoppers, kinds of item); row 0 is UNLIMITED throughout
    item_of: Indices  # (columns)

    def of(self, shoppers: Indices, columns: Indices) -> Indices:
        """(2, ...): the pool of the size, and that of the garment."""
        rows = self.row_of[shoppers, self.item_of[columns]]
        return np.stack([self.sizes[rows, columns], self.garments[columns]])

    def total(self, by_pool: Floats) -> Floats:
        """(shoppers, columns): the sum of the figures of each pair's two pools."""
        table = by_pool.astype(np.float32)[self.sizes]
        table[0] = by_pool[self.garments]
        uses = np.zeros((len(self.row_of), len(table)), np.float32)
        np.put_along_axis(uses, self.row_of, 1, axis=1)
        uses[:, 0] = 1
        return sparse.csr_array(uses) @ table


def choose_within(places: Floats, table: PoolTable, scores: Floats, ask: Asking) -> Indices:
    """Everyone's choice from `ask`, which reads `scores`, with no pool over its places.

    The keenest keep a pool's places. The others' scores for it become minus infinity, and they
    choose again, which may displace someone less keen elsewhere.
    """
    chosen, keenness = ask(np.arange(len(scores)))
    while True:
        shoppers, columns = np.nonzero(chosen >= 0)[0], chosen[chosen >= 0]
        refused = _over_cap(table.of(shoppers, columns), keenness[chosen >= 0], places)
        if not refused.any():
            return chosen
        scores[shoppers[refused], columns[refused]] = -np.inf
        again = np.unique(shoppers[refused])
        chosen[again], keenness[again] = ask(again)


def count_picks(pools: Indices, length: int) -> Indices:
    return np.bincount(pools.ravel(), minlength=length)


def _over_cap(pools: Indices, keenness: Floats, places: Floats) -> Mask:
    refused = np.zeros(len(keenness), bool)
    for pool in pools:
        is_full = count_picks(pool[~refused], len(places))[pool] > places[pool]
        queue = np.flatnonzero(is_full & ~refused)
        queue = queue[np.lexsort((-keenness[queue], pool[queue]))]
        ahead = np.arange(len(queue)) - np.searchsorted(pool[queue], pool[queue])
        refused[queue[ahead >= places[pool[queue]]]] = True
    return refused
