"""The covers' vectors in a file that every process maps, so that they are in memory only once.

A process lays the few rows that have changed over its own map, which copies only those pages. The
file is written again when many have.
"""

import hashlib
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

import numpy as np
from filelock import FileLock

from core.arrays import Floats, Indices, Mask, positions_in

DIGEST = np.dtype("S64")
MOST_LAID_OVER = 1000  # rows; the file has as many blank ones at its end, for new garments

_ROWS_A_WRITE = 2000


class MatrixFile:
    def __init__(
        self,
        folder: Path,
        *,
        label: str,
        width: int,
        read: Callable[[Collection[str]], Mapping[str, Floats]],
    ) -> None:
        """`read` gives the vectors of those photos that have one. Under one label, it always gives
        a photo the same vector."""
        name = hashlib.sha256(f"{label} {width}".encode()).hexdigest()[:16]
        self._path, self._read = folder / f"vectors-{name}", read
        # The flag takes four bytes so that the vectors are aligned.
        self._row = np.dtype([("cover", DIGEST), ("known", "i4"), ("vector", "f4", (width,))])

    def matrix_of(self, covers: np.ndarray) -> tuple[Floats, Mask]:
        """A read-only row for each cover, and which of them have a vector."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._path.with_name("vectors.lock")):
            rows = self._map()
            if len(rows) < len(covers) or not self._lay_over(rows, covers):
                self._write(covers, rows)
                rows = self._map()
        rows = rows[: len(covers)]
        rows.flags.writeable = False
        return rows["vector"], rows["known"].astype(bool)

    def _map(self) -> np.ndarray:
        if not self._path.exists():
            return np.zeros(0, self._row)
        return np.asarray(np.memmap(self._path, self._row, mode="c"))

    def _lay_over(self, rows: np.ndarray, covers: np.ndarray) -> bool:
        """False, with nothing done, if too many rows are out of date."""
        rows = rows[: len(covers)]
        differs = rows["cover"] != covers
        if differs.sum() > MOST_LAID_OVER:
            return False
        wanted = np.flatnonzero(differs | (rows["known"] == 0))
        fresh = np.zeros(0, self._row)
        places: list[Indices] = [wanted[:0]]
        for start in range(0, len(wanted), _ROWS_A_WRITE):
            chunk = wanted[start : start + _ROWS_A_WRITE]
            read = self._read_rows(covers[chunk])
            is_news = differs[chunk] | (read["known"] == 1)
            fresh = np.concatenate([fresh, read[is_news]])
            places.append(chunk[is_news])
            if len(fresh) > MOST_LAID_OVER:
                return False
        rows[np.concatenate(places)] = fresh
        return True

    def _write(self, covers: np.ndarray, old: np.ndarray) -> None:
        """Vectors that the old file has are copied, which is much quicker than reading them."""
        known = np.flatnonzero(old["known"])
        old_covers, firsts = np.unique(old["cover"][known], return_index=True)
        sources = np.append(known[firsts], -1)[positions_in(old_covers, covers)]
        draft = self._path.with_name("vectors.draft")
        try:
            with draft.open("wb") as file:
                for start in range(0, len(covers), _ROWS_A_WRITE):
                    span = slice(start, start + _ROWS_A_WRITE)
                    file.write(self._gather(covers[span], old, sources[span]).data)
                file.write(np.zeros(MOST_LAID_OVER, self._row).data)
            for stale in self._path.parent.glob("vectors-*"):
                stale.unlink()
            draft.replace(self._path)
        finally:
            draft.unlink(missing_ok=True)

    def _gather(self, covers: np.ndarray, old: np.ndarray, sources: Indices) -> np.ndarray:
        rows = old.take(sources) if len(old) else np.zeros(len(covers), self._row)
        rows[sources < 0] = self._read_rows(covers[sources < 0])
        return rows

    def _read_rows(self, covers: np.ndarray) -> np.ndarray:
        rows, digests = np.zeros(len(covers), self._row), covers.astype(str).tolist()
        vectors = self._read(set(digests) - {""})
        rows["cover"], rows["known"] = covers, [digest in vectors for digest in digests]
        for place in np.flatnonzero(rows["known"]):
            rows["vector"][place] = vectors[digests[place]]
        return rows
