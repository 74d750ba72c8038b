"""What looks teach: a space in which garments that are worn together lie close.

This is regularised kernel canonical correlation analysis (Hardoon, Szedmak and Shawe-Taylor, 2004)
of the pairs in looks. A garment is placed by its likeness to the most worn garments, the landmarks,
so a new arrival is understood at once. It is solved in closed form: nothing to converge or seed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import linalg, sparse

from core.arrays import Floats, Indices
from recommender.outfits.matching.garment_features import slot_sums, unit

_WIDTH = 128
_MOST_LANDMARKS = 3200
_BLOCK = 1500  # garments at a time, since the whole kernel can take 300 MB
_SHARPNESS = 2.5  # how fast likeness falls off with the angle between two garments
_ACROSS_SLOTS = 0.5  # what a lesson about one slot is worth in another
_ITSELF = 0.1  # what a landmark has that its photo and attributes do not show
_RIDGE = 2.0
_DAMPING = 0.25  # The shoes that stylists put with everything would otherwise teach the most.
# A garment is placed half by the looks and half by its mood when it resembles this many worn ones.
_HALF_TRUST = 4.0


class TrainingLook(NamedTuple):
    """A look, as rows of garments, and how much it counts."""

    rows: Sequence[int]
    weight: float = 1.0


class Described(NamedTuple):
    ids: Indices
    slots: Indices
    likeness: Floats

    def at(self, rows: Indices) -> "Described":
        return Described(self.ids[rows], self.slots[rows], self.likeness[rows])


@dataclass(frozen=True, eq=False)
class Pairing:
    ids: Indices  # these three describe the landmarks
    slots: Indices
    likeness: Floats
    wear: Floats  # grows with how often each was worn
    directions: Floats  # (landmarks, width)
    centres: Floats  # (slots, width)

    @classmethod
    def fit(cls, worn: Described, looks: Sequence[TrainingLook]) -> Self:
        """Each look lists two or more rows of `worn`, and each row is in some look."""
        together = _worn_together(looks, len(worn.ids))
        wear = together.sum(axis=1)
        chosen = np.argsort(-wear, kind="stable")[:_MOST_LANDMARKS]
        landmarks = worn.at(chosen)
        blocks = np.array_split(np.arange(len(wear)), 1 + len(wear) // _BLOCK)
        sums = (slot_sums(_kernel(worn.at(b), landmarks), worn.slots[b], wear[b]) for b in blocks)
        means = sum(sums) / np.maximum(slot_sums(wear[:, None], worn.slots), 1e-6)

        def centred(rows: Indices) -> Floats:
            kernel = _kernel(worn.at(rows), landmarks)
            return np.subtract(kernel, means[worn.slots[rows]], out=kernel)

        # With K the centred kernel: agreement = K' together K, and scatter gains K' diag(wear) K.
        scatter = _RIDGE * _kernel(landmarks, landmarks)
        agreement = np.zeros_like(scatter)
        for block in blocks:
            kernel, links = centred(block), together[block]
            companions = np.unique(links.indices)
            pulls = np.zeros_like(kernel)
            for some in np.array_split(companions, 1 + len(companions) // _BLOCK):
                pulls += links[:, some] @ centred(some)
            agreement += kernel.T @ pulls
            kernel *= np.sqrt(wear[block])[:, None]
            scatter += kernel.T @ kernel
        strongest = (max(len(chosen) - _WIDTH, 0), len(chosen) - 1)
        # LAPACK can work in place only on this layout, and each copy takes 40 MB.
        agreement = np.asfortranarray(agreement)
        scatter = np.asfortranarray(scatter)
        correlations, directions = linalg.eigh(
            agreement, scatter, subset_by_index=strongest, overwrite_a=True, overwrite_b=True
        )
        directions *= np.maximum(correlations, 0)
        return cls(*landmarks, wear[chosen], directions, means @ directions)

    def place(self, garments: Described) -> tuple[Floats, Floats]:
        """A unit vector for each garment, and how far to trust it, from 0 to 1."""
        kernel = _kernel(garments, Described(self.ids, self.slots, self.likeness))
        vectors = unit(kernel @ self.directions - self.centres[garments.slots])
        evidence = np.square(kernel, out=kernel) @ self.wear
        return vectors, evidence / (evidence + _HALF_TRUST)


def _kernel(garments: Described, landmarks: Described) -> Floats:
    kernel: Floats = garments.likeness @ (landmarks.likeness.T * np.float32(_SHARPNESS))
    kernel -= _SHARPNESS
    np.exp(kernel, out=kernel)
    np.multiply(kernel, _ACROSS_SLOTS, kernel, where=garments.slots[:, None] != landmarks.slots)
    _, rows, columns = np.intersect1d(garments.ids, landmarks.ids, return_indices=True)
    kernel[rows, columns] += _ITSELF
    return kernel


def _worn_together(looks: Sequence[TrainingLook], count: int) -> sparse.csr_array:
    """Garments by garments. A piece shares its look's weight among its companions."""
    sizes = np.array([len(look.rows) for look in looks])
    rows = np.concatenate([look.rows for look in looks])
    starts = np.r_[0, sizes.cumsum()]
    members = sparse.csr_array((np.ones(len(rows)), rows, starts), shape=(len(looks), count))
    shares = np.array([look.weight for look in looks]) / (sizes - 1)
    together = members.T @ sparse.diags_array(shares) @ members
    together -= sparse.diags_array(together.diagonal())
    damped = sparse.diags_array(together.sum(axis=1) ** -_DAMPING)
    return (damped @ together @ damped).tocsr().astype(np.float32)
