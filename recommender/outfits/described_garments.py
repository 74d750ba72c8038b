"""The catalogue, or one garment from outside it, in the form that the outfit model reads."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from django.db.models.functions import Left
from scipy import sparse

from catalog.attributes import join_values
from catalog.models import CATALOG, Garment
from catalog.snapshot import Snapshot
from catalog.vision import encoder
from catalog.vision.models import VECTORS
from catalog.vision.vectors import current_vectors
from core.arrays import Floats, Indices, Mask
from core.versions import cached_on
from recommender.outfits.dressing.traits import (
    NEEDED,
    NO_SLOT,
    PHOTO_CONTRASTS,
    read_traits,
    slots_of,
)
from recommender.outfits.matching.garment_features import Garments, slot_spreads

_OPENING_LENGTH = 50
_AFTER_SUBJECT = re.compile(
    r"(?:[.;:!?]|\b(?:in|with|for|to|that|from|under|over|on|at|and|or|your|when)\b).*", re.S | re.I
)


@dataclass(frozen=True, eq=False)
class PhotoScale:
    """Measures photos along some directions, against the catalogue's others of the same slot."""

    directions: Floats  # (photo width, directions)
    means: Floats
    spreads: Floats

    @classmethod
    def fit(cls, directions: Floats, photos: Floats, slots: Indices) -> tuple["PhotoScale", Floats]:
        """The scale, and its readings of these photos."""
        scores = photos @ directions
        measured = scores.any(axis=1) & (slots != NO_SLOT)
        photo_scale = cls(directions, *slot_spreads(scores[measured], slots[measured]))
        return photo_scale, photo_scale._standardise(scores, slots)

    def read(self, photos: Floats, slots: Indices) -> Floats:
        return self._standardise(photos @ self.directions, slots)

    def _standardise(self, scores: Floats, slots: Indices) -> Floats:
        """Standard deviations, or zeros where there is no photo."""
        return (scores != 0) * (scores - self.means[slots]) / self.spreads[slots]


@dataclass(frozen=True, eq=False)
class DescribedGarments:
    snapshot: Snapshot
    garments: Garments
    photo_scale: PhotoScale
    names: np.ndarray

    def having(self, attribute: str, name: str) -> Mask:
        """As the snapshot's, and for "name", the garments that are called so."""
        if attribute != "name":
            return self.snapshot.having_kind_of(attribute, name)
        spellings = {_searchable(name), _searchable(name.replace(" ", ""))}
        return np.any([np.strings.find(self.names, words) >= 0 for words in spellings], axis=0)

    @property
    def can_see(self) -> bool:
        """Whether words and new photos can be compared with the catalogue's photos."""
        return bool(self.photo_scale.directions.any())

    def describe(self, attributes: Mapping[str, list[str]], photo: Floats | None) -> Garments:
        """A garment that the shop does not sell."""
        photos = np.zeros((1, self.garments.photos.shape[1]), np.float32)
        if photo is not None and self.can_see:
            photos[0] = photo
        cells = {field: [join_values(attributes.get(field, []))] for field in NEEDED}
        traits = read_traits(cells, self.photo_scale.read(photos, slots_of(cells["item"])))
        values = [(attribute, name) for attribute, names in attributes.items() for name in names]
        shares = [[1 / len(attributes[attribute]) for attribute, _ in values]]
        return Garments(traits, photos, sparse.csr_array(np.array(shares)), values)


@cached_on(CATALOG, VECTORS)
def current_described_garments() -> DescribedGarments:
    vectors = current_vectors()
    snapshot, photos = vectors.snapshot, vectors.matrix
    cells = _read_cells(snapshot)
    photo_scale, leanings = PhotoScale.fit(
        _contrasts(photos.shape[1]), photos, slots_of(cells["item"])
    )
    garments = Garments(read_traits(cells, leanings), photos, snapshot.matrix, snapshot.values)
    names = [_searchable(f"{n} {s}") for n, s in zip(cells["name"], cells["style"], strict=True)]
    return DescribedGarments(
        snapshot, garments, photo_scale, np.array(names, np.dtypes.StringDType())
    )


def _read_cells(snapshot: Snapshot) -> dict[str, list[str]]:
    fields = ("opening", *NEEDED)
    garments = Garment.objects.annotate(opening=Left("description", _OPENING_LENGTH))
    by_id = {row[0]: row for row in garments.values_list("pk", *fields)}
    deleted = ("",) * (len(fields) + 1)
    rows = [by_id.get(pk, deleted) for pk in snapshot.ids.tolist()]
    cells = {field: [row[column] for row in rows] for column, field in enumerate(fields, 1)}
    # A name may be only "Oliver", where the description opens with "Joggers in soft jersey".
    subjects = (_AFTER_SUBJECT.sub("", opening) for opening in cells.pop("opening"))
    cells["name"] = [f"{n}, {s}" for n, s in zip(cells["name"], subjects, strict=True)]
    return cells


def _searchable(words: str) -> str:
    """A word starts only after a space, so that "shirt" is not found in "T-shirt"."""
    return " " + words.lower().replace("-", "")


def _contrasts(photo_width: int) -> Floats:
    if not photo_width or not encoder.is_available():
        return np.zeros((photo_width, len(PHOTO_CONTRASTS)), np.float32)
    return np.column_stack([np.subtract(*encoder.encode_prompts(pair)) for pair in PHOTO_CONTRASTS])
