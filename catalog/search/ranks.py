"""What every kind of search shares: whose search it is, and picking the best rows."""

from dataclasses import dataclass

import numpy as np

from catalog.snapshot import Snapshot
from core.arrays import Floats, Indices, Mask

# The most that taste moves a score. Cosines between good matches differ by ten times as much.
TASTE = 0.002


@dataclass(frozen=True)
class Viewer:
    """What one shopper may be shown, and their log-odds of liking it, by row of `snapshot`."""

    snapshot: Snapshot
    shown: Mask
    taste: Floats


def shown_and_nudges(viewer: Viewer | None, snapshot: Snapshot) -> tuple[Mask, Floats]:
    """The rows of `snapshot` that may be shown, and the nudge that taste gives to each."""
    if viewer is None or not len(viewer.snapshot):
        return snapshot.on_sale, np.zeros(len(snapshot))
    rows = viewer.snapshot.rows_of(snapshot.ids)  # The catalogue may have changed in between.
    taste = viewer.taste[rows] - viewer.taste.mean()
    return snapshot.on_sale & viewer.shown[rows] & (rows >= 0), TASTE * np.tanh(taste / 2)


def best_rows(scores: Floats, among: Mask, count: int) -> Indices:
    rows = np.flatnonzero(among)
    if len(rows) > count:
        rows = np.sort(rows[np.argpartition(-scores[rows], count)[:count]])
    return rows[np.argsort(-scores[rows], kind="stable")]


def cosines(matrix: Floats, vector: Floats, among: Mask) -> Floats:
    """Each row's cosine with the vector. Outside `among` it may be left at zero."""
    if among.mean() > 0.2:  # Gathering rows costs more than multiplying them all.
        return matrix @ vector
    scores = np.zeros(len(matrix), np.float32)
    scores[among] = matrix[among] @ vector
    return scores
