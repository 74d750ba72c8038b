"""Time the whole weekly job, from the mailing's row to its last delivery, beside the plain way.

    python -m benchmarks.mail_speed [--shoppers 100000] [--garments 5000] [--database postgres]

Needs Linux, PostgreSQL and Redis. While each job runs, a shopper opens "For you" and another
presses Unsubscribe, about once a second.
"""

import argparse
import contextlib
import re
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.mail_sink import Sink
from tests.services import Postgres, Redis, wait_until
from tests.stylist.mail.stack import Stack

PLAIN_SAMPLE = 1000
DATABASES = {"postgres": "PostgreSQL", "sqlite": "SQLite"}
VISITORS = """
from django.test import Client
from stylist.mail.messages.links import token_for
client = Client()
client.force_login(User.objects.first())
leaver, _ = User.objects.get_or_create(email="leaver@example.com")
print(client.cookies["sessionid"].value, token_for(leaver.pk))
"""
DURATION = "m = Mailing.objects.last(); print((m.finished_at - m.created_at).total_seconds())"


@dataclass(frozen=True)
class Case:
    workers: int
    delay: float = 0
    share: float = 1  # With a slow server the rate is steady, and a part of the list shows it.


CASES = {
    "postgres": [Case(2), Case(1), Case(2, delay=0.05, share=0.1)],
    "sqlite": [Case(2), Case(1)],
}


@contextlib.contextmanager
def invented_shop(database: str, *, garments: int, shoppers: int) -> Iterator[Stack]:
    with contextlib.ExitStack() as resources:
        enter = resources.enter_context
        services = {"smtp": enter(Sink())}
        if database == "postgres":
            services |= {"postgres": enter(Postgres(durable=True)), "redis": enter(Redis())}
        stack = enter(Stack(enter(tempfile.TemporaryDirectory()), **services))
        stack.populate(garments=garments, shoppers=shoppers)
        stack.python("from benchmarks.sharing import count_stock; count_stock()")
        if stack.postgres:
            stack.query("VACUUM ANALYZE")  # As autovacuum has long since done in a real shop.
        yield stack


class Visitors:
    """Times a page that reads and a button that writes."""

    def __init__(self, stack: Stack) -> None:
        session, token = stack.python(VISITORS).split()
        self.requests = [
            urllib.request.Request(
                f"{stack.url}/for-you/", None, {"Cookie": f"sessionid={session}"}
            ),
            urllib.request.Request(f"{stack.url}/m/{token}/unsubscribe/", b""),
        ]

    def visit(self) -> list[float]:
        """Milliseconds for each. An error of any kind ends the benchmark."""
        times = []
        for request in self.requests:
            started = time.perf_counter()
            with urllib.request.urlopen(request) as response:
                response.read()
            times.append(1000 * (time.perf_counter() - started))
        return times


def start_processes(stack: Stack, workers: int) -> None:
    for name in ("web", "account", "beat"):
        stack.spawn(stack.command("run", name, "--port", stack.port))
    celery = ["nice", "-n", "5", sys.executable, "-m", "celery", "--quiet", "-A", "stylist"]
    # Celery retitles its processes, and they are found by this name.
    queue = ["-Q", "bulk", "-n", "bulk@%h"]
    stack.spawn([*celery, "worker", *queue, "-c", str(workers), "--without-mingle"])
    wait_until(lambda: stack.answers() and len(stack.bulk_workers()) == workers, timeout=300)


def peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def measure(stack: Stack, case: Case, shoppers: int) -> list[str]:
    stack.smtp.delay = 0
    plain = float(stack.run_module("benchmarks.mail_plain", min(PLAIN_SAMPLE, shoppers)))
    stack.smtp.delay = case.delay
    start_processes(stack, case.workers)
    visitors, visits = Visitors(stack), []
    for _ in range(8):
        visitors.visit()  # Warms each web process.

    stack.smtp.recipients.clear()
    expected = round(shoppers * case.share)
    mailing_id = stack.start_weekly(after_user=shoppers - expected)
    while not stack.is_finished(mailing_id):
        visits.append(visitors.visit())
        time.sleep(0.9)
    seconds = float(stack.python(DURATION))
    memory = max(map(peak_megabytes, stack.bulk_workers()))
    stack.kill_all()

    received = stack.smtp.recipients
    if not len(received) == len(set(received)) == expected:
        sys.exit(f"Expected {expected} messages, and {len(received)} arrived.")
    if "database is locked" in stack.log.read_text():
        sys.exit("A process logged “database is locked”.")
    rate, (page, button) = expected / seconds, np.percentile(visits, 95, axis=0)
    return [
        f"{case.workers} | {1000 * case.delay:.0f} ms | {expected:,}",
        f"{seconds:.0f} s | {rate:,.0f}",
        "– | –" if case.delay else f"{plain:.0f} | {rate / plain:.1f}×",
        f"{memory:.0f} MB | {page:.0f} ms | {button:.0f} ms",
    ]


def forget_mailings(stack: Stack) -> None:
    for table in ("mail_mailedgarment", "mail_delivery", "mail_stockshare", "mail_mailing"):
        stack.query(f"TRUNCATE {table} CASCADE" if stack.postgres else f"DELETE FROM {table}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the weekly mailing.")
    parser.add_argument("--shoppers", type=int, default=100_000)
    parser.add_argument("--garments", type=int, default=5_000)
    parser.add_argument("--database", choices=DATABASES, action="append")
    options = parser.parse_args()

    print(
        "| Database | Workers | Server delay | Mails | Time | A second | Plain way | Ratio "
        "| Largest worker | For you, p95 | Unsubscribe, p95 |"
    )
    print("|---" * 11 + "|")
    for database in options.database or DATABASES:
        with invented_shop(database, garments=options.garments, shoppers=options.shoppers) as stack:
            for case in CASES[database]:
                cells = [DATABASES[database], *measure(stack, case, options.shoppers)]
                print(f"| {' | '.join(cells)} |", flush=True)
                forget_mailings(stack)


if __name__ == "__main__":
    main()
