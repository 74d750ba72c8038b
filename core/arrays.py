"""The kinds of NumPy array that pass between modules."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]  # positions in another array, or database ids
Mask = NDArray[np.bool_]


def positions_in(ordered: Indices, ids: Sequence[int] | Indices) -> Indices:
    """Where each id stands among some that are in order, or -1 if it is not there."""
    if not len(ordered):
        return np.full(len(ids), -1)
    positions = np.minimum(np.searchsorted(ordered, ids), len(ordered) - 1)
    return np.where(ordered[positions] == ids, positions, -1)


def sums_by(groups: Indices, weights: Floats | Mask, length: int = 0) -> Floats:
    """The sum of the weights in each group, for at least `length` groups."""
    return np.bincount(groups, weights, length).astype(np.float64, copy=False)
