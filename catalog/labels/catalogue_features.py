"""The catalogue as the classifier sees it, kept in memory until it changes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from django.conf import settings
from django.db.models.functions import Left
from scipy import sparse

from catalog.attributes import ATTRIBUTES
from catalog.garment_table import GarmentTable
from catalog.labels.learning.appearance import Appearance, PhotoSpace, unit
from catalog.labels.learning.features import Features
from catalog.labels.learning.meaning import NAME_PROMPTS, Meaning, read_meaning
from catalog.labels.learning.style_traits import TRAIT_PROMPTS
from catalog.labels.learning.words import Words, read_words
from catalog.labels.ready import READY_LABELS
from catalog.models import DETAILS, HANDLES, PHOTOS, WORDS
from catalog.snapshot import Snapshot
from catalog.vision.encoder import encode_prompts, is_available
from catalog.vision.models import VECTORS
from catalog.vision.vectors import Vectors, current_vectors
from core.arrays import Floats, Indices
from core.memory import remember_last
from core.versions import stamps

LONGEST_TEXT = 1000  # characters of a garment's description


@dataclass(frozen=True, eq=False)
class CatalogueFeatures:
    snapshot: Snapshot
    features: Features
    state: Hashable  # what `catalogue_state` gave when it was read

    def meaning(self, name: str, description: str, written: str = "") -> Meaning:
        return read_meaning(
            name=name,
            description=description,
            written=written,
            encode=self._encode,
            neutral=self._neutral,
        )

    @cached_property
    def _neutral(self) -> Floats:
        names = [name for labels in READY_LABELS.values() for name in labels]
        return unit(self._encode([p.format(name) for name in names for p in NAME_PROMPTS]).mean(0))

    def _encode(self, prompts: Sequence[str]) -> Floats:
        width = self.features.appearance.photos.shape[1]
        if width and is_available():
            return encode_prompts(prompts)
        return np.zeros((len(prompts), width), np.float32)


def catalogue_state() -> Hashable:
    """Changes with anything that the classifier reads, and so not with prices or stock."""
    versions = stamps(WORDS, DETAILS, HANDLES, PHOTOS, VECTORS)
    return versions, settings.STYLIST_VISION, is_available()


def current_catalogue() -> CatalogueFeatures:
    state, vectors = catalogue_state(), current_vectors()
    return CatalogueFeatures(vectors.snapshot, _reader().features_of(vectors), state)


def forget_features() -> None:
    """Frees them, and the matrix of vectors that they were made from."""
    _reader.cache_clear()


def empty_catalogue(*, width: int) -> CatalogueFeatures:
    """One with no garments, against which photos of this width are judged by descriptions alone."""
    snapshot = Snapshot.empty()
    features = Features(
        appearance=_appearance(np.zeros((0, width), np.float32), is_available()),
        words=read_words([]),
        values=snapshot.matrix,
        value_names=[],
        products=snapshot.products,
    )
    return CatalogueFeatures(snapshot, features, None)


class _FeatureReader:
    """Each slow part is kept for as long as what it is made from."""

    def __init__(self) -> None:
        self._texts = GarmentTable(
            versions=[WORDS, DETAILS],
            fields=["name", *ATTRIBUTES, Left("description", LONGEST_TEXT)],
            convert=lambda *parts: " ".join(parts),
            dtype=object,
            blank="",
        )
        self._words = remember_last(_words)
        self._appearance = remember_last(_appearance)
        self._features = remember_last(_features)

    def features_of(self, vectors: Vectors) -> Features:
        snapshot = vectors.snapshot
        return self._features(
            self._appearance(vectors.matrix, is_available()),
            self._words(self._texts.entries(snapshot.ids)),
            snapshot.matrix,
            snapshot.values,
            snapshot.products,
        )


_reader = cache(_FeatureReader)


def _features(
    appearance: Appearance,
    words: Words,
    values: sparse.csr_array,
    value_names: list[tuple[str, str]],
    products: Indices,
) -> Features:
    return Features(
        appearance=appearance,
        words=words,
        values=values,
        value_names=value_names,
        products=products,
    )


def _appearance(photos: Floats, can_encode: bool) -> Appearance:
    traits = np.zeros((0, photos.shape[1]), np.float32)
    if photos.size and can_encode:
        traits = encode_prompts(TRAIT_PROMPTS)
    return PhotoSpace(photos, traits).place(photos)


def _words(texts: np.ndarray) -> Words:
    return read_words(texts.tolist())
