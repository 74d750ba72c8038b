"""What the taste model needs to know of the catalogue."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from core.arrays import Floats, Indices, Mask
from recommender.taste.bayes import Columns


@dataclass(frozen=True, eq=False)
class Assortment:
    matrix: sparse.csr_array  # (garments, values); an attribute's values share one unit
    columns: Columns
    products: Indices
    offered: Mask  # (departments, garments): on sale there

    @cached_property
    def mix(self) -> Floats:
        """(departments, values): each value's share of its attribute, never quite zero."""
        weights = self.offered + np.float32(0.05)
        return self.columns.shares(weights @ self.matrix + np.float32(1))

    @cached_property
    def breadth(self) -> Floats:
        """For each value, how many values its attribute has in effect: e to the mix's entropy."""
        shares = self.columns.shares(self.matrix.sum(axis=0) + np.float32(1))
        return np.exp(-self.columns.spread(self.columns.totals(shares * np.log(shares))))

    @cached_property
    def presence(self) -> sparse.csr_array:
        """The matrix with a whole 1 for each value held, for counts that people read."""
        return self.matrix.sign()
