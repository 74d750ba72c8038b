"""The catalogue as the classifier sees it, kept in memory until it changes."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from django.conf import settings
from scipy import sparse

from catalog.attributes import ATTRIBUTES
from catalog.labels.learning.appearance import Appearance, PhotoSpace, unit
from catalog.labels.learning.features import Features
from catalog.labels.learning.meaning import NAME_PROMPTS, Meaning, read_meaning
from catalog.labels.learning.style_traits import TRAIT_PROMPTS
from catalog.labels.learning.words import read_words
from catalog.labels.ready import READY_LABELS
from catalog.models import CATALOG, Garment
from catalog.snapshot import Snapshot
from catalog.vision.encoder import encode_prompts, is_available
from catalog.vision.models import VECTORS
from catalog.vision.vectors import current_vectors
from core.arrays import Floats
from core.versions import stamps

T = TypeVar("T")

LONGEST_TEXT = 1000  # characters of a garment's description

_kept: dict[str, tuple[Hashable, Any]] = {}
_loading = threading.RLock()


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
    return stamps(CATALOG, VECTORS), settings.STYLIST_VISION, is_available()


def current_catalogue() -> CatalogueFeatures:
    state = catalogue_state()
    return _keep("catalogue", state, lambda: _read_catalogue(state))


def empty_catalogue(*, width: int) -> CatalogueFeatures:
    """One with no garments, against which photos of this width are judged by descriptions alone."""
    none, values = np.zeros(0, np.intp), sparse.csr_array((0, 0))
    snapshot = Snapshot(none, none > 0, np.zeros(0), none, [], none, [], values)
    appearance = _appearance(np.zeros((0, width), np.float32))
    features = Features(
        appearance=appearance, words=read_words([]), values=values, value_names=[], products=none
    )
    return CatalogueFeatures(snapshot, features, None)


def _read_catalogue(state: Hashable) -> CatalogueFeatures:
    """Most changes are to stock and prices, so the slow parts are kept if their inputs are."""
    vectors = current_vectors()
    snapshot, photos, texts = vectors.snapshot, vectors.matrix, _texts(vectors.snapshot)
    features = Features(
        appearance=_keep(
            "appearance",
            (photos[:, :2].tobytes(), len(photos), is_available()),
            lambda: _appearance(photos),
        ),
        words=_keep("words", (len(texts), hash(texts)), lambda: read_words(texts)),
        values=snapshot.matrix,
        value_names=snapshot.values,
        products=snapshot.products,
    )
    return CatalogueFeatures(snapshot, features, state)


def _appearance(photos: Floats) -> Appearance:
    traits = np.zeros((0, photos.shape[1]), np.float32)
    if photos.size and is_available():
        traits = encode_prompts(TRAIT_PROMPTS)
    return PhotoSpace(photos, traits).place(photos)


def _texts(snapshot: Snapshot) -> tuple[str, ...]:
    rows = Garment.objects.values_list("pk", "description", "name", *ATTRIBUTES)
    texts = {pk: " ".join((*rest, description[:LONGEST_TEXT])) for pk, description, *rest in rows}
    return tuple(texts.get(pk, "") for pk in snapshot.ids.tolist())


def _keep(slot: str, key: Hashable, build: Callable[[], T]) -> T:
    with _loading:
        if slot not in _kept or _kept[slot][0] != key:
            _kept[slot] = (key, build())
        return _kept[slot][1]
