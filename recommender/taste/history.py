"""A group of shoppers and their verdicts, as arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from core.arrays import Floats, Indices, Mask

LIKED, PASSED, DISLIKED = 1, 0, -1


@dataclass(frozen=True)
class Profiles:
    """An entry for each shopper."""

    cohorts: Indices
    departments: Indices
    photo_values: sparse.csr_array  # (shoppers, values): summed over their own liked photos
    photo_counts: Indices

    def __len__(self) -> int:
        return len(self.cohorts)

    def take(self, positions: Indices) -> "Profiles":
        return Profiles(
            self.cohorts[positions],
            self.departments[positions],
            self.photo_values[positions],
            self.photo_counts[positions],
        )


@dataclass(frozen=True)
class History:
    """An entry for each verdict, in order of shopper."""

    profiles: Profiles
    shoppers: Indices  # positions in `profiles`
    garments: Indices  # rows of the catalogue
    verdicts: Indices
    days: Floats  # when it was given, counted from any one date
    bought: Mask

    def __len__(self) -> int:
        """The number of shoppers."""
        return len(self.profiles)

    @cached_property
    def liked(self) -> Mask:
        return self.verdicts == LIKED

    @cached_property
    def has_likes(self) -> Mask:
        """For each shopper."""
        return self.count(self.liked) + self.profiles.photo_counts > 0

    @cached_property
    def days_old(self) -> Floats:
        """Counted from the shopper's latest verdict, so that taste outlasts a long absence."""
        latest = np.full(len(self), -np.inf)
        np.maximum.at(latest, self.shoppers, self.days)
        return latest[self.shoppers] - self.days

    def where(self, keep: Mask) -> "History":
        """The same shoppers with only these verdicts."""
        return History(
            self.profiles,
            self.shoppers[keep],
            self.garments[keep],
            self.verdicts[keep],
            self.days[keep],
            self.bought[keep],
        )

    def of_shoppers(self, chosen: Mask) -> "History":
        kept = self.where(chosen[self.shoppers])
        return replace(
            kept,
            profiles=self.profiles.take(np.flatnonzero(chosen)),
            shoppers=(np.cumsum(chosen) - 1)[kept.shoppers],
        )

    def count(self, weights: Floats | Mask) -> Floats:
        """Each shopper's sum of a weight for each verdict."""
        return np.bincount(self.shoppers, weights, len(self)).astype(np.float32)

    def count_values(self, weights: Floats | Mask, matrix: sparse.csr_array) -> sparse.csr_array:
        """(shoppers, values): the judged garments' rows of `matrix`, weighted and summed."""
        counted = np.flatnonzero(weights)
        starts = np.searchsorted(self.shoppers[counted], np.arange(len(self) + 1))
        rows = matrix[self.garments[counted]]
        rows.data *= np.repeat(weights[counted].astype(matrix.dtype), np.diff(rows.indptr))
        # A shopper's garments lie end to end as one row, in which repeated columns add up.
        parts = rows.data, rows.indices, rows.indptr[starts]
        return sparse.csr_array(parts, shape=(len(self), matrix.shape[1]))
