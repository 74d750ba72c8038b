"""Background work as database rows, each held by one process at a time under a lease."""

import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, ClassVar

from celery import Task
from django.db import connection, models, transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from core.disk import DISK_FULL, is_disk_full
from core.tables.problems import UnreadableFile

logger = logging.getLogger(__name__)


class LeaseLost(Exception):
    """The lease ran out and another process took the job."""


def unclaimed() -> models.Q:
    """Jobs that nobody holds, including those whose holder died."""
    return models.Q(leased_until=None) | models.Q(leased_until__lt=timezone.now())


class Job(models.Model):
    LEASE: ClassVar[timedelta] = timedelta(minutes=2)

    lease = models.UUIDField(null=True, editable=False)
    leased_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        abstract = True

    def claim(self, **conditions: Any) -> bool:
        """Take the job if it is free and its row still meets the conditions, and reload it."""
        row = type(self)._base_manager.filter(unclaimed(), pk=self.pk, **conditions)
        if not row.update(lease=uuid.uuid4(), leased_until=timezone.now() + self.LEASE):
            return False
        self.refresh_from_db()
        return True

    def renew(self, **changes: Any) -> None:
        """Extend the lease and save the changes with it."""
        self._update_while_held(leased_until=timezone.now() + self.LEASE, **changes)

    def release(self, **changes: Any) -> None:
        """Give the job up and save the changes with it."""
        self._update_while_held(lease=None, leased_until=None, **changes)

    def _update_while_held(self, **changes: Any) -> None:
        row = type(self)._base_manager.filter(pk=self.pk, lease=self.lease, lease__isnull=False)
        if not row.update(**changes):
            raise LeaseLost(f"{self} is no longer held by this process.")
        for field, value in changes.items():
            setattr(self, field, value)


class ReportingJob(Job):
    """A job whose page shows how far it has come. See `core.progress`."""

    step = models.TextField(blank=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True


class FileJob(ReportingJob):
    """The reading of a file, which starts again if its process dies, but not for ever."""

    MOST_ATTEMPTS = 5

    attempts = models.PositiveSmallIntegerField(default=0)
    encoding = models.CharField(max_length=40, blank=True)  # Blank for a workbook or XML.
    error = models.TextField(blank=True)

    class Meta:
        abstract = True

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Count one more attempt at the claimed job, and hold its lease meanwhile."""
        self.renew(attempts=self.attempts + 1, error="")
        if self.attempts > self.MOST_ATTEMPTS:
            raise UnreadableFile("Reading it was cut off again and again. Try smaller parts.")
        try:
            with keep_lease(self):
                yield
        except Exception as error:
            if is_disk_full(error):
                raise UnreadableFile(DISK_FULL) from error
            raise


def wake(task: "Task[..., Any]", *args: Any) -> None:
    """Queue a task once the transaction commits. If the broker is down, a sweep finds the job."""

    def send() -> None:
        try:
            task.apply_async(args, retry=False)
        except (OperationalError, OSError) as error:
            logger.warning("Could not queue %s: %s", task.name, error)

    transaction.on_commit(send)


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
