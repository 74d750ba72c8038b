"""Telling a terminal how far it has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

Listener = Callable[[str, int, int], None]  # a step's name, and how much of how much is done


@contextmanager
def progress_bar() -> Iterator[Listener]:
    """Shows each step on standard error, if that is a terminal."""
    with tqdm(disable=None, leave=False, unit="") as bar:

        def show(step: str, done: int, total: int) -> None:
            if not bar.disable and step != bar.desc:
                bar.set_description_str(step, refresh=False)
                bar.reset()
            bar.total = total
            bar.update(done - bar.n)

        yield show
