"""Facts about garments that a process keeps, at a cost in proportion to what changes."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from django.db.models import Q
from numpy.typing import DTypeLike

from catalog.models import DETAILS, Garment
from core.arrays import Indices, positions_in
from core.bulk import in_chunks
from core.memory import remember_last
from core.versions import Stamp, cached_on, rows_altered, stamps

# A shop retires garments for years, and every one in memory would slow each page.
MOST_RETIRED = 10_000
_RETIRED = Q(status=Garment.Status.RETIRED)
_CHUNK_SIZE = 2000


@cached_on(DETAILS)
def loaded_ids() -> Indices:
    """The garments that processes keep in memory, in order: all but the older retired ones.

    It stays the same object for as long as it has the same ids.
    """
    ids = Garment.objects.values_list("pk", flat=True)
    both = [*ids.exclude(_RETIRED), *ids.filter(_RETIRED).order_by("-pk")[:MOST_RETIRED]]
    return _as_ids(np.unique(np.array(both, np.int64)).tobytes())


def is_loaded() -> Q:
    """`loaded_ids`, as a condition."""
    retired = Garment.objects.filter(_RETIRED).order_by("-pk").values_list("pk", flat=True)
    return ~_RETIRED | Q(pk__gt=retired[MOST_RETIRED:].first() or 0)


@remember_last
def _as_ids(packed: bytes) -> Indices:
    return np.frombuffer(packed, np.int64)


def read_garments(ids: Indices, fields: Sequence[Any]) -> Iterator[list[tuple[Any, ...]]]:
    """Chunks of rows for these sorted ids, each an id and then the fields. Some may be gone."""
    for chunk in in_chunks(ids.tolist(), _CHUNK_SIZE):
        is_unbroken = chunk[-1] - chunk[0] < len(chunk)  # A range is much quicker to ask for.
        which = {"pk__range": (chunk[0], chunk[-1])} if is_unbroken else {"pk__in": chunk}
        yield list(Garment.objects.filter(**which).values_list("pk", *fields))


class GarmentTable:
    """An array with an entry for each garment. Only garments that are new to it, or that have been
    written since, are read from the database."""

    def __init__(
        self,
        *,
        versions: Sequence[str],
        fields: Sequence[Any],
        convert: Callable[..., Any],
        dtype: DTypeLike,
        blank: Any,
    ) -> None:
        """`convert` makes an entry from a garment's `fields`, which change only with `versions`.
        A garment that has just been deleted gets `blank`."""
        self._versions, self._fields, self._convert = versions, fields, convert
        self._blank = np.array([blank], dtype)
        self._stamps: tuple[Stamp, ...] = (None,) * len(versions)
        self._ids: Indices = np.zeros(0, np.int64)
        self._entries = self._blank[:0]
        self._lock = threading.Lock()

    def entries(self, ids: Indices) -> np.ndarray:
        """For these sorted ids. It is the same object as last time unless something has changed."""
        with self._lock:
            # First, so that a write which comes while the rows are read is noticed next time.
            now = stamps(*self._versions)
            if now != self._stamps or ids is not self._ids:
                self._entries = self._updated(ids, self._altered_until(now))
                self._stamps, self._ids = now, ids
            return self._entries

    def _altered_until(self, now: tuple[Stamp, ...]) -> Indices:
        altered: set[int] = set()
        for name, since, until in zip(self._versions, self._stamps, now, strict=True):
            if (rows := rows_altered(name, since=since, until=until)) is None:
                return self._ids
            altered |= rows
        return np.array(list(altered), np.int64)

    def _updated(self, ids: Indices, altered: Indices) -> np.ndarray:
        stale = np.isin(ids, altered)
        if ids is self._ids:
            entries = self._entries.copy()
        else:
            old_rows = positions_in(self._ids, ids)
            entries = np.concatenate([self._entries, self._blank])[old_rows]
            stale |= old_rows < 0
        entries[stale] = self._blank
        for rows in read_garments(ids[stale], self._fields):
            read = np.array([self._convert(*row[1:]) for row in rows], entries.dtype)
            entries[np.searchsorted(ids, [row[0] for row in rows])] = read
        is_as_before = ids is self._ids and np.array_equal(entries[stale], self._entries[stale])
        return self._entries if is_as_before else entries
