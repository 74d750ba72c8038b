"""What is known of every garment before a shopper asks. Stock and prices have no part in it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats, Indices
from recommender.outfits.dressing.rules import Rules
from recommender.outfits.dressing.traits import Traits
from recommender.outfits.matching.codes import Hashing, Packed
from recommender.outfits.matching.stacked_rows import StackedRows


@dataclass(frozen=True, eq=False)
class OutfitIndex:
    """Each array has one row for each garment."""

    hashing: Hashing
    rules: Rules
    vectors: StackedRows
    codes: Packed

    @classmethod
    def of(cls, hashing: Hashing, traits: Traits, vectors: Floats, codes: Packed) -> Self:
        return cls(hashing, Rules.of(traits), StackedRows(vectors), codes)

    def __len__(self) -> int:
        return len(self.traits)

    @property
    def traits(self) -> Traits:
        return self.rules.traits

    def compatibility(self, rows: Indices, others: Indices) -> Floats:
        """(rows, others). About 0 for two garments taken at random, and 1 at the most."""
        return self.vectors[rows] @ self.vectors[others].T

    def score(self, rows: Indices) -> float:
        """The mean compatibility of an outfit's pairs."""
        return _mean_of_pairs(self.compatibility(rows, rows))

    def score_by_codes(self, rows: Indices) -> float:
        codes = self.codes[rows]
        return _mean_of_pairs(np.array([self.hashing.agreement(codes, c[None]) for c in codes]))

    def __add__(self, more: "OutfitIndex") -> "OutfitIndex":
        return OutfitIndex(
            self.hashing,
            self.rules + more.rules,
            self.vectors + more.vectors,
            np.concatenate([self.codes, more.codes]),
        )


def _mean_of_pairs(square: Floats) -> float:
    pairs = square[np.triu_indices(len(square), 1)]
    return float(pairs.mean()) if len(pairs) else 0.0
