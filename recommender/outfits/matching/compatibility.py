"""The compatibility model: a vector and a code for any garment.

The compatibility of two garments is the dot product of their vectors. A vector has two parts: what
looks taught about garments like this one, and its mood, which needs no looks. The first's share
grows with the evidence, so a shop passes smoothly from no looks to thousands.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Floats, Indices
from recommender.outfits.dressing.kinds import NO_SLOT
from recommender.outfits.matching.codes import BITS, Hashing, Packed
from recommender.outfits.matching.garment_features import FeatureMaker, Garments
from recommender.outfits.matching.pairing import Described, Pairing, TrainingLook

_LIKENESS_WIDTH = 256
_MOOD_WIDTH = 64
_MOOD_WIDTH_ALONE = 192  # Without looks, mood is the whole vector and so is wider.
_SAMPLE = 5000  # garments enough to fit means, axes and hash functions
_CHUNK = 2000


class Placed(NamedTuple):
    """Garments in the model's space. Those with no slot are zeros."""

    vectors: Floats
    codes: Packed


@dataclass(frozen=True, eq=False)
class Model:
    features: FeatureMaker
    pairing: Pairing | None
    hashing: Hashing

    @classmethod
    def fit(cls, garments: Garments, ids: Indices, looks: Sequence[TrainingLook]) -> Self:
        """`ids` are the rows' garment ids. A piece with no slot is left out of its look."""
        slots = garments.traits.slots
        rows = np.random.default_rng(0).permutation(np.flatnonzero(slots != NO_SLOT))[:_SAMPLE]
        sample = garments[rows]
        mood_width = _MOOD_WIDTH if looks else _MOOD_WIDTH_ALONE
        features = FeatureMaker.fit(sample, likeness_width=_LIKENESS_WIDTH, mood_width=mood_width)
        pairing = _fit_pairing(features, garments, ids, looks)
        vectors = _embed(features, pairing, sample, ids[rows])
        return cls(features, pairing, Hashing.fit(vectors, slots[rows]))

    @property
    def width(self) -> int:
        learned = self.pairing.directions.shape[1] if self.pairing else 0
        return learned + self.features.mood_basis.shape[1]

    def place(self, garments: Garments, ids: Indices) -> Placed:
        vectors = np.zeros((len(garments), self.width), np.float32)
        codes = np.zeros((len(garments), BITS // 8), np.uint8)
        slotted = np.flatnonzero(garments.traits.slots != NO_SLOT)
        for start in range(0, len(slotted), _CHUNK):
            rows = slotted[start : start + _CHUNK]
            vectors[rows] = _embed(self.features, self.pairing, garments[rows], ids[rows])
            codes[rows] = self.hashing.encode(vectors[rows], garments.traits.slots[rows])
        return Placed(vectors, codes)


def _fit_pairing(
    features: FeatureMaker, garments: Garments, ids: Indices, looks: Sequence[TrainingLook]
) -> Pairing | None:
    slots = garments.traits.slots
    trimmed = (TrainingLook([row for row in rows if slots[row] != NO_SLOT], w) for rows, w in looks)
    usable = [look for look in trimmed if len(look.rows) > 1]
    if not usable:
        return None
    rows = np.unique(np.concatenate([look.rows for look in usable]))
    chunks = np.array_split(rows, 1 + len(rows) // _CHUNK)
    likeness = np.concatenate([features.describe(garments[chunk])[0] for chunk in chunks])
    worn = Described(ids[rows], slots[rows], likeness)
    return Pairing.fit(
        worn, [TrainingLook(rows.searchsorted(look).tolist(), w) for look, w in usable]
    )


def _embed(
    features: FeatureMaker, pairing: Pairing | None, garments: Garments, ids: Indices
) -> Floats:
    likeness, mood = features.describe(garments)
    if pairing is None:
        return mood
    learned, trust = pairing.place(Described(ids, garments.traits.slots, likeness))
    return np.hstack([learned * np.sqrt(trust)[:, None], mood * np.sqrt(1 - trust)[:, None]])
