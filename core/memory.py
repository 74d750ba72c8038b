import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collecting_garbage_rarely() -> Iterator[None]:
    """For a job that keeps millions of small objects, which Python would search again and again."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
