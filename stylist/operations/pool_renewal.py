"""Replace a worker's processes after heavy work, which gives back the memory that it took.

Celery's own limit would replace them after every task of a mailing, and each new process would
have to load the catalogue again.
"""

import time
from contextlib import suppress
from typing import Any

import psutil
from celery.signals import worker_ready
from celery.worker import state

MOST_IDLE_BYTES = 70_000_000  # of one process's own
LONG_TASK_SECONDS = 1
QUIET_SECONDS = 5


def renew_pool_when_idle() -> None:
    busy_at = time.time()

    def check(pool: Any) -> None:
        nonlocal busy_at
        now = time.time()
        starts = [request.time_start or now for request in list(state.active_requests)]
        if now - min(starts, default=now) > LONG_TASK_SECONDS:
            busy_at = now
        elif now - busy_at > QUIET_SECONDS:
            busy_at = now
            if _largest_child() > MOST_IDLE_BYTES:
                pool.restart()  # Each process first finishes any task that it has.

    def start_checking(sender: Any, **_: Any) -> None:
        sender.timer.call_repeatedly(LONG_TASK_SECONDS, check, (sender.pool,))

    worker_ready.connect(start_checking, weak=False)


def _largest_child() -> int:
    sizes = [0]
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            sizes.append(child.memory_full_info().uss)
    return max(sizes)
