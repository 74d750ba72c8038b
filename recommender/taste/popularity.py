"""What may be said of other people's orders: only what so many did that it gives nobody away."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from core.arrays import Indices, Mask
from recommender.taste.assortment import Assortment
from recommender.taste.history import History
from recommender.taste.together import Together, pieces_by_product

FEWEST_PEOPLE = 5
LIKED_TOGETHER, BOUGHT_TOGETHER = 1, 2

_FAST_DAYS, _BEST_DAYS = 14, 365
_FAST_SHARE, _BEST_SHARE = 0.1, 0.05  # of the garments on sale
_OFTEN = 0.05  # of the people who have the first product
_ROWS_A_BLOCK = 1000


@dataclass(frozen=True, eq=False)
class Popularity:
    pairs: sparse.csr_array  # as `Together.lifts`: LIKED_TOGETHER or BOUGHT_TOGETHER
    best_selling: Mask  # for each garment
    selling_fast: Mask
    fast_sizes: dict[int, list[str]]  # by row
    widely_liked: Mask  # for each value

    @classmethod
    def empty(cls, garments: int, values: int) -> "Popularity":
        none = np.zeros(garments, bool)
        return cls(sparse.csr_array((1, 1), dtype=np.int8), none, none, {}, np.zeros(values, bool))


def find_popularity(
    history: History, assortment: Assortment, together: Together, today: float
) -> Popularity:
    recent = history.where(history.bought_on > today - _FAST_DAYS)
    # Orders with no date are stamped with the time of their import, which says nothing of speed.
    is_dated = history.bought.any() and np.ptp(history.bought_on[history.bought]) > 0.5
    fast = _leaders(recent.garments, assortment, _FAST_SHARE) & is_dated
    best = _leaders(
        history.garments[history.bought_on > today - _BEST_DAYS], assortment, _BEST_SHARE
    )

    fast_sizes: dict[int, list[str]] = {}
    sized = recent.where(fast[recent.garments] & (recent.sizes != ""))
    for (row, size), buyers in Counter(
        zip(sized.garments.tolist(), sized.sizes, strict=True)
    ).items():
        if buyers >= FEWEST_PEOPLE:
            fast_sizes.setdefault(row, []).append(size)

    liked, bought = (
        _frequent_pairs(pieces_by_product(history.where(kind), assortment), together)
        for kind in (history.liked, history.bought)
    )
    pairs = (LIKED_TOGETHER * liked).maximum(BOUGHT_TOGETHER * bought).astype(np.int8)
    likes = history.count_groups(history.liked, np.arange(len(assortment)), len(assortment))
    fans = np.bincount((likes @ assortment.presence).indices, minlength=len(assortment.columns))
    return Popularity(pairs, best, fast, fast_sizes, fans >= FEWEST_PEOPLE)


def _leaders(purchases: Indices, assortment: Assortment, share: float) -> Mask:
    """The best-selling `share` of the garments on sale, if enough people bought them."""
    buyers = np.bincount(purchases, minlength=len(assortment))
    on_sale = np.sort(buyers[assortment.on_sale])
    matched_by = len(on_sale) - np.searchsorted(on_sale, buyers)
    return (buyers >= FEWEST_PEOPLE) & (matched_by <= max(share * len(on_sale), 1))


def _frequent_pairs(pieces: sparse.csr_array, together: Together) -> sparse.csr_array:
    """True for the neighbours that enough of a product's people have too."""
    pieces.resize(pieces.shape[0], together.lifts.shape[1])
    people, blocks = pieces.T.tocsr(), []
    least = np.maximum(_OFTEN * people.sum(axis=1), FEWEST_PEOPLE)
    for start in range(0, people.shape[0], _ROWS_A_BLOCK):
        rows = slice(start, start + _ROWS_A_BLOCK)
        counts = (people[rows] @ pieces).multiply(together.lifts[rows].sign())
        blocks.append((counts * (1 / least[rows, None])).tocsr() > 0.9999)
    return sparse.vstack(blocks, format="csr")
