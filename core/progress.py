"""Telling a job's page, and a terminal if there is one, how far the job has come."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from core.jobs import ReportingJob

Listener = Callable[[str, int, int], None]  # a step's name, and how much of how much is done


_SECONDS_BETWEEN_WRITES = 0.5


class Progress:
    """A listener that saves to the job's row. It raises LeaseLost once the job is taken away."""

    def __init__(self, job: ReportingJob, listener: Listener | None = None) -> None:
        self._job = job
        self._listener = listener
        self._written_at = 0.0

    def __call__(self, step: str, done: int = 0, total: int = 0) -> None:
        if self._listener:
            self._listener(step, done, total)
        now = time.monotonic()
        if step != self._job.step or now - self._written_at > _SECONDS_BETWEEN_WRITES:
            self._job.renew(step=step, done=done, total=total)
            self._written_at = now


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
