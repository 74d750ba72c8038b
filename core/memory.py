"""What a process keeps in memory, and for how long."""

import ctypes
import functools
import gc
import platform
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Inputs = TypeVarTuple("Inputs")

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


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


def share_one_heap() -> None:
    """Otherwise glibc gives each new thread a heap, which keeps the most that it ever held."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def give_back_free_memory() -> None:
    """glibc keeps what was freed between blocks in use, such as the arrays of an old catalogue."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
