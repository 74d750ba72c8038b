"""The catalogue, or one garment from outside it, in the form that the outfit model reads.

Reading words and photos is slow, so nothing here depends on stock or prices.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from django.db.models.fields.json import KT
from django.db.models.functions import Left
from scipy import sparse

from catalog.attributes import join_values
from catalog.models import DETAILS, PHOTOS, WORDS, Garment
from catalog.vision import encoder
from catalog.vision.models import VECTORS
from catalog.vision.vectors import current_vectors
from core.arrays import Floats, Indices
from core.versions import cached_on
from recommender.outfits.dressing.photo_cues import PROMPTS, PhotoCues
from recommender.outfits.dressing.traits import read_traits
from recommender.outfits.dressing.wording import OPENING_LENGTH, GarmentText
from recommender.outfits.matching.garment_features import Garments

DESCRIPTIONS = (WORDS, DETAILS, PHOTOS, VECTORS)  # the versions that it does depend on


@dataclass(frozen=True, eq=False)
class DescribedGarments:
    ids: Indices  # of every garment, in order
    garments: Garments
    can_see: bool  # whether words and new photos can be compared with the catalogue's photos

    def describe(self, attributes: Mapping[str, list[str]], photo: Floats | None) -> Garments:
        """A garment that the shop does not sell."""
        photos = np.zeros((1, self.garments.photos.shape[1]), np.float32)
        if photo is not None and self.can_see:
            photos[0] = photo
        cues = _cues_in(photos) if self.can_see else None
        traits = read_traits([text_of_attributes(attributes)], cues)
        values = [(attribute, name) for attribute, names in attributes.items() for name in names]
        shares = [[1 / len(attributes[attribute]) for attribute, _ in values]]
        return Garments(traits, photos, sparse.csr_array(np.array(shares)), values)


@cached_on(*DESCRIPTIONS)
def current_described_garments() -> DescribedGarments:
    vectors = current_vectors()
    snapshot, photos = vectors.snapshot, vectors.matrix
    can_see = bool(photos.shape[1]) and encoder.is_available()
    traits = read_traits(_read_texts(snapshot.ids), _cues_in(photos) if can_see else None)
    garments = Garments(traits, photos, snapshot.matrix, snapshot.values)
    return DescribedGarments(snapshot.ids, garments, can_see)


def text_of(garment: Garment) -> GarmentText:
    derived = {
        "opening": garment.description[:OPENING_LENGTH],
        "item_source": garment.sources.get("item", ""),
    }
    return GarmentText(*(derived.get(f, getattr(garment, f, "")) for f in GarmentText._fields))


def text_of_attributes(attributes: Mapping[str, list[str]]) -> GarmentText:
    return GarmentText(*(join_values(attributes.get(field, [])) for field in GarmentText._fields))


def _read_texts(ids: Indices) -> list[GarmentText]:
    garments = Garment.objects.annotate(
        opening=Left("description", OPENING_LENGTH), item_source=KT("sources__item")
    )
    texts = {pk: GarmentText(*row) for pk, *row in garments.values_list("pk", *GarmentText._fields)}
    return [texts.get(pk, GarmentText()) for pk in ids.tolist()]


def _cues_in(photos: Floats) -> PhotoCues:
    return PhotoCues(photos @ encoder.encode_prompts(PROMPTS).T)
