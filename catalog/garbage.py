"""Keeping Python's cycle collector out of the way of bulk work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_RARELY = 1_000_000


@contextmanager
def collecting_cycles_rarely() -> Iterator[None]:
    """Python would keep searching a growing heap of rows for cycles, and rows have none."""
    before = gc.get_threshold()
    gc.set_threshold(_RARELY)
    try:
        yield
    finally:
        if before[0] != _RARELY:  # Otherwise an outer block, or another thread's, puts it back.
            gc.set_threshold(*before)
