"""Choose garments: the best with variety, or those whose verdicts would teach the most."""

from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from core.arrays import Floats, Indices
from recommender.taste.assortment import Assortment

RUN = 6  # an email, or a screenful
_STYLES_A_RUN = 3
# In log-odds. A repeated look waits until there is nothing else; a strong taste outweighs a style.
_LOOK_SETBACK = 100
_STYLE_SETBACK = 0.6


class Groups:
    """Garments that share a label, such as the colours of one product."""

    def __init__(self, labels: Indices) -> None:
        _, self.group_of, self._sizes = np.unique(labels, return_inverse=True, return_counts=True)
        self._members = np.argsort(self.group_of, kind="stable")
        self._ends = np.cumsum(self._sizes)

    def of(self, picks: Indices) -> Indices:
        """The group of each of (shoppers, picks)."""
        return self.group_of[picks]

    def set_back(self, scores: Floats, shoppers: Indices, picks: Indices, amount: float) -> None:
        """Lower each shopper's scores for every garment in the group of their pick."""
        groups = self.group_of[picks]
        sizes = self._sizes[groups]
        positions = np.arange(sizes.sum()) + np.repeat(self._ends[groups] - sizes.cumsum(), sizes)
        cells = np.repeat(shoppers * scores.shape[1], sizes) + self._members[positions]
        scores.reshape(-1)[cells] -= amount


class Variety(NamedTuple):
    products: Groups
    looks: Groups  # one style in one colour
    styles: Groups

    @classmethod
    def among(cls, assortment: Assortment, rows: Indices) -> "Variety":
        """Garments whose style or colour is unknown are not taken to look alike."""
        items, styles, colours = (
            assortment.lead_values(attribute, rows) for attribute in ("item", "style", "colour")
        )
        styles = np.where(styles > 0, styles, items)
        looks = styles * (len(assortment.columns) + 1) + colours
        alone = -1 - np.arange(len(rows))
        return cls(
            products=Groups(assortment.products[rows]),
            looks=Groups(np.where((styles > 0) & (colours > 0), looks, alone)),
            styles=Groups(np.where(styles > 0, styles, alone)),
        )

    def of_products_only(self) -> "Variety":
        return Variety(self.products, self.products, self.products)


def choose_varied(scores: Floats, variety: Variety, count: int) -> Indices:
    """(shoppers, count) columns of `scores`, best first, ending in -1s if garments run out.

    A score of minus infinity is never chosen. No product comes twice, and each run of six avoids
    repeating a look or holding more than three of a style. `scores` is overwritten.
    """
    picks = np.full((len(scores), count), -1)
    if not scores.size:
        return picks
    for start in range(0, count, RUN):
        run, is_last = picks[:, start : start + RUN], start + RUN >= count
        _choose_run(scores if is_last else scores.copy(), variety, run)
        if is_last or (run < 0).all():
            break
        shoppers, places = np.nonzero(run >= 0)
        variety.products.set_back(scores, shoppers, run[shoppers, places], np.inf)
    return picks


def _choose_run(scores: Floats, variety: Variety, run: Indices) -> None:
    everyone = np.arange(len(scores))
    for place in range(run.shape[1]):
        best = scores.argmax(axis=1)
        run[:, place] = np.where(scores[everyone, best] > -np.inf, best, -1)
        if place + 1 == run.shape[1]:
            return
        variety.products.set_back(scores, everyone, best, np.inf)
        variety.looks.set_back(scores, everyone, best, _LOOK_SETBACK)
        styles = variety.styles.of(run[:, : place + 1])
        full = (styles == styles[:, -1:]).sum(axis=1) == _STYLES_A_RUN
        variety.styles.set_back(scores, everyone[full], best[full], _STYLE_SETBACK)


def choose_covering(
    garments: sparse.csr_array, products: Indices, appeal: Floats, count: int
) -> list[int]:
    """Rows that between them show as many values as possible, the commoner values first.

    Each showing halves a value's worth, and `appeal` scales a garment's. A product comes a second
    time only when every product has come once.
    """
    worth = np.log1p(garments.sum(axis=0))
    setbacks = np.zeros(garments.shape[0])
    chosen = []
    for _ in range(min(count, garments.shape[0])):
        best = int((np.log((garments @ worth + 1e-6) * appeal) - setbacks).argmax())
        chosen.append(best)
        worth[garments.indices[garments.indptr[best] : garments.indptr[best + 1]]] /= 2
        setbacks[products == products[best]] += _LOOK_SETBACK
        setbacks[best] = np.inf
    return chosen


def teaching_worth(
    garments: sparse.csr_array, scores: Floats, seen: Floats, importance: Floats
) -> Floats:
    """How much a verdict on each garment should improve a shopper's ranking of all of them.

    One more sighting shrinks the doubt about a value by about 1 / (seen + 1). That matters as far
    as the value is common and its attribute is weighted, and only if the verdict is in doubt.
    """
    chance = special.expit(scores)
    return chance * (1 - chance) * (garments @ (importance / (seen + 1)))
