"""Garments as the compatibility model sees them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from core.arrays import Floats, Indices
from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.dressing.traits import Traits

# How much an attribute counts beside a photo, whose vector has length 1: (in telling which
# garments resemble each other, in the guess at what goes together before there are looks).
_ATTRIBUTE_WEIGHTS = {
    "colour": (0.35, 0.3),
    "style": (0.35, 0.0),
    "occasion": (0.2, 0.25),
    "keyword": (0.2, 0.0),
    "material": (0.2, 0.0),
    "fit": (0.15, 0.0),
    "sleeve": (0.15, 0.0),
    "length": (0.15, 0.0),
    "brand": (0.1, 0.05),
    "gender": (0.4, 0.0),
}
_WARMTH_WEIGHTS = (0.1, 0.3)
_POLISH_WEIGHTS = (0.1, 0.25)
_MOST_VALUES = 256


@dataclass(frozen=True, eq=False)
class Garments:
    """Each array has one row for each garment. A missing photo is a row of zeros."""

    traits: Traits
    photos: Floats
    attributes: sparse.csr_array
    values: list[tuple[str, str]]  # the attribute and name of each column of `attributes`

    def __len__(self) -> int:
        return len(self.photos)

    def __getitem__(self, rows: Indices) -> "Garments":
        return Garments(self.traits[rows], self.photos[rows], self.attributes[rows], self.values)


@dataclass(frozen=True, eq=False)
class FeatureMaker:
    """Turns garments into two short unit vectors: their `likeness` and their `mood`.

    Both are taken about the mean of the garment's slot, which removes "this is a shoe" and leaves
    what a shoe can share with a dress.
    """

    values: NDArray[np.str_]  # (V, 2): the attribute values in use
    photo_means: Floats  # (slots, photo width)
    word_means: Floats  # (slots, V + 2)
    likeness_basis: Floats
    mood_basis: Floats

    @classmethod
    def fit(cls, sample: Garments, *, likeness_width: int, mood_width: int) -> Self:
        counts = sample.attributes.sum(axis=0)
        common = (sample.values[column] for column in np.argsort(-counts) if counts[column])
        values = [value for value in common if value[0] in _ATTRIBUTE_WEIGHTS][:_MOST_VALUES]
        names = np.array(values, np.str_).reshape(-1, 2)
        slots, pictured = sample.traits.slots, sample.photos.any(axis=1)
        means = (
            slot_means(sample.photos[pictured].astype(np.float32), slots[pictured]),
            slot_means(_words(sample, names), slots),
        )
        centred = _centre(sample, names, *means)
        by_value = [_ATTRIBUTE_WEIGHTS[attribute] for attribute, _ in values]
        weights = np.array(
            [*[(1, 1)] * sample.photos.shape[1], *by_value, _WARMTH_WEIGHTS, _POLISH_WEIGHTS],
            np.float32,
        )
        bases = [
            weight[:, None] * principal_axes(centred * weight, width)
            for weight, width in zip(weights.T, (likeness_width, mood_width), strict=True)
        ]
        return cls(names, *means, *bases)

    def describe(self, garments: Garments) -> tuple[Floats, Floats]:
        centred = _centre(garments, self.values, self.photo_means, self.word_means)
        return unit(centred @ self.likeness_basis), unit(centred @ self.mood_basis)


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-4)


def slot_means(vectors: Floats, slots: Indices) -> Floats:
    """A row for each slot; zeros for an empty one."""
    counts = slot_sums(np.ones((len(slots), 1), np.float32), slots)
    return slot_sums(vectors, slots) / np.maximum(counts, 1)


def slot_sums(vectors: Floats, slots: Indices, weights: Floats | float = 1) -> Floats:
    return ((slots == np.arange(len(Slot))[:, None]).astype(np.float32) * weights) @ vectors


def slot_spreads(scores: Floats, slots: Indices) -> tuple[Floats, Floats]:
    """The means and standard deviations of each column, a row for each slot."""
    means = slot_means(scores, slots)
    return means, np.maximum(np.sqrt(slot_means(np.square(scores - means[slots]), slots)), 1e-3)


def principal_axes(vectors: Floats, count: int) -> Floats:
    """As columns, the most important first."""
    return linalg.eigh(vectors.T @ vectors, driver="evd")[1][:, ::-1][:, :count]


def _words(garments: Garments, values: NDArray[np.str_]) -> Floats:
    columns = {value: column for column, value in enumerate(garments.values)}
    found = np.array([columns.get((attribute, name), -1) for attribute, name in values], np.intp)
    words = np.zeros((len(garments), len(values) + 2), np.float32)
    words[:, np.flatnonzero(found >= 0)] = garments.attributes[:, found[found >= 0]].toarray()
    words[:, -2], words[:, -1] = garments.traits.warmth, garments.traits.polish
    return words


def _centre(
    garments: Garments, values: NDArray[np.str_], photo_means: Floats, word_means: Floats
) -> Floats:
    slots = garments.traits.slots
    photos = np.zeros((len(slots), photo_means.shape[1]), np.float32)
    # The widths differ when vision has been turned on or off since the fit.
    if photos.shape == garments.photos.shape:
        photos = unit(garments.photos - photo_means[slots]) * garments.photos.any(1, keepdims=True)
    return np.hstack([photos, _words(garments, values) - word_means[slots]])
