"""Time every page, email and command, on a small shop and a large one, on both databases.

    python -m benchmarks.whole_site [--size large] [--database sqlite] [--retired]

Each shop is built once and backed up. Every case restores that backup, runs the commands, and then
serves it with `serve` while its stock changes. `--retired` then adds ten times as many retired
garments, and visits again. Needs Linux, PostgreSQL, Redis and the vision model.
"""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import psutil

from benchmarks.mail_sink import Sink
from benchmarks.measuring import print_table
from benchmarks.visiting import (
    Change,
    Visitor,
    requests_a_second,
    time_after_drops,
    time_shop_pages,
    time_staff_pages,
)
from tests.installation import MANAGE, Installation
from tests.services import Postgres, Redis, wait_until

SIZES = {"small": (300, 20), "large": (50_000, 100_000)}
DATABASES = {"sqlite": "SQLite", "postgres": "PostgreSQL"}
COMMANDS = [
    "migrate",
    "create_staff owner@example.com",
    "export_catalog",
    "import_shoppers {}/customers.csv",
    "import_feedback {}/feedback.csv",
    "score {}/pairs.csv",
    "suggest {}/customers.csv",
    "export_shoppers",
    "create_api_key Shop",
    "send_weekly",
    "send_alerts",
    "import_catalog {}/arrivals.csv",
    "tag_photos {}/photo.jpg",
    "search --text raincoat",
    "teach_label Boho {}/label.csv",
    "import_looks {}/looks.csv",
    "score_outfits {}/outfits.csv",
    "compose_outfits --text wedding",
]

Column = dict[str, object]


def furnishing(shop: Installation, *arguments: object) -> str:
    command = [sys.executable, "-m", "benchmarks.furnishing", *map(str, arguments)]
    return subprocess.check_output(command, env=shop.env, cwd=MANAGE.parent, text=True)


def seconds_of(shop: Installation, *command: object) -> str:
    start = time.perf_counter()
    shop.run(*command)
    return f"{time.perf_counter() - start:.1f}"


def build(size: str, inputs: Path) -> Column:
    """Leave the shop's backup and the commands' files in `inputs`, unless they are there."""
    if (inputs / "shop.zip").exists():
        return {}
    inputs.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        shop = Installation(folder, STYLIST_VISION="on")
        furnishing(shop, inputs, "--fill", *SIZES[size])
        return {"backup": seconds_of(shop, "backup", inputs / "shop.zip")}


def time_commands(shop: Installation, inputs: Path) -> Column:
    times: Column = {"restore": seconds_of(shop, "restore", inputs / "shop.zip")}
    shop.python("Outbox.change(held=False)")
    for command in COMMANDS:
        name, *arguments = (word.format(inputs) for word in command.split())
        times[name] = seconds_of(shop, name, *arguments)
    return times


@contextlib.contextmanager
def changing(shop: Installation) -> Iterator[Change]:
    command, pipe = [sys.executable, "-m", "benchmarks.shop_changes"], subprocess.PIPE
    with subprocess.Popen(
        command, env=shop.env, cwd=MANAGE.parent, stdin=pipe, stdout=pipe, text=True
    ) as store:

        def change(name: str) -> None:
            print(name, file=store.stdin, flush=True)
            if not (store.stdout and store.stdout.readline()):
                raise SystemExit(f"The change “{name}” failed.")

        yield change


def memory_of(server: psutil.Process) -> dict[str, int]:
    """Proportional megabytes, in which shared pages are divided between their users."""
    memory = {"serve itself": server.memory_full_info().pss}
    for child in server.children():
        title = " ".join(child.cmdline())
        name = next(
            (name for name in ("account", "bulk", "vision", "beat") if name in title), "web"
        )
        memory[name] = sum(process.memory_full_info().pss for process in (child, *child.children()))
    memory["In all"] = sum(memory.values())
    return {f"{name}, MB": round(size / 1e6) for name, size in memory.items()}


def is_healthy(shop: Installation) -> bool:
    with contextlib.suppress(OSError), urllib.request.urlopen(f"{shop.url}/health/"):
        return True
    return False


def settle(server: psutil.Process, *, seconds: int) -> None:
    """Wait until the workers have had nothing to do for this long."""
    quiet = 0
    while quiet < seconds:
        before = _processor_seconds(server)
        time.sleep(1)
        quiet = 0 if _processor_seconds(server) - before > 0.6 else quiet + 1


def _processor_seconds(server: psutil.Process) -> float:
    total = 0.0
    for process in server.children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])  # with those of its children that have ended
    return total


def under_load(
    server: psutil.Process, port: int, shoppers: list[Visitor], change: Change, seconds: float
) -> Column:
    settle(server, seconds=3)
    rate = requests_a_second(port, shoppers, seconds, change)
    busy = memory_of(server)["In all, MB"]
    settle(server, seconds=8)  # Processes that a job has grown are replaced meanwhile.
    return {"Requests a second": round(rate), "In all under load, MB": busy, **memory_of(server)}


def measure(
    database: str, inputs: Path, *, load_seconds: float, retired: bool
) -> dict[str, list[Column]]:
    """For the shop as it is, and perhaps with retired garments: a column for each table."""
    with contextlib.ExitStack() as resources:
        enter = resources.enter_context
        settings = {"STYLIST_VISION": "on", "EMAIL_URL": enter(Sink()).url}
        if database == "postgres":
            settings["DATABASE_URL"] = enter(Postgres(durable=True)).url
            settings["REDIS_URL"] = enter(Redis()).url
        folder = enter(tempfile.TemporaryDirectory())
        shop = Installation(folder, STYLIST_API_KEY_RATE="100000", **settings)
        commands = time_commands(shop, inputs)
        visitors, change = json.loads(furnishing(shop, inputs)), enter(changing(shop))
        server = psutil.Process(enter(shop.serving()).pid)
        wait_until(lambda: is_healthy(shop), what="every process")
        settle(server, seconds=16)  # longer than the sweeps' period
        load = partial(under_load, server, shop.port, visitors["shoppers"], change, load_seconds)

        pages: Column = {**time_shop_pages(shop.port, visitors, change)}
        pages |= time_staff_pages(shop.port, visitors, change)
        pages |= time_after_drops(shop.port, visitors, change)
        cases = {"": [pages, commands, load()]}
        if retired:
            change("retire")
            settle(server, seconds=16)
            cases[", with retired"] = [{**time_shop_pages(shop.port, visitors, change)}, {}, load()]
        return cases


def main() -> None:
    parser = argparse.ArgumentParser(description="Time every page, email and command.")
    parser.add_argument("--size", choices=SIZES, action="append")
    parser.add_argument("--database", choices=DATABASES, action="append")
    parser.add_argument("--load-seconds", type=float, default=10)
    parser.add_argument("--retired", action="store_true")
    parser.add_argument(
        "--keep", type=Path, help="a folder that saves building the shops next time"
    )
    options = parser.parse_args()

    headings = ("Page: first visit / p95, ms", "Command, seconds", "Under load")
    tables: list[dict[str, Column]] = [defaultdict(dict) for _ in headings]
    with tempfile.TemporaryDirectory() as scratch:
        for size in options.size or SIZES:
            inputs = (options.keep or Path(scratch)).resolve() / size
            building = build(size, inputs)
            for database in options.database or DATABASES:
                cases = measure(
                    database, inputs, load_seconds=options.load_seconds, retired=options.retired
                )
                cases[""][1] |= building if database == "sqlite" else {}
                for case, columns in cases.items():
                    title = f"{size.capitalize()}, {DATABASES[database]}{case}"
                    for table, column in zip(tables, columns, strict=True):
                        for name, figure in column.items():
                            table[name][title] = figure
    for heading, table in zip(headings, tables, strict=True):
        print_table([{heading: name, **figures} for name, figures in table.items()])


if __name__ == "__main__":
    main()
