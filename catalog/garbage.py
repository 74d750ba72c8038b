"""Keeping Python's cycle collector out of the way of bulk work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_USUAL = gc.get_threshold()


@contextmanager
def collecting_cycles_rarely() -> Iterator[None]:
    """Python would keep searching a growing heap of rows for cycles, and rows have none."""
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*_USUAL)
