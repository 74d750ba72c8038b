"""A group of shoppers and their verdicts, as arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import Field, dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from core.arrays import Floats, Indices, Mask
from recommender.taste.assortment import BOTH, MENSWEAR, WOMENSWEAR, Assortment
from recommender.taste.bayes import summed_rows

LIKED, PASSED, DISLIKED = 1, 0, -1


@dataclass(frozen=True)
class RetiredLikes:
    """For each shopper, their likes of garments that no longer have a row. Old ones count less."""

    counts: Floats
    values: sparse.csr_array  # (shoppers, values)
    sizes: NDArray[np.object_]  # a tuple with the item, size and day of each purchase

    @classmethod
    def none(cls, shoppers: int, values: int) -> "RetiredLikes":
        nothing = sparse.csr_array((shoppers, values), dtype=np.float32)
        return cls(np.zeros(shoppers, np.float32), nothing, np.fromiter([()] * shoppers, object))

    def take(self, positions: Indices) -> "RetiredLikes":
        return RetiredLikes(self.counts[positions], self.values[positions], self.sizes[positions])


@dataclass(frozen=True)
class Profiles:
    """An entry for each shopper."""

    cohorts: Indices
    departments: Indices
    chose_departments: Mask
    photo_values: sparse.csr_array  # (shoppers, values): summed over their own liked photos
    photo_counts: Indices
    retired: RetiredLikes

    def __len__(self) -> int:
        return len(self.cohorts)

    @property
    def other_likes(self) -> Floats:
        """How many likes each has beside their verdicts in a `History`."""
        return self.photo_counts.astype(np.float32) + self.retired.counts

    def take(self, positions: Indices) -> "Profiles":
        return Profiles(
            self.cohorts[positions],
            self.departments[positions],
            self.chose_departments[positions],
            self.photo_values[positions],
            self.photo_counts[positions],
            self.retired.take(positions),
        )


@dataclass(frozen=True)
class History:
    """An entry for each verdict, in order of shopper."""

    profiles: Profiles
    shoppers: Indices  # positions in `profiles`
    garments: Indices  # rows of the catalogue
    verdicts: Indices
    days: Floats  # when it was given, counted from any one date
    bought_on: Floats  # the day of a purchase that was kept, whatever the verdict, or NaN
    sizes: NDArray[np.object_]  # the size that was bought, or blank
    prompted: Mask  # a like of something that was shown because it scored well

    @classmethod
    def joined(cls, parts: Sequence["History"]) -> "History":
        """The shoppers of each part, one part after another."""
        firsts = np.cumsum([0, *map(len, parts)])
        parts = [replace(h, shoppers=h.shoppers + n) for h, n in zip(parts, firsts, strict=False)]
        profiles = Profiles(*_end_to_end([part.profiles for part in parts], fields(Profiles)))
        return cls(profiles, *_end_to_end(parts, fields(cls)[1:]))

    def __len__(self) -> int:
        """The number of shoppers."""
        return len(self.profiles)

    @cached_property
    def liked(self) -> Mask:
        return self.verdicts == LIKED

    @cached_property
    def bought(self) -> Mask:
        return ~np.isnan(self.bought_on)

    @cached_property
    def has_likes(self) -> Mask:
        """For each shopper."""
        return self.count(self.liked) + self.profiles.other_likes > 0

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
            self.bought_on[keep],
            self.sizes[keep],
            self.prompted[keep],
        )

    def with_departments(self, assortment: Assortment) -> "History":
        """Shoppers who chose no departments get those of what they bought and liked, if any."""
        pieces = self.liked | self.bought
        has_womens, has_mens = (
            self.count(pieces & ~assortment.in_department[other][self.garments]) > 0
            for other in (MENSWEAR, WOMENSWEAR)
        )
        stated = self.profiles.departments
        departments = np.select(
            [self.profiles.chose_departments, has_womens & has_mens, has_womens, has_mens],
            [stated, BOTH, WOMENSWEAR, MENSWEAR],
            stated,
        )
        return replace(self, profiles=replace(self.profiles, departments=departments))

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
        return summed_rows(self._listed(weights, self.garments, matrix.shape[0]), matrix)

    def count_groups(
        self, weights: Floats | Mask, group_of: Indices, groups: int
    ) -> sparse.csr_array:
        """(shoppers, groups): the weights, summed by a group of garments such as their product."""
        counts = self._listed(weights, group_of[self.garments], groups)
        counts.sum_duplicates()
        return counts

    def count_products(self, weights: Floats | Mask, assortment: Assortment) -> sparse.csr_array:
        return self.count_groups(weights, assortment.products, assortment.product_count)

    def bought_products(self, assortment: Assortment) -> tuple[Indices, Indices]:
        """Pairs of a shopper and a row: every colour of each product that they have bought."""
        colours = assortment.colours[assortment.products[self.garments[self.bought]]]
        return np.repeat(self.shoppers[self.bought], np.diff(colours.indptr)), colours.indices

    def _listed(self, weights: Floats | Mask, columns: Indices, width: int) -> sparse.csr_array:
        """A row for each shopper, with an entry for each verdict that has a weight."""
        counted = np.flatnonzero(weights)
        starts = np.searchsorted(self.shoppers[counted], np.arange(len(self) + 1)).astype(np.int32)
        parts = weights[counted].astype(np.float32), columns[counted].astype(np.int32), starts
        return sparse.csr_array(parts, shape=(len(self), width))


def _end_to_end(records: Sequence[object], columns: Sequence[Field[Any]]) -> Iterator[Any]:
    for column in columns:
        arrays = [getattr(record, column.name) for record in records]
        if isinstance(arrays[0], RetiredLikes):
            yield RetiredLikes(*_end_to_end(arrays, fields(RetiredLikes)))
        elif sparse.issparse(arrays[0]):
            yield sparse.vstack(arrays, "csr")
        else:
            yield np.concatenate(arrays)
