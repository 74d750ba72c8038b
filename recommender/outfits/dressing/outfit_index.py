"""Everything that the search knows about the garments it chooses from."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Indices, Mask
from recommender.outfits.dressing.rules import discord, forbidden
from recommender.outfits.dressing.traits import Traits
from recommender.outfits.matching.codes import Hashing, Packed


@dataclass(frozen=True, eq=False)
class OutfitIndex:
    """Each array has one row for each garment."""

    hashing: Hashing
    traits: Traits
    vectors: Floats
    codes: Packed
    cents: Indices  # 0 where there is no price
    products: Indices

    def __len__(self) -> int:
        return len(self.products)

    def compatibility(self, rows: Indices, others: Indices) -> Floats:
        """(rows, others). About 0 for two garments taken at random, and 1 at the most."""
        return self.vectors[rows] @ self.vectors[others].T

    def harmony(self, rows: Indices, others: Indices) -> Floats:
        """Compatibility, less the penalties for clashing prints and colours."""
        frowns = discord(self.traits[rows[:, None]], self.traits[others])
        return self.compatibility(rows, others) - frowns

    def conflicts(self, rows: Indices, others: Indices) -> Mask:
        """(rows, others): pairs that break a rule, want one slot, or are one product."""
        one, other = self.traits[rows[:, None]], self.traits[others]
        alike = self.products[rows[:, None]] == self.products[others]
        return forbidden(one, other) | alike | (one.slots == other.slots)

    def score(self, rows: Indices) -> float:
        """The mean compatibility of an outfit's pairs."""
        return _mean_of_pairs(self.compatibility(rows, rows))

    def score_by_codes(self, rows: Indices) -> float:
        codes = self.codes[rows]
        return _mean_of_pairs(np.array([self.hashing.agreement(codes, c[None]) for c in codes]))

    def __add__(self, more: "OutfitIndex") -> "OutfitIndex":
        traits = zip(vars(self.traits).values(), vars(more.traits).values(), strict=True)
        return OutfitIndex(
            self.hashing,
            Traits(*map(np.concatenate, traits)),
            np.concatenate([self.vectors, more.vectors]),
            np.concatenate([self.codes, more.codes]),
            np.concatenate([self.cents, more.cents]),
            np.concatenate([self.products, more.products]),
        )


def _mean_of_pairs(square: Floats) -> float:
    pairs = square[np.triu_indices(len(square), 1)]
    return float(pairs.mean()) if len(pairs) else 0.0
