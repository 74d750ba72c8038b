"""Every garment's vector and code, cached until the catalogue or the outfit model changes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from catalog.models import CATALOG
from catalog.snapshot import Snapshot
from catalog.vision.models import VECTORS
from core.arrays import Floats
from core.versions import cached_on
from recommender.outfits.described_garments import DescribedGarments, current_described_garments
from recommender.outfits.dressing.outfit_index import OutfitIndex
from recommender.outfits.matching.compatibility import Model
from recommender.outfits.matching.trained_model import Trained
from recommender.outfits.models import OUTFIT_MODEL, OutfitFit
from recommender.outfits.retrain import train


@dataclass(frozen=True, eq=False)
class Wardrobe:
    catalogue: DescribedGarments
    model: Model
    outfit_index: OutfitIndex  # a row for each of the snapshot's

    @property
    def snapshot(self) -> Snapshot:
        return self.catalogue.snapshot

    def index_with(self, attributes: Mapping[str, list[str]], photo: Floats | None) -> OutfitIndex:
        """The index with a shopper's own garment, which costs nothing, as one more row."""
        garment = self.catalogue.describe(attributes, photo)
        nobody = np.array([-1])
        placed = self.model.place(garment, nobody)
        own = OutfitIndex(
            self.model.hashing, garment.traits, *placed, np.zeros(1, np.int64), nobody
        )
        return self.outfit_index + own


@cached_on(CATALOG, VECTORS, OUTFIT_MODEL)
def current_wardrobe() -> Wardrobe:
    catalogue = current_described_garments()
    snapshot, garments = catalogue.snapshot, catalogue.garments
    # Until the first training on a real catalogue, a model without looks is quick to make here.
    trained = _stored_training()
    if trained is None or not len(trained.ids):
        trained = train(catalogue, [])
    cents = np.nan_to_num(snapshot.prices * 100).round().astype(np.int64)
    placed = trained.place(garments, snapshot.ids)
    outfit_index = OutfitIndex(
        trained.model.hashing, garments.traits, *placed, cents, snapshot.products
    )
    return Wardrobe(catalogue, trained.model, outfit_index)


@cached_on(OUTFIT_MODEL)
def _stored_training() -> Trained | None:
    fit = OutfitFit.objects.first()
    return Trained.unpack(bytes(fit.arrays)) if fit else None
