"""Additively smoothed naive Bayes in log space, for many shoppers at once.

A value is one attribute with one name, such as the colour Green. Arrays have a column for each.
"""

import numpy as np
from scipy import sparse

from catalog.attributes import ATTRIBUTES
from core.arrays import Floats, Indices

_TINY = 1e-20


class Columns:
    """Which attribute each column belongs to, and sums within attributes."""

    def __init__(self, attribute_of: Indices) -> None:
        self.attribute_of = attribute_of
        self.members = np.eye(len(ATTRIBUTES), dtype=np.float32)[attribute_of]

    def __len__(self) -> int:
        return len(self.attribute_of)

    def totals(self, counts: Floats) -> Floats:
        """(..., values) -> (..., attributes)"""
        return counts @ self.members

    def spread(self, by_attribute: Floats) -> Floats:
        """(..., attributes) -> (..., values)"""
        return by_attribute @ self.members.T

    def shares(self, counts: Floats) -> Floats:
        """Counts rescaled to sum to one within each attribute."""
        return counts * self.spread(1 / np.maximum(self.totals(counts), _TINY))


def value_log_odds(liked: Floats, unliked: Floats, columns: Columns) -> Floats:
    """log P(value | liked) - log P(value | not liked), from counts with pseudo-counts added.

    Each probability is a share of its own attribute's total, so a garment whose attribute is
    blank is in neither the numerator nor the denominator.
    """
    like_totals, unlike_totals = columns.totals(liked) + _TINY, columns.totals(unliked) + _TINY
    return np.log(liked / unliked) + columns.spread(np.log(unlike_totals / like_totals))


def class_log_odds(likes: Floats, unlikes: Floats) -> Floats:
    """log P(liked) - log P(not liked). An empty class counts as half a verdict, to stay finite."""
    return np.log(np.maximum(likes, 0.5) / np.maximum(unlikes, 0.5))


def terms_of_pairs(
    log_odds: Floats, shoppers: Indices, garments: sparse.csr_array
) -> sparse.csr_array:
    """What each value adds to the score of `garments[i]` for `shoppers[i]`: (pairs, values)."""
    owners = np.repeat(shoppers, np.diff(garments.indptr))
    terms = garments.data * log_odds[owners, garments.indices]
    return sparse.csr_array((terms, garments.indices, garments.indptr), garments.shape)


def entries(matrix: sparse.csr_array, rows: Indices, columns: Indices) -> Floats:
    """`matrix[rows[i], columns[i]]` for each i."""
    if not len(rows):
        return np.zeros(0, matrix.dtype)
    matrix.sort_indices()  # so that SciPy finds each by bisection
    return matrix[rows, columns]


def summed_rows(weights: sparse.csr_array, matrix: sparse.csr_array) -> sparse.csr_array:
    """`weights @ matrix`, many times faster because a column's entries are left to add up later."""
    rows = matrix[weights.indices]
    rows.data *= np.repeat(weights.data, np.diff(rows.indptr))
    parts = rows.data, rows.indices, rows.indptr[weights.indptr]
    return sparse.csr_array(parts, shape=(weights.shape[0], matrix.shape[1]))
