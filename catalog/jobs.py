"""Background work as database rows, each held by one process at a time under a lease."""

import logging
import uuid
from datetime import timedelta
from typing import Any, ClassVar

from celery import Task
from django.db import models, transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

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


def wake(task: "Task[..., Any]", *args: Any) -> None:
    """Queue a task once the transaction commits. If the broker is down, a sweep finds the job."""

    def send() -> None:
        try:
            task.apply_async(args, retry=False)
        except OperationalError as error:
            logger.warning("Could not queue %s: %s", task.name, error)

    transaction.on_commit(send)
