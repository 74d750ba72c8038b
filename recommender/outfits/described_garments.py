"""Some of the shop's garments, or one from outside it, in the form that the outfit model reads.

Reading words and photos is slow, so nothing here depends on stock or prices.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from django.conf import settings
from django.db.models import QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Left
from scipy import sparse

from catalog.attributes import ATTRIBUTES, join_values, split_values
from catalog.models import DETAILS, PHOTOS, WORDS, Garment
from catalog.vision import encoder
from catalog.vision.models import VECTORS
from catalog.vision.vectors import COVER, vectors_of
from core.arrays import Floats, Indices
from core.bulk import in_chunks
from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.dressing.occasions import PICTURED_SETTINGS
from recommender.outfits.dressing.photo_cues import PROMPTS, PhotoCues
from recommender.outfits.dressing.traits import read_traits
from recommender.outfits.dressing.wording import OPENING_LENGTH, GarmentText
from recommender.outfits.matching.garment_features import Garments
from recommender.outfits.prompt_pictures import setting_directions

EDITS = (WORDS, DETAILS, PHOTOS)
DESCRIPTIONS = (*EDITS, VECTORS)  # the versions that it does depend on
OWN_ID = 2**63 - 1  # stands for a shopper's own garment

_CHUNK = 2000


class Description(NamedTuple):
    id: int
    cover: str | None
    text: GarmentText
    attributes: Sequence[str]  # a cell for each of ATTRIBUTES


class DescribedGarments(NamedTuple):
    ids: Indices
    garments: Garments
    setting_likeness: Floats  # (garments, PICTURED_SETTINGS)

    def at(self, rows: Indices) -> "DescribedGarments":
        return DescribedGarments(self.ids[rows], self.garments[rows], self.setting_likeness[rows])


def unretired() -> QuerySet[Garment]:
    return Garment.objects.exclude(status=Garment.Status.RETIRED)


def describe_garments(ids: Iterable[int]) -> DescribedGarments:
    """Those of them that exist, in order of id."""
    chunks = in_chunks(sorted(set(ids)), _CHUNK)
    found = [row for chunk in chunks for row in descriptions(Garment.objects.filter(pk__in=chunk))]
    return _described(found, _photos([description.cover or "" for description in found]))


def describe_own(attributes: Mapping[str, list[str]], photo: Floats | None) -> DescribedGarments:
    """A garment that the shop does not sell."""
    cells = [join_values(attributes.get(attribute, [])) for attribute in ATTRIBUTES]
    description = Description(OWN_ID, None, text_of_attributes(attributes), cells)
    return _described([description], np.zeros((1, 0), np.float32) if photo is None else photo[None])


def descriptions(garments: QuerySet[Garment]) -> Iterator[Description]:
    rows = garments.annotate(
        opening=Left("description", OPENING_LENGTH),
        item_source=KT("sources__item"),
        cover_digest=COVER,
    ).values_list("pk", "cover_digest", *GarmentText._fields, *ATTRIBUTES)
    words = len(GarmentText._fields)
    for pk, cover, *cells in rows.order_by("pk").iterator(_CHUNK):
        yield Description(pk, cover, GarmentText(*cells[:words]), cells[words:])


def text_of(garment: Garment) -> GarmentText:
    derived = {
        "opening": garment.description[:OPENING_LENGTH],
        "item_source": garment.sources.get("item", ""),
    }
    return GarmentText(*(derived.get(f, getattr(garment, f, "")) for f in GarmentText._fields))


def text_of_attributes(attributes: Mapping[str, list[str]]) -> GarmentText:
    return GarmentText(*(join_values(attributes.get(field, [])) for field in GarmentText._fields))


def _described(found: Sequence[Description], photos: Floats) -> DescribedGarments:
    can_see = bool(photos.shape[1]) and encoder.is_available()
    cues = PhotoCues(_likeness(photos, encoder.encode_prompts(PROMPTS))) if can_see else None
    traits = read_traits([description.text for description in found], cues)
    likeness = np.zeros((len(found), len(PICTURED_SETTINGS)), np.float32)
    if can_see:
        as_clothes, as_shoes = (_likeness(photos, each) for each in setting_directions())
        likeness = np.where((traits.slots == Slot.SHOES)[:, None], as_shoes, as_clothes)
    ids = np.array([description.id for description in found], np.int64)
    return DescribedGarments(ids, Garments(traits, photos, *_attributes(found)), likeness)


def _photos(covers: Sequence[str]) -> Floats:
    """Half precision, as they are stored. A missing one is zeros."""
    photos = np.zeros((len(covers), 0), np.float16)
    for rows in in_chunks(range(len(covers) if settings.STYLIST_VISION else 0), _CHUNK):
        vectors = vectors_of({covers[row] for row in rows})
        for row in rows:
            if (vector := vectors.get(covers[row])) is not None:
                if not photos.shape[1]:
                    photos = np.zeros((len(covers), len(vector)), np.float16)
                photos[row] = vector
    return photos


def _likeness(photos: Floats, directions: Floats) -> Floats:
    """(photos, directions), without ever holding all the photos at full precision."""
    chunks = np.array_split(photos, 1 + len(photos) // _CHUNK)
    return np.concatenate([chunk.astype(np.float32) @ directions.T for chunk in chunks])


def _attributes(found: Sequence[Description]) -> tuple[sparse.csr_array, list[tuple[str, str]]]:
    """Garments by values, and each column's value. Several values of one attribute share 1."""
    columns: dict[tuple[str, str], int] = {}

    @cache
    def entries(attribute: str, cell: str) -> list[tuple[int, float]]:
        names = dict.fromkeys(split_values(cell))
        return [(columns.setdefault((attribute, n), len(columns)), 1 / len(names)) for n in names]

    rows = [[*chain(*map(entries, ATTRIBUTES, description.attributes))] for description in found]
    table = np.fromiter(chain(*rows), [("column", np.int32), ("share", np.float32)])
    parts = (table["share"].copy(), table["column"].copy(), np.cumsum([0, *map(len, rows)]))
    return sparse.csr_array(parts, shape=(len(rows), len(columns))), list(columns)
