"""A large matrix with a few rows added to it, which does not copy the large one."""

import numpy as np

from core.arrays import Floats, Indices


class StackedRows:
    """The large one is a file that processes share, so joining them would give each its own."""

    def __init__(self, large: Floats, added: Floats | None = None) -> None:
        self.large, self._added = large, large[:0] if added is None else added

    def __add__(self, more: "StackedRows") -> "StackedRows":
        return StackedRows(self.large, np.concatenate([self._added, more.large, more._added]))

    def __getitem__(self, rows: Indices | list[int]) -> Floats:
        rows, first_added = np.asarray(rows, np.intp), len(self.large)
        found = self.large.take(rows, axis=0, mode="clip")
        is_added = rows >= first_added
        found[is_added] = self._added[rows[is_added] - first_added]
        return found

    def __matmul__(self, vector: Floats) -> Floats:
        return np.concatenate([self.large @ vector, self._added @ vector])
