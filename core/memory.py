"""What a process keeps in memory, and for how long."""

import functools
import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Inputs = TypeVarTuple("Inputs")


def remember_last(build: Callable[[*Inputs], T]) -> Callable[[*Inputs], T]:
    """Keep the latest result while the arguments stay the same. An array must be the very same
    object, and so must never be changed in place."""
    kept: list[tuple[tuple[object, ...], T]] = []
    building = threading.Lock()

    @functools.wraps(build)
    def remembered(*inputs: *Inputs) -> T:
        with building:
            if not (kept and all(map(_is_same, kept[0][0], inputs))):
                kept[:] = [(inputs, build(*inputs))]
            return kept[0][1]

    return remembered


def _is_same(old: object, new: object) -> bool:
    return old is new or (not hasattr(old, "shape") and old == new)


@contextmanager
def collecting_garbage_rarely() -> Iterator[None]:
    """For a job that keeps millions of small objects, which Python would search again and again."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
