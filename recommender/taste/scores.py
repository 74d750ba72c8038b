"""Add up the terms of a score: by name for chosen pairs, or in one sum for every pair."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from catalog.attributes import ATTRIBUTES
from core.arrays import Floats, Indices
from recommender.taste.assortment import MENSWEAR, WOMENSWEAR
from recommender.taste.bayes import entries, summed_rows, terms_of_pairs
from recommender.taste.model import TasteModel, Tastes

# The tables and scores of this many shoppers stay in the processor's cache.
_BLOCK = 24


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
    lifts = entries(model.together.lifts, pieces.col, model.together.product_of[rows[pieces.row]])
    terms["together"] = np.bincount(pieces.row, pieces.data * lifts, len(rows))
    for name, term in model.garment_terms.items():
        terms[name] = term[rows] * (
            1 - model.sales_shares[name] * (1 - tastes.sales_weight[shoppers])
        )
    return terms


class Scorer:
    """Some garments, laid out so that the sum of `named_terms` is two sparse products.

    The colours of a product mostly share everything else: a design. The first product scores each
    design, and the second adds each garment's colour and sales to the score of its design.
    """

    def __init__(self, model: TasteModel, rows: Indices) -> None:
        assortment, wording = model.assortment, model.assortment.wording
        self._lifts = model.together.lifts
        self._is_colour = assortment.columns.attribute_of == ATTRIBUTES.index("colour")
        values = assortment.matrix[rows]
        self._designs, design_of = _distinct_rows(
            values[:, ~self._is_colour],
            assortment.price_bands[rows],
            wording.matrix[wording.row_of[rows]],
            _one_hot(model.together.product_of[rows], self._lifts.shape[1]),
        )
        own = values[:, self._is_colour], sparse.csr_array(model.from_sales[rows, None])
        self._garments = sparse.hstack([*own, _one_hot(design_of, self._designs.shape[0])], "csr")
        self._for_everyone = (sum(model.garment_terms.values()) - model.from_sales)[rows]

    def score(self, tastes: Tastes) -> Floats:
        """(shoppers, garments), less each shopper's `base`."""
        scores = np.empty((len(tastes.base), len(self._for_everyone)), np.float32)
        own = np.vstack([tastes.log_odds[:, self._is_colour].T, tastes.sales_weight])
        for block, table in self._tables(tastes):
            of_garments = self._garments @ np.vstack([own[:, block], self._designs @ table])
            np.add(of_garments.T, self._for_everyone, out=scores[block])
        return scores

    def _tables(self, tastes: Tastes) -> Iterator[tuple[slice, Floats]]:
        """For a few shoppers at a time: (the columns of a design, shoppers) of log-odds."""
        dense = np.hstack([tastes.log_odds[:, ~self._is_colour], tastes.prices]).T
        together = summed_rows(tastes.pieces, self._lifts)
        scattered = (tastes.words, len(dense)), (together, len(dense) + tastes.words.shape[1])
        for start in range(0, len(tastes.base), _BLOCK):
            end = min(start + _BLOCK, len(tastes.base))
            table = np.zeros((self._designs.shape[1], end - start), np.float32)
            table[: len(dense)] = dense[:, start:end]
            for matrix, first in scattered:
                _add_as_columns(matrix, start, table[first:])
            yield slice(start, end), table


class DepartmentScorer:
    """A `Scorer` that spends no time on garments outside each shopper's departments."""

    def __init__(self, model: TasteModel, rows: Indices) -> None:
        """`self.rows` puts womenswear first and menswear last, so that each is one stretch."""
        womens, mens = model.assortment.in_department[[WOMENSWEAR, MENSWEAR]][:, rows]
        self.rows = rows[np.argsort(mens.astype(int) - womens, kind="stable")]
        spans = slice(womens.sum()), slice(len(rows) - mens.sum(), None), slice(None)
        self._parts = [(span, Scorer(model, self.rows[span])) for span in spans]

    def score(self, tastes: Tastes, departments: Indices) -> Floats:
        """(shoppers, `rows`), with minus infinity outside their departments."""
        scores = np.full((len(departments), len(self.rows)), -np.inf, np.float32)
        for department, (span, scorer) in enumerate(self._parts):
            if len(theirs := np.flatnonzero(departments == department)):
                scores[theirs, span] = scorer.score(tastes.take(theirs))
        return scores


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
