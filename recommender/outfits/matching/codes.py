"""Binary codes whose weighted Hamming distance stands in for compatibility.

Each slot has its own hash function, and each bit one weight, as in Lu et al., "Learning binary code
for personalized fashion recommendation" (2019). They are learned here by alternating least squares:
a slot's bits are chosen so that, against the other slots' bits, they give the real-valued scores.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from core.arrays import Floats, Indices
from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.matching.garment_features import principal_axes

BITS = 128
Packed = NDArray[np.uint8]  # (garments, BITS / 8)

_ROTATION_ROUNDS = 20
_ROUNDS = 4
_SWEEPS = 3
_STEADYING = 0.02  # keeps a small shop's equations solvable
_SIGNS_OF_BYTE = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1) * np.float32(2) - 1


@dataclass(frozen=True, eq=False)
class Hashing:
    """A slot's code b for a vector v minimises b'Cb - 2v'Tb, its error against the other slots."""

    weights: Floats  # (BITS,)
    targets: Floats  # T: (slots, width, BITS)
    couplings: Floats  # C: (slots, BITS, BITS)

    @classmethod
    def fit(cls, vectors: Floats, slots: Indices) -> Self:
        signs = _first_signs(vectors)
        targets = np.zeros((len(Slot), vectors.shape[1], BITS), np.float32)
        couplings = np.zeros((len(Slot), BITS, BITS), np.float32)
        for _ in range(_ROUNDS):
            weights = _fit_weights(vectors, signs)
            for slot in Slot:
                own = slots == slot
                others = signs[~own] * weights
                targets[slot] = vectors[~own].T @ others
                couplings[slot] = _steadied(others.T @ others)
                signs[own] = _choose_signs(vectors[own] @ targets[slot], couplings[slot])
        return cls(weights, targets, couplings)

    def encode(self, vectors: Floats, slots: Indices) -> Packed:
        codes = np.zeros((len(vectors), BITS // 8), np.uint8)
        for slot in np.unique(slots):
            own = slots == slot
            signs = _choose_signs(vectors[own] @ self.targets[slot], self.couplings[slot])
            codes[own] = np.packbits(signs > 0, axis=1)
        return codes

    def agreement(self, codes: Packed, queries: Packed) -> Floats:
        """The sum of the weights, less twice each code's mean weighted distance to the queries.

        Each byte of a code is one look-up in a table made for the queries.
        """
        weighted = _SIGNS_OF_BYTE[queries].mean(axis=0) * self.weights.reshape(-1, 8)
        total = np.zeros(len(codes), np.float32)
        for table, column in zip(weighted @ _SIGNS_OF_BYTE.T, codes.T, strict=True):
            total += table.take(column)
        return total


def _first_signs(vectors: Floats) -> Floats:
    """Iterative quantisation (Gong and Lazebnik, 2011): turn the vectors towards the corners."""
    reduced = vectors @ principal_axes(vectors, BITS)
    pull: Floats = np.random.default_rng(0).standard_normal((reduced.shape[1], BITS), np.float32)
    for _ in range(_ROTATION_ROUNDS):
        left, _, right = linalg.svd(pull, full_matrices=False)
        signs = _signs(reduced @ (left @ right))
        pull = reduced.T @ signs
    return signs


def _fit_weights(vectors: Floats, signs: Floats) -> Floats:
    """The least-squares fit of all pairs' scores, without forming the pairs."""
    overlaps = _steadied(np.square(signs.T @ signs))
    weights = np.linalg.solve(overlaps, np.square(vectors.T @ signs).sum(axis=0))
    return np.maximum(weights, 0)


def _choose_signs(pulls: Floats, coupling: Floats) -> Floats:
    """Round the unconstrained answer, then let each bit in turn make up for the others' errors."""
    signs = np.asfortranarray(_signs(pulls @ np.linalg.inv(coupling)))
    between = coupling - np.diag(coupling.diagonal())
    for _ in range(_SWEEPS):
        for bit in range(BITS):
            signs[:, bit] = _signs(pulls[:, bit] - signs @ between[bit])
    return signs


def _steadied(square: Floats) -> Floats:
    return square + np.eye(BITS, dtype=np.float32) * (_STEADYING * square.diagonal().mean() + 1e-9)


def _signs(values: Floats) -> Floats:
    return np.copysign(np.float32(1), values)
