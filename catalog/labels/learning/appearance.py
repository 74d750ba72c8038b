"""How garments look: photo vectors, rearranged so that near means alike in style."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Indices, Mask

SAMPLE = 1024  # photos that stand for the whole catalogue
DIMENSIONS = 128
TRAIT_WEIGHT = 0.8
SHARPNESS = 1.5
NEIGHBOURS = 10
NEIGHBOUR_WEIGHT = 1.0
# A small catalogue's statistics lean on those of clothing at large, counted as this many photos.
PRIOR_PHOTOS = 20
PRIOR_SPREAD = 0.03
SLACK = 1.5  # standard deviations
CHUNK = 4096


class PhotoSpace:
    """The main ways in which one catalogue's photos differ, with those that traits name stressed.

    `photos` is garments x width, with zeros where there is no photo; `traits` is traits x width.
    """

    def __init__(self, photos: Floats, traits: Floats) -> None:
        known = np.flatnonzero(_are_known(photos))
        self.sample = photos[known[evenly(len(known), SAMPLE)]]
        self.centre = self.sample.sum(axis=0) / max(len(self.sample), 1)
        centred = self.sample - self.centre
        axes = (traits - traits.sum(axis=0) / max(len(traits), 1)).T
        self.trait_axes = axes / _spread(centred @ axes, axis=0)
        stretch = np.hstack(
            [
                np.eye(len(axes), dtype=np.float32) / _spread(np.linalg.norm(centred, axis=1)),
                self.trait_axes * (TRAIT_WEIGHT / max(len(traits), 1) ** 0.5),
            ]
        )
        stretched = centred @ stretch
        self.basis = stretch @ np.linalg.eigh(stretched.T @ stretched)[1][:, -DIMENSIONS:]
        self.anchors = unit(centred @ self.basis)
        self.sample_appearance = self.place(self.sample)
        self.typicality = self.sample_appearance.typicality.sum() / max(len(self.sample), 1)

    def place(self, photos: Floats) -> "Appearance":
        """Any photos, the catalogue's or new ones, in this space."""
        known = _are_known(photos)
        points = unit(photos @ self.basis - self.centre @ self.basis) * known[:, None]
        count = min(NEIGHBOURS, len(self.anchors) // PRIOR_PHOTOS)
        neighbours = np.zeros((len(photos), count), np.intp)
        typicality = np.zeros(len(photos), np.float32)
        for start in range(0, len(photos), CHUNK):
            rows = slice(start, start + CHUNK)
            likeness = _likeness(points[rows], self.anchors)
            typicality[rows] = likeness.sum(axis=1) / max(len(self.anchors), 1)
            if count:
                neighbours[rows] = np.argpartition(likeness, -count, axis=1)[:, -count:]
        return Appearance(self, photos, known, points, typicality, neighbours)


@dataclass(frozen=True, eq=False)
class Appearance:
    """A row for each of some garments. One with no photo is like no other, and matches nothing."""

    space: PhotoSpace
    photos: Floats
    known: Mask
    points: Floats  # unit rows
    typicality: Floats  # mean likeness to the catalogue
    neighbours: Indices  # the nearest in the space's sample

    def take(self, rows: Indices) -> "Appearance":
        return Appearance(
            self.space,
            self.photos[rows],
            self.known[rows],
            self.points[rows],
            self.typicality[rows],
            self.neighbours[rows],
        )

    def likeness(self, others: "Appearance") -> Floats:
        """The radial kernel of these garments x others, centred on the catalogue."""
        usual = self.typicality[:, None] + others.typicality - self.space.typicality
        return (_likeness(self.points, others.points) - usual) * np.outer(self.known, others.known)

    def weigh(self, examples: "Appearance", weights: Floats) -> Floats:
        """`likeness(examples) @ weights`, a chunk at a time."""
        weights = weights * examples.known[:, None]
        sums = np.empty((len(self.points), weights.shape[1]), np.float32)
        for start in range(0, len(sums), CHUNK):
            rows = slice(start, start + CHUNK)
            sums[rows] = _likeness(self.points[rows], examples.points) @ weights
        sums -= np.outer(self.typicality - self.space.typicality, weights.sum(axis=0))
        sums -= examples.typicality @ weights
        return sums * self.known[:, None]

    def match(self, directions: Floats) -> Floats:
        """How well each photo fits each text direction, in standard deviations of the catalogue.

        One photo's match is noisy, so its neighbours have a say. A short direction counts for less.
        """
        if not self.known.any():
            return np.zeros((len(self.known), len(directions)), np.float32)
        strength, directions = np.linalg.norm(directions, axis=1), unit(directions)
        on_sample = self.space.sample @ directions.T
        usual = self.space.sample_appearance._smooth(on_sample, on_sample)
        weight = len(usual) + PRIOR_PHOTOS
        deviations = usual - usual.sum(axis=0) / max(len(usual), 1)
        spread = np.sqrt(((deviations**2).sum(axis=0) + PRIOR_PHOTOS * PRIOR_SPREAD**2) / weight)
        plain = self._smooth(self.photos @ directions.T, on_sample) / spread
        relative = plain - usual.sum(axis=0) / weight / spread
        # In a shop of suits, the most bohemian suit must still not count as bohemian.
        return np.minimum(relative, np.maximum(plain + SLACK, 1)) * strength * self.known[:, None]

    def traits(self) -> Floats:
        """How strongly each known photo shows each trait, in standard deviations."""
        return (self.photos[self.known] - self.space.centre) @ self.space.trait_axes

    def _smooth(self, own: Floats, on_sample: Floats) -> Floats:
        if not self.neighbours.size:
            return own
        nearby = on_sample[self.neighbours].mean(axis=1)
        return (own + NEIGHBOUR_WEIGHT * nearby) / (1 + NEIGHBOUR_WEIGHT)


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)


def evenly(total: int, most: int) -> Indices:
    """At most `most` positions, spread over range(total)."""
    return np.linspace(0, total, min(total, most), endpoint=False).astype(np.intp)


def _are_known(photos: Floats) -> Mask:
    """A few columns tell a vector from zeros, without reading all of a large matrix."""
    return np.asarray(photos[:, :16].any(axis=1))


def _likeness(points: Floats, others: Floats) -> Floats:
    exponent = points @ (SHARPNESS * others.T)
    exponent -= SHARPNESS
    return np.exp(exponent, out=exponent)


def _spread(values: Floats, axis: int | None = None) -> Floats:
    """The root mean square, kept off zero for a catalogue of one photo or none."""
    return np.sqrt((values**2).sum(axis=axis) / max(len(values), 1) + 1e-8)
