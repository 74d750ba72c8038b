"""What is known of every garment before a shopper asks. Stock and prices have no part in it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Indices
from recommender.outfits.dressing.rules import Rules
from recommender.outfits.dressing.traits import Traits
from recommender.outfits.matching.codes import Hashing, Packed


@dataclass(frozen=True, eq=False)
class OutfitIndex:
    """Each array has one row for each garment."""

    hashing: Hashing
    traits: Traits
    vectors: Floats
    codes: Packed

    def __len__(self) -> int:
        return len(self.traits)

    @cached_property
    def rules(self) -> Rules:
        return Rules.of(self.traits)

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
            self.traits + more.traits,
            np.concatenate([self.vectors, more.vectors]),
            np.concatenate([self.codes, more.codes]),
        )


def _mean_of_pairs(square: Floats) -> float:
    pairs = square[np.triu_indices(len(square), 1)]
    return float(pairs.mean()) if len(pairs) else 0.0
