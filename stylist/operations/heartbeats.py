"""How the web process can tell that the workers and beat are alive."""

import logging
import threading
import time
from datetime import timedelta

from celery.signals import worker_ready
from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from stylist.operations.models import Heartbeat

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_BEATS = 15
SILENT_AFTER = timedelta(minutes=1)


def record_heartbeat(process: str) -> None:
    Heartbeat.objects.bulk_create(
        [Heartbeat(process=process, at=timezone.now())],
        update_conflicts=True,
        unique_fields=["process"],
        update_fields=["at"],
    )


def keep_beating(queue: str) -> None:
    """Beat from a thread, so that a worker busy with one long task is not taken for dead."""

    def beat() -> None:
        while True:
            try:
                record_heartbeat(queue)
            except Error as error:
                logger.warning("Could not record a heartbeat: %s", error)
            connection.close()  # An open connection must not be forked into a new pool process.
            time.sleep(SECONDS_BETWEEN_BEATS)

    worker_ready.connect(lambda **_: threading.Thread(target=beat, daemon=True).start(), weak=False)


def silent_processes() -> list[str]:
    recent = Heartbeat.objects.filter(at__gte=timezone.now() - SILENT_AFTER)
    alive = set(recent.values_list("process", flat=True))
    return [name for name in (*settings.WORKER_QUEUES, "beat") if name not in alive]
