"""A running shop of invented shoppers, the faults to inflict on it, and the verdict afterwards.

The fault tests and the mail benchmarks share this, so that they differ only in size.
"""

import contextlib
import os
import signal
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import psycopg

from tests.installation import MANAGE, Installation
from tests.services import wait_until

BULK_WORKERS = 2  # What `serve` starts.


class Stack(Installation):
    """Without `postgres` and `redis` it is the one-machine shop, on SQLite."""

    def __init__(self, folder, *, smtp, postgres=None, redis=None, **settings):
        if postgres:
            settings |= {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        super().__init__(folder, EMAIL_URL=smtp.url, OMP_NUM_THREADS="1", **settings)
        self.smtp, self.postgres, self.redis = smtp, postgres, redis
        self.log = self.folder / "log"
        self.processes = []
        self.connections = int(settings.get("MAIL_CONNECTIONS", 8))
        self.lease = int(settings.get("MAIL_LEASE_SECONDS", 60))

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill_all()

    def run_module(self, *args):
        command = [sys.executable, "-m", *map(str, args)]
        return subprocess.check_output(command, env=self.env, cwd=MANAGE.parent, text=True)

    def populate(self, *, garments, shoppers):
        self.run_module("benchmarks.synthetic", "--garments", garments, "--shoppers", shoppers)

    def spawn(self, command):
        with self.log.open("ab") as log:
            process = subprocess.Popen(
                command, env=self.env, cwd=MANAGE.parent, stderr=log, process_group=0
            )
        self.processes.append(process)
        return process

    def serve(self):
        self.spawn(self.command("serve", "--port", self.port))
        wait_until(self.answers, timeout=300, what="serve")

    def kill_all(self):
        while self.processes:
            process = self.processes.pop()
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def bulk_workers(self):
        """The ids of our processes that send: the children of the bulk queue's Celery."""
        ours = {str(process.pid) for process in self.processes}
        table = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,pgid=,args="], text=True)
        rows = [line.split(maxsplit=3) for line in table.splitlines()]
        bulk = {
            pid: parent for pid, parent, group, args in rows if group in ours and " bulk" in args
        }
        return [int(pid) for pid, parent in bulk.items() if parent in bulk]

    def query(self, sql):
        if self.postgres:
            connection = psycopg.connect(self.postgres.url, autocommit=True)
        else:
            path = self.folder / "stylist.sqlite3"
            connection = sqlite3.connect(path, timeout=60, isolation_level=None)
        with contextlib.closing(connection):
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def start_weekly(self, *, after_user=0):
        """Start some past week's mail, so that a shop can run many, and return its id."""
        number = len(self.query("SELECT id FROM mail_mailing")) + 1
        fields = f"kind='weekly', week='2001-W{number:02}', planned_up_to={after_user}"
        code = (
            "from stylist.mail.runner import work_on_mailings;"
            f"Shop.change(mails_a_week={number + 3});"  # They all leave on the same day.
            f"print(Mailing.objects.create({fields}).pk); work_on_mailings.delay()"
        )
        return int(self.python(code))

    def is_finished(self, mailing_id):
        time.sleep(0.1)
        return self.query(
            f"SELECT 1 FROM mail_mailing WHERE id = {mailing_id} AND status = 'finished'"
        )


# Each fault returns how many sending slots it interrupted: the most unknowns it may leave.


def kill_a_worker(stack):
    [pid, *_] = wait_until(lambda: list(filter(_is_sending, stack.bulk_workers())), what="a sender")
    os.kill(pid, signal.SIGKILL)
    return stack.connections


def lose_redis(stack):
    stack.redis.flush()
    stack.redis.stop()
    time.sleep(stack.lease / 3)  # Until the turn that is under way has failed to queue the next.
    stack.redis.start()
    return 0


def restart_postgres(stack):
    stack.postgres.restart()
    return BULK_WORKERS * stack.connections


def spoil_smtp(stack):
    stack.smtp.faults += ["451 Try later", "drop", "451 Try later", "stall", "421 Closing"]
    return 2


def kill_serve(stack):
    stack.kill_all()
    stack.serve()
    return BULK_WORKERS * stack.connections


def _is_sending(pid):
    """A worker has more than one thread only while it has connections open."""
    return len(list(Path(f"/proc/{pid}/task").glob("*"))) > 1


@dataclass
class Verdict:
    shoppers: int
    received: int
    duplicates: int
    failed: int
    unknown: int
    slots_interrupted: int
    missed: int  # Neither received nor shown as failed or unknown.
    misrecorded: int  # Received, yet shown as neither sent nor unknown.
    longest_pause: float

    @property
    def holds(self):
        is_exact = not (self.duplicates or self.missed or self.misrecorded)
        return is_exact and self.unknown <= self.slots_interrupted


def mail_through(stack, faults, *, timeout):
    """Run one weekly mail, with the faults spread evenly over it."""
    invented = "SELECT email FROM accounts_user WHERE email LIKE 'shopper%'"
    everyone = {email for (email,) in stack.query(invented)}
    smtp = stack.smtp
    before = len(smtp.recipients)
    mailing_id = stack.start_weekly()

    def await_messages(count):
        def has_arrived():
            return len(smtp.recipients) >= count

        wait_until(lambda: has_arrived() or stack.is_finished(mailing_id), timeout=timeout)
        if not has_arrived():
            raise RuntimeError("The mailing ended before every fault had struck it.")

    slots, pauses = 0, []
    for number, fault in enumerate(faults, 1):
        await_messages(before + len(everyone) * number // (len(faults) + 2))
        struck = time.monotonic()
        slots += fault(stack)
        # More than the connections could have had in flight, so sending has really resumed.
        await_messages(len(smtp.recipients) + BULK_WORKERS * stack.connections + 1)
        pauses.append(time.monotonic() - struck)
    wait_until(lambda: stack.is_finished(mailing_id), timeout=timeout, what="the mailing to end")

    received = Counter(smtp.recipients[before:])
    shown = _addresses_by_state(stack, mailing_id)
    return Verdict(
        shoppers=len(everyone),
        received=received.total(),
        duplicates=received.total() - len(received),
        failed=len(shown["failed"]),
        unknown=len(shown["unknown"]),
        slots_interrupted=slots,
        missed=len(everyone - received.keys() - shown["failed"] - shown["unknown"]),
        misrecorded=len(received.keys() - shown["sent"] - shown["unknown"]),
        longest_pause=max(pauses),
    )


def _addresses_by_state(stack, mailing_id):
    rows = stack.query(
        "SELECT state, email FROM mail_delivery JOIN accounts_user u ON u.id = user_id"
        f" WHERE mailing_id = {mailing_id}"
    )
    states = ("sent", "failed", "unknown")
    return {state: {email for theirs, email in rows if theirs == state} for state in states}
