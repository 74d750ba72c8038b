"""Every garment's traits, vector and code, cached until a description or the model changes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from catalog.snapshot import Snapshot
from core.arrays import Floats, Indices, positions_in
from core.versions import cached_on
from recommender.outfits.described_garments import (
    DESCRIPTIONS,
    DescribedGarments,
    current_described_garments,
)
from recommender.outfits.dressing.beam_search import Stock
from recommender.outfits.dressing.outfit_index import OutfitIndex
from recommender.outfits.matching.compatibility import Model
from recommender.outfits.matching.trained_model import Trained
from recommender.outfits.models import OUTFIT_MODEL, OutfitFit
from recommender.outfits.retrain import train

OWN_ID = 2**63 - 1  # stands for a shopper's own garment, and sorts after every real id


@dataclass(frozen=True, eq=False)
class Wardrobe:
    catalogue: DescribedGarments
    model: Model
    ids: Indices
    outfit_index: OutfitIndex  # a row for each id

    def rows_of(self, garment_ids: Iterable[int]) -> list[int]:
        """Garments that are newer than this wardrobe are left out."""
        return [row for row in positions_in(self.ids, list(garment_ids)).tolist() if row >= 0]

    def ids_at(self, rows: Sequence[int]) -> list[int]:
        """Those of the shop's garments."""
        return [pk for pk in self.ids[list(rows)].tolist() if pk != OWN_ID]

    def with_own(self, attributes: Mapping[str, list[str]], photo: Floats | None) -> Self:
        garment, own_id = self.catalogue.describe(attributes, photo), np.array([OWN_ID])
        own = OutfitIndex(self.model.hashing, garment.traits, *self.model.place(garment, own_id))
        return replace(self, ids=np.append(self.ids, own_id), outfit_index=self.outfit_index + own)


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


@cached_on(*DESCRIPTIONS, OUTFIT_MODEL)
def current_wardrobe() -> Wardrobe:
    catalogue = current_described_garments()
    # Until the first training on a real catalogue, a model without looks is quick to make here.
    trained = _stored_training()
    if trained is None or not len(trained.ids):
        trained = train(catalogue, [])
    placed = trained.place(catalogue.garments, catalogue.ids)
    outfit_index = OutfitIndex(trained.model.hashing, catalogue.garments.traits, *placed)
    return Wardrobe(catalogue, trained.model, catalogue.ids, outfit_index)


@cached_on(OUTFIT_MODEL)
def _stored_training() -> Trained | None:
    fit = OutfitFit.objects.first()
    return Trained.unpack(bytes(fit.arrays)) if fit else None
