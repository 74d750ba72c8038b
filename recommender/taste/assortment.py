"""What the taste model needs to know of the catalogue."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from catalog.attributes import ATTRIBUTES
from core.arrays import Floats, Indices, Mask
from recommender.taste.bayes import Columns
from recommender.taste.words import Wording

WOMENSWEAR, MENSWEAR, BOTH = range(3)

_PRICE_STEP = 1.65  # each price band is this many times the one below


@dataclass(frozen=True, eq=False)
class Assortment:
    matrix: sparse.csr_array  # (garments, values); an attribute's values share one unit
    columns: Columns
    products: Indices
    on_sale: Mask
    in_department: Mask  # (departments, garments)
    prices: Floats  # NaN where there is none
    wording: Wording

    def __len__(self) -> int:
        return len(self.products)

    @cached_property
    def offered(self) -> Mask:
        """(departments, garments): on sale there."""
        return self.in_department & self.on_sale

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

    @cached_property
    def price_bands(self) -> sparse.csr_array:
        """(garments, bands): a price is shared between its two nearest bands, a blank has none."""
        priced = np.flatnonzero(self.prices > 0).astype(np.int32)
        steps = np.log(self.prices[priced]) / np.log(_PRICE_STEP)
        lower, upper_share = np.floor(steps), steps % 1
        bands, columns = np.unique([lower, lower + 1], return_inverse=True)
        shares = np.concatenate([1 - upper_share, upper_share], dtype=np.float32)
        cells = np.tile(priced, 2), columns.ravel().astype(np.int32)
        return sparse.csr_array((shares, cells), shape=(len(self), len(bands)))

    @cached_property
    def product_count(self) -> int:
        return int(self.products.max(initial=-1)) + 1

    @cached_property
    def colours(self) -> sparse.csr_array:
        """(products, garments): true for each of a product's garments."""
        cells = self.products, np.arange(len(self))
        return sparse.csr_array((np.ones(len(self), bool), cells), (self.product_count, len(self)))

    def lead_values(self, attribute: str, rows: Indices) -> Indices:
        """One of each garment's values, as its column plus one, or 0 for a blank."""
        held = self.matrix[rows].tocoo()
        theirs = self.columns.attribute_of[held.col] == ATTRIBUTES.index(attribute)
        leads = np.zeros(len(rows), int)
        leads[held.row[theirs]] = held.col[theirs] + 1
        return leads
