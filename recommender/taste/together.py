"""Which products the same people buy and like."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from core.arrays import Floats, Indices
from recommender.taste.assortment import Assortment
from recommender.taste.history import History

_NEIGHBOURS = 100
_SIMILAR_PRODUCTS = 10
_PSEUDO_BUYERS = 0.7  # of each product, who go on to the products worded most like it
_SECOND_STEP = 0.6  # the share of a product's chances that reach its neighbours' neighbours
_FAINTEST_CHANCE = 1e-4
_USUAL_SHARE = 0.6
_LARGE_SHARE = 0.04
_LATEST_PIECES = 50  # of one shopper: a wholesale buyer would link everything to everything
_MOST_WORD_PAIRS = 15_000_000
_ROWS_A_BLOCK = 1000


@dataclass(frozen=True, eq=False)
class Together:
    """Products have their numbers as at the refit. The last number is for any newer product."""

    lifts: sparse.csr_array  # (products, products): log lift of the second, given the first
    product_of: Indices  # for each garment

    @classmethod
    def empty(cls, garments: int) -> "Together":
        return cls(sparse.csr_array((1, 1), dtype=np.float32), np.zeros(garments, int))

    @cached_property
    def column_of(self) -> Indices:
        """For each garment, its column of `lifts`: the last, if nothing leads to its product."""
        width = self.lifts.shape[1]
        is_reached = np.bincount(self.lifts.indices, minlength=width) > 0
        return np.where(is_reached[self.product_of], self.product_of, width - 1)


def learn_together(
    history: History, assortment: Assortment, similar_products: sparse.csr_array
) -> Together:
    """The chance of going from one product to another, in one step or two, against its usual one.

    Most pairs of products have no buyer in common, so one step alone would say little.
    """
    pieces = pieces_by_product(history.where(history.liked), assortment)
    # Each shopper has one unit to give for each of their pieces, however many they have.
    shared = pieces.T.tocsr() * (1 / np.maximum(pieces.sum(axis=1) - 1, 1))

    pairs = _strongest(_products_in_blocks(shared.tocsr(), pieces), _NEIGHBOURS)
    # A product that nobody has chosen yet is left to its words, like one newer than the refit.
    pseudo_pairs = _PSEUDO_BUYERS * similar_products * pieces.sum(axis=0).clip(max=1)
    step = _to_shares(pairs + pseudo_pairs)
    onwards = _SECOND_STEP * step + (1 - _SECOND_STEP) * sparse.eye_array(step.shape[0], dtype="f")
    scale = (1 / _by_chance(pieces)).astype(np.float32)
    lifts = _strongest(_products_in_blocks(step, (onwards * scale).tocsr()), _NEIGHBOURS).log1p()
    return Together(_with_newer_product(lifts), assortment.products)


def _with_newer_product(lifts: sparse.csr_array) -> sparse.csr_array:
    """It gets each row's mean. No lift is below zero, so a zero would put it behind all others."""
    means = lifts.sum(axis=1) / max(len(np.unique(lifts.indices)), 1)
    wider = sparse.hstack([lifts, sparse.csr_array(means[:, None], dtype="f")], "csr")
    wider.resize(wider.shape[1], wider.shape[1])
    return wider


def _by_chance(pieces: sparse.csr_array) -> Floats:
    """For each product, the chance of reaching it that would say little.

    It grows faster for a product that is in a large share of all pairs, which goes with anything.
    """
    partners = pieces.T @ (pieces.sum(axis=1) > 1) + 0.1
    usual = partners / partners.sum()
    large = max(_LARGE_SHARE, 4 * usual.mean())
    return _USUAL_SHARE * usual * (1 + usual / large) + _FAINTEST_CHANCE


def pieces_by_product(history: History, assortment: Assortment) -> sparse.csr_array:
    """(shoppers, products): 1 for the products of each shopper's latest verdicts."""
    order = np.lexsort((-history.days, history.shoppers))
    places = np.empty(len(order), int)
    places[order] = np.arange(len(order)) - np.searchsorted(history.shoppers, history.shoppers)
    return history.count_products(places < _LATEST_PIECES, assortment).sign()


def find_similar_products(assortment: Assortment) -> sparse.csr_array:
    """(products, products): shares among those whose rarer words are most like each one's."""
    wording, leads = assortment.wording, np.unique(assortment.products, return_index=True)[1]
    words = wording.matrix[wording.row_of[leads]]
    uses = np.bincount(words.indices, minlength=words.shape[1])
    rarity = np.log((len(leads) + 1) / (uses + 1)) * (uses * len(leads) <= _MOST_WORD_PAIRS)
    words = _to_shares((words * rarity.astype(np.float32)).power(2).tocsr()).sqrt()
    words.eliminate_zeros()
    cosines = _strongest(_products_in_blocks(words, words.T.tocsr()), _SIMILAR_PRODUCTS)
    return _to_shares(cosines.power(2))


def _to_shares(matrix: sparse.csr_array) -> sparse.csr_array:
    return (matrix * (1 / np.maximum(matrix.sum(axis=1), 1e-9))[:, None]).tocsr()


def _products_in_blocks(
    left: sparse.csr_array, right: sparse.csr_array
) -> Iterator[tuple[Indices, Floats]]:
    """Each row of `left @ right` as columns and values, without ever holding all of them."""
    for first in range(0, left.shape[0], _ROWS_A_BLOCK):
        block = left[first : first + _ROWS_A_BLOCK] @ right
        for start, end in pairwise(block.indptr.tolist()):
            yield block.indices[start:end], block.data[start:end]


def _strongest(rows: Iterator[tuple[Indices, Floats]], count: int) -> sparse.csr_array:
    """A square matrix of each row's greatest values, leaving out the diagonal."""
    columns: list[Indices] = [np.empty(0, np.int32)]
    values: list[Floats] = [np.empty(0, np.float32)]
    for row, (held, strengths) in enumerate(rows):
        kept = np.flatnonzero(held != row)
        if len(kept) > count:
            kept = kept[np.argpartition(strengths[kept], -count)[-count:]]
        columns.append(held[kept])
        values.append(strengths[kept])
    starts = np.cumsum(list(map(len, columns)), dtype=np.int32)
    parts = np.concatenate(values, dtype="f"), np.concatenate(columns, dtype=np.int32), starts
    return sparse.csr_array(parts, shape=(len(starts) - 1,) * 2).sorted_indices()
