"""Which garments' photos confidently show a thing."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from scipy import sparse

from catalog.language.value_kinds import is_kind_of
from catalog.models import PHOTOS
from catalog.vision.encoder import encode_prompts, encode_texts, is_available
from catalog.vision.models import TAGGER, VECTORS
from catalog.vision.tagging.current import current_tagger
from catalog.vision.tagging.heads import Head, behind_best
from catalog.vision.tagging.value_prompts import spell_out
from catalog.vision.vectors import Vectors, current_vectors
from core.arrays import Floats, Indices
from core.versions import cached_on

# How far a value's prompts must lead all others', in hundredths of cosine. Photos do not tell the
# other attributes surely enough: leather and its imitation look the same.
LEADS = {"item": 3.0, "style": 0.5, "keyword": 0.5, "colour": 1.5, "sleeve": 2.0}
DETAIL_LEAD = 2.5  # of "clothing with a hood" over plain "clothing"
_PLAIN = "a photo of clothing"


class PhotoSigns:
    """Answers are garment ids, and are kept until photos or the tagger change.

    It asks the tagger's prompts alone. What the tagger has learned would repeat the shop's own
    values, which are asked anyway, and takes seconds over a large shop.
    """

    def __init__(self, vectors: Vectors, heads: dict[str, Head]) -> None:
        ids, photos = vectors.snapshot.ids, vectors.matrix
        self._ids, self._known, self._heads = ids, vectors.known, heads
        self._has_photos = bool(vectors.known.any())
        # Caching methods would make a cycle, which keeps old photos in memory.
        self._contenders = lru_cache(partial(_contenders, photos, heads))
        self._with_detail = lru_cache(256)(partial(_with_detail, ids, photos))

    def with_values(self, attribute: str, names: Sequence[str]) -> Indices:
        """Those whose photo looks like one of these values, and nothing like any other."""
        if not (self._has_photos and attribute in LEADS and attribute in self._heads):
            return self._ids[:0]
        values = self._heads[attribute].values
        is_named = np.array([_is_any_of(attribute, value, names) for value in values])
        if not is_named.any():
            return self._ids[:0]
        # A floral is a pattern too, so that is no evidence against it.
        is_broader = np.array([_is_any_of(attribute, value, ["Pattern"]) for value in values])
        contenders = self._contenders(attribute, tuple(is_named | ~is_broader))
        return self._ids[self._known & ~(contenders @ ~is_named)]

    def with_detail(self, words: str, *, are_ours: bool = False) -> Indices:
        """Only our own words may be kept on disk, where they spare a worker the encoder."""
        can_see = self._has_photos and is_available()
        return self._with_detail(words, are_ours) if can_see else self._ids[:0]


@cached_on(PHOTOS, VECTORS, TAGGER)
def current_photo_signs() -> PhotoSigns:
    tagger = current_tagger()
    return PhotoSigns(current_vectors(), tagger.heads if tagger else {})


def _is_any_of(attribute: str, value: str, names: Sequence[str]) -> bool:
    return any(value == name or is_kind_of(attribute, value, name) for name in names)


def _contenders(
    photos: Floats, heads: dict[str, Head], attribute: str, competing: tuple[bool, ...]
) -> sparse.csr_array:
    """(photos, values): the competing values that the best of them does not clearly lead."""
    scores = np.where(competing, heads[attribute].prompts.scores(photos), -np.inf)
    return sparse.csr_array(behind_best(scores) > -LEADS[attribute])


def _with_detail(ids: Indices, photos: Floats, words: str, are_ours: bool) -> Indices:
    [detailed] = (encode_prompts if are_ours else encode_texts)(
        [f"{_PLAIN} with {spell_out(words)}"]
    )
    [plain] = encode_prompts([_PLAIN])
    return ids[100 * (photos @ (detailed - plain)) >= DETAIL_LEAD]
