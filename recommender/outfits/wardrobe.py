"""What outfits know of each garment before a shopper asks. Stock and prices have no part in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from catalog.snapshot import Snapshot
from core.arrays import Indices, positions_in
from recommender.outfits.described_garments import OWN_ID, DescribedGarments, describe_garments
from recommender.outfits.dressing.beam_search import Stock
from recommender.outfits.dressing.outfit_index import OutfitIndex
from recommender.outfits.matching.compatibility import Model
from recommender.outfits.matching.stacked_rows import StackedRows

_REPLACED = 0  # No garment has this id, so such a row is never offered.


@dataclass(frozen=True, eq=False)
class Wardrobe:
    model: Model
    ids: Indices  # in no particular order
    outfit_index: OutfitIndex  # a row for each id
    setting_likeness: StackedRows  # (ids, PICTURED_SETTINGS)

    @classmethod
    def of(cls, model: Model, described: DescribedGarments) -> Self:
        ids, garments, likeness = described
        outfit_index = OutfitIndex.of(model.hashing, garments.traits, *model.place(garments, ids))
        return cls(model, ids, outfit_index, StackedRows(likeness))

    def with_described(self, described: DescribedGarments) -> "Wardrobe":
        """They take the place of any rows that it has for them."""
        more = Wardrobe.of(self.model, described)
        return Wardrobe(
            self.model,
            np.append(np.where(np.isin(self.ids, more.ids), _REPLACED, self.ids), more.ids),
            self.outfit_index + more.outfit_index,
            self.setting_likeness + more.setting_likeness,
        )

    def including(self, garment_ids: Iterable[int]) -> "Wardrobe":
        """With any of these that it lacks, such as a retired garment that a shopper owns."""
        ids = np.fromiter(garment_ids, np.int64)
        lacking = ids[self.positions(ids) < 0].tolist()
        return self.with_described(describe_garments(lacking)) if lacking else self

    def positions(self, garment_ids: Indices) -> Indices:
        """The row of each id in an array of any shape, or -1."""
        rows, ordered = self._by_id
        return rows[positions_in(ordered, garment_ids.ravel())].reshape(garment_ids.shape)

    def rows_of(self, garment_ids: Iterable[int]) -> list[int]:
        """Garments that it lacks are left out."""
        rows = self.positions(np.fromiter(garment_ids, np.int64))
        return rows[rows >= 0].tolist()

    def ids_at(self, rows: Sequence[int]) -> list[int]:
        """Those of the shop's garments."""
        return [pk for pk in self.ids[list(rows)].tolist() if pk != OWN_ID]

    @cached_property
    def _by_id(self) -> tuple[Indices, Indices]:
        """The rows in order of id, with -1 at the end, and the ids in order."""
        rows = np.argsort(self.ids, kind="stable")
        return np.append(rows, -1), self.ids[rows]


class StockedWardrobe:
    """A wardrobe beside the catalogue of this moment, which may have gained or lost garments."""

    def __init__(self, wardrobe: Wardrobe, snapshot: Snapshot) -> None:
        self.snapshot, self.traits = snapshot, wardrobe.outfit_index.traits
        self._snapshot_rows = snapshot.rows_of(wardrobe.ids)
        self.prices = self.align(snapshot.prices, np.nan)
        cents = np.nan_to_num(self.prices * 100).round().astype(np.int64)
        self.stock = Stock(cents, self.align(snapshot.products, -1))

    def align(self, by_snapshot_row: NDArray[Any], otherwise: float = False) -> NDArray[Any]:
        """The same values by the wardrobe's rows."""
        return np.append(by_snapshot_row, otherwise)[self._snapshot_rows]
