"""Tell the batch's page, and a terminal if there is one, how far a reading has come."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import connection

from catalog.jobs import Job, LeaseLost
from catalog.models import Batch
from catalog.progress import Listener

_SECONDS_BETWEEN_WRITES = 0.5


class Progress:
    """Each report raises LeaseLost if the batch was discarded or another process has taken it."""

    def __init__(self, batch: Batch, listener: Listener | None) -> None:
        self._batch = batch
        self._listener = listener
        self._written_at = 0.0

    def __call__(self, step: str, done: int = 0, total: int = 0) -> None:
        if self._listener:
            self._listener(step, done, total)
        now = time.monotonic()
        if step != self._batch.step or now - self._written_at > _SECONDS_BETWEEN_WRITES:
            self._batch.renew(step=step, done=done, total=total)
            self._written_at = now


@contextmanager
def keep_lease(job: Job) -> Iterator[None]:
    """Renew the lease from a thread, so that it can be short although one step may take minutes."""
    finished = threading.Event()

    def renew() -> None:
        with suppress(LeaseLost):
            while not finished.wait(job.LEASE.total_seconds() / 4):
                job.renew()
        connection.close()

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
