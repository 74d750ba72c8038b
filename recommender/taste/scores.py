"""Add up the terms of a score: by name for chosen pairs, or in one sum for every pair."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from catalog.attributes import ATTRIBUTES
from core.arrays import Floats, Indices, Mask
from recommender.taste.assortment import MENSWEAR, WOMENSWEAR, Assortment
from recommender.taste.bayes import entries, summed_rows, terms_of_pairs
from recommender.taste.model import TasteModel, Tastes

# The tables and scores of this many shoppers stay in the processor's cache.
_BLOCK = 48


def named_terms(
    model: TasteModel, tastes: Tastes, shoppers: Indices, rows: Indices
) -> dict[str, Floats]:
    """What each term adds to the score of garment `rows[i]` for `shoppers[i]`, beyond `base`."""
    assortment, wording = model.assortment, model.assortment.wording
    values = terms_of_pairs(tastes.log_odds, shoppers, assortment.matrix[rows])
    words = wording.matrix[wording.row_of[rows]].tocoo()
    shared = words.data * entries(tastes.words, shoppers[words.row], words.col)
    terms = dict(zip(ATTRIBUTES, (values @ assortment.columns.members).T, strict=True))
    terms["words"] = np.bincount(words.row, shared, len(rows))
    terms["price"] = terms_of_pairs(tastes.prices, shoppers, assortment.price_bands[rows]).sum(1)
    pieces = tastes.pieces[shoppers].tocoo()
    lifts = entries(model.together.lifts, pieces.col, model.together.column_of[rows[pieces.row]])
    terms["together"] = np.bincount(pieces.row, pieces.data * lifts, len(rows))
    for name, term in model.garment_terms.items():
        terms[name] = term[rows] * (
            1 - model.sales_shares[name] * (1 - tastes.sales_weight[shoppers])
        )
    return terms


class _Tables:
    """Shoppers' log-odds as dense tables, which are made for a few shoppers at a time."""

    def __init__(self, model: TasteModel, tastes: Tastes) -> None:
        is_colour = _is_colour(model.assortment)
        ones = np.ones_like(tastes.sales_weight)
        self._of_garments = np.vstack([tastes.log_odds.T[is_colour], tastes.sales_weight, ones])
        self._dense = np.vstack([tastes.log_odds.T[~is_colour], tastes.prices.T])
        self._words = tastes.words
        self._together = summed_rows(tastes.pieces, model.together.lifts)

    def for_designs(self, shoppers: slice) -> Floats:
        """(values, price bands, words and products; shoppers)"""
        dense = self._dense[:, shoppers]
        words_end = len(dense) + self._words.shape[1]
        table = np.zeros((words_end + self._together.shape[1], dense.shape[1]), np.float32)
        table[: len(dense)] = dense
        _add_as_columns(self._words, shoppers.start, table[len(dense) :])
        _add_as_columns(self._together, shoppers.start, table[words_end:])
        return table

    def for_garments(self, shoppers: slice) -> Floats:
        """(colours, the weight of sales and a 1; shoppers)"""
        return self._of_garments[:, shoppers]


class Scorer:
    """Some garments, laid out so that the sum of `named_terms` is two sparse products.

    The colours of a product mostly share everything else: a design. The first product scores each
    design, and the second adds each garment's colour and sales to the score of its design.
    """

    def __init__(self, model: TasteModel, rows: Indices) -> None:
        assortment, wording = model.assortment, model.assortment.wording
        values, is_colour = assortment.matrix[rows], _is_colour(assortment)
        self._model = model
        self._designs, design_of = _distinct_rows(
            values[:, ~is_colour],
            assortment.price_bands[rows],
            wording.matrix[wording.row_of[rows]],
            _one_hot(model.together.column_of[rows], model.together.lifts.shape[1]),
        )
        for_everyone = sum(model.garment_terms.values()) - model.from_sales
        own = sparse.csr_array(np.column_stack([model.from_sales, for_everyone])[rows])
        designs = _one_hot(design_of, self._designs.shape[0])
        self._garments = sparse.hstack([values[:, is_colour], own, designs], "csr")

    def score(self, tastes: Tastes) -> Floats:
        """(shoppers, garments), less each shopper's `base`."""
        scores = np.empty((len(tastes.base), self._garments.shape[0]), np.float32)
        for block, part in self.blocks(_Tables(self._model, tastes), 0, len(scores)):
            scores[block] = part
        return scores

    def blocks(self, tables: _Tables, first: int, end: int) -> Iterator[tuple[slice, Floats]]:
        """The shoppers from `first` to `end`, a few at a time, with their scores."""
        for start in range(first, end, _BLOCK):
            block = slice(start, min(start + _BLOCK, end))
            of_designs = self._designs @ tables.for_designs(block)
            yield block, (self._garments @ np.vstack([tables.for_garments(block), of_designs])).T


class DepartmentScorer:
    """A `Scorer` that spends no time on garments outside each shopper's departments."""

    def __init__(self, model: TasteModel, rows: Indices) -> None:
        """`self.rows` puts womenswear first and menswear last, so that each is one stretch."""
        womens, mens = model.assortment.in_department[[WOMENSWEAR, MENSWEAR]][:, rows]
        self.rows = rows[np.argsort(mens.astype(int) - womens, kind="stable")]
        spans = slice(womens.sum()), slice(len(rows) - mens.sum(), None), slice(None)
        self._model = model
        self._parts = [(span, Scorer(model, self.rows[span])) for span in spans]

    def score(self, tastes: Tastes, departments: Indices) -> Floats:
        """(shoppers, `rows`), with minus infinity outside their departments."""
        scores = np.full((len(departments), len(self.rows)), -np.inf, np.float32)
        order = np.argsort(departments, kind="stable")
        tables = _Tables(self._model, tastes.take(order))
        bounds = np.searchsorted(departments[order], np.arange(len(self._parts) + 1)).tolist()
        for (span, scorer), (first, end) in zip(self._parts, pairwise(bounds), strict=True):
            for block, part in scorer.blocks(tables, first, end):
                scores[order[block], span] = part
        return scores


def _is_colour(assortment: Assortment) -> Mask:
    return assortment.columns.attribute_of == ATTRIBUTES.index("colour")


def _add_as_columns(matrix: sparse.csr_array, first_row: int, table: Floats) -> None:
    """Add a row of `matrix` to each column of `table`. Slicing the matrix would take longer."""
    width = table.shape[1]
    starts = matrix.indptr[first_row : first_row + width + 1]
    held = slice(starts[0], starts[-1])
    cells = matrix.indices[held] * width + np.repeat(np.arange(width), np.diff(starts))
    np.add.at(table.reshape(-1), cells, matrix.data[held])


def _distinct_rows(*blocks: sparse.csr_array) -> tuple[sparse.csr_array, Indices]:
    """The distinct rows of the blocks side by side, and which of them each row is."""
    matrix = sparse.hstack(blocks, "csr")
    fingerprints = matrix @ np.random.default_rng(0).random(matrix.shape[1])
    _, firsts, distinct_of = np.unique(fingerprints, return_index=True, return_inverse=True)
    return matrix[firsts], distinct_of


def _one_hot(columns: Indices, width: int) -> sparse.csr_array:
    starts = np.arange(len(columns) + 1, dtype=np.int32)
    parts = np.ones(len(columns), np.float32), columns.astype(np.int32), starts
    return sparse.csr_array(parts, shape=(len(columns), width))
