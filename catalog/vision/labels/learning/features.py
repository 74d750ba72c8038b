"""Everything that the classifier knows about a set of garments."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from catalog.vision.labels.learning.looks import Floats, Looks
from catalog.vision.labels.learning.words import Words

Rows = NDArray[np.intp]

# What each adds to the likeness of two garments that share it.
SAME_LOOK = 1.3
SAME_WORDS = 0.35
SAME_BRAND = 0.1
SAME_VALUE = 0.03
SAME_PRODUCT = 0.2
# A garment with no photo is judged by its words and attributes, which then count for more.
WITHOUT_PHOTO = 1.8


class Features:
    """A row for each garment. `values` is garments x attribute values, named by `value_names`."""

    def __init__(
        self,
        *,
        looks: Looks,
        words: Words,
        values: sparse.csr_array,
        value_names: Sequence[tuple[str, str]],
        products: Rows,
    ) -> None:
        self.looks, self.words, self.products = looks, words, products
        self.values, self.value_names = values, value_names
        self._stress = np.where(looks.known, 1, WITHOUT_PHOTO).astype(np.float32)[:, None]

    def __len__(self) -> int:
        return len(self.products)

    def likeness(self, rows: Rows, others: Rows) -> NDArray[np.float64]:
        """The kernel of rows x others. It is centred: the average garment is like nothing."""
        if not len(others):
            return np.zeros((len(rows), 0))
        facts, other_facts, usual = self._facts[rows], self._facts[others], self._usual_facts
        by_facts = (facts @ other_facts.T).toarray() + usual @ usual
        by_facts -= (facts @ usual)[:, None] + other_facts @ usual
        by_facts *= self._stress[rows] * self._stress[others].T
        by_look = self.looks.take(rows).likeness(self.looks.take(others))
        return (SAME_LOOK * by_look + by_facts).astype(np.float64)

    def weigh(self, rows: Rows, weights: Floats) -> Floats:
        """Every garment's likeness to these rows, times `weights`, without the whole kernel."""
        if not len(rows):
            return np.zeros((len(self), weights.shape[1]), np.float32)
        stressed = weights * self._stress[rows]
        by_fact = self._facts[rows].T @ stressed - np.outer(self._usual_facts, stressed.sum(axis=0))
        by_facts = (self._facts @ by_fact - self._usual_facts @ by_fact) * self._stress
        return by_facts + self.weigh_looks(self.looks, rows, weights)

    def weigh_looks(self, looks: Looks, rows: Rows, weights: Floats) -> Floats:
        """`weigh` for photos that come with no words."""
        if not looks.known.any():
            return np.zeros((len(looks.known), weights.shape[1]), np.float32)
        return np.float32(SAME_LOOK) * looks.weigh(self.looks.take(rows), weights)

    @cached_property
    def _facts(self) -> sparse.csr_array:
        """Words, attributes and product, scaled so that a dot product is their likeness."""
        shares = [SAME_BRAND if name == "brand" else SAME_VALUE for name, _ in self.value_names]
        of_product = sparse.csr_array(
            (np.full(len(self), SAME_PRODUCT**0.5), (np.arange(len(self)), self.products))
        )
        by_words = self.words.weighted() * SAME_WORDS**0.5
        blocks = [by_words, self.values.sqrt() * np.sqrt(shares), of_product]
        return sparse.hstack(blocks, format="csr", dtype=np.float32)

    @cached_property
    def _usual_facts(self) -> Floats:
        return (self._facts.sum(axis=0) / len(self)).astype(np.float32)
