"""The catalogue, placed by the trained model, as each process keeps it until either changes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from catalog.snapshot import Snapshot
from catalog.versions import CATALOG, cached_on
from catalog.vision.models import VECTORS
from recommender.outfits.describing import Catalogue, current_catalogue
from recommender.outfits.dressing.rail import Rail
from recommender.outfits.dressing.traits import Floats
from recommender.outfits.matching.model import Model
from recommender.outfits.matching.storing import Trained
from recommender.outfits.models import OUTFIT_MODEL, OutfitFit
from recommender.outfits.training import train


@dataclass(frozen=True, eq=False)
class Wardrobe:
    catalogue: Catalogue
    model: Model
    rail: Rail  # a row for each of the snapshot's

    @property
    def snapshot(self) -> Snapshot:
        return self.catalogue.snapshot

    def rail_with(self, attributes: Mapping[str, list[str]], photo: Floats | None) -> Rail:
        """The rail with a shopper's own garment, which costs nothing, as one more row."""
        garment = self.catalogue.describe(attributes, photo)
        nobody = np.array([-1])
        placed = self.model.place(garment, nobody)
        own = Rail(self.model.hashing, garment.traits, *placed, np.zeros(1, np.int64), nobody)
        return self.rail + own


@cached_on(CATALOG, VECTORS, OUTFIT_MODEL)
def current_wardrobe() -> Wardrobe:
    catalogue = current_catalogue()
    snapshot, garments = catalogue.snapshot, catalogue.garments
    # Until the first training on a real catalogue, a model without looks is quick to make here.
    trained = _stored_training()
    if trained is None or not len(trained.ids):
        trained = train(catalogue, [])
    cents = np.nan_to_num(snapshot.prices * 100).round().astype(np.int64)
    placed = trained.place(garments, snapshot.ids)
    rail = Rail(trained.model.hashing, garments.traits, *placed, cents, snapshot.products)
    return Wardrobe(catalogue, trained.model, rail)


@cached_on(OUTFIT_MODEL)
def _stored_training() -> Trained | None:
    fit = OutfitFit.objects.first()
    return Trained.unpack(bytes(fit.arrays)) if fit else None
