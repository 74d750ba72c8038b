"""Everything that the classifier knows about a set of garments."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from catalog.labels.learning.appearance import Appearance
from catalog.labels.learning.words import Words
from core.arrays import Floats, Indices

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
        appearance: Appearance,
        words: Words,
        values: sparse.csr_array,
        value_names: Sequence[tuple[str, str]],
        products: Indices,
    ) -> None:
        self.appearance, self.words, self.products = appearance, words, products
        self.values, self.value_names = values, value_names
        self._stress = np.where(appearance.known, 1, WITHOUT_PHOTO).astype(np.float32)[:, None]

    def __len__(self) -> int:
        return len(self.products)

    def likeness(self, rows: Indices, others: Indices) -> Floats:
        """The kernel of rows x others. It is centred: the average garment is like nothing."""
        if not len(others):
            return np.zeros((len(rows), 0))
        facts, other_facts, usual = self._facts[rows], self._facts[others], self._usual_facts
        by_facts = (facts @ other_facts.T).toarray() + usual @ usual
        by_facts -= (facts @ usual)[:, None] + other_facts @ usual
        by_facts *= self._stress[rows] * self._stress[others].T
        by_look = self.appearance.take(rows).likeness(self.appearance.take(others))
        return (SAME_LOOK * by_look + by_facts).astype(np.float64)

    def weigh(self, rows: Indices, weights: Floats) -> Floats:
        """Every garment's likeness to these rows, times `weights`, without the whole kernel."""
        if not len(rows):
            return np.zeros((len(self), weights.shape[1]), np.float32)
        stressed = weights * self._stress[rows]
        by_fact = self._facts[rows].T @ stressed - np.outer(self._usual_facts, stressed.sum(axis=0))
        by_facts = (self._facts @ by_fact - self._usual_facts @ by_fact) * self._stress
        return by_facts + self.weigh_appearance(self.appearance, rows, weights)

    def weigh_appearance(self, appearance: Appearance, rows: Indices, weights: Floats) -> Floats:
        """`weigh` for photos that come with no words."""
        if not appearance.known.any():
            return np.zeros((len(appearance.known), weights.shape[1]), np.float32)
        return np.float32(SAME_LOOK) * appearance.weigh(self.appearance.take(rows), weights)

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
