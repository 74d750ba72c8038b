"""Time every page, email and command, on a small shop and a large one, on both databases.

    python -m benchmarks.whole_site [--size large] [--database sqlite]

Each shop is built once and backed up. Every case restores that backup, runs the commands, and then
serves it with `serve`. Needs Linux, PostgreSQL, Redis and the vision model.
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
from pathlib import Path

import psutil

from benchmarks.mail_sink import Sink
from benchmarks.measuring import print_table
from benchmarks.visiting import requests_a_second, time_pages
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
    "send_weekly",
    "import_catalog {}/arrivals.csv",
    "tag_photos {}/photo.jpg",
    "search --text raincoat",
    "teach_label Boho {}/label.csv",
    "import_looks {}/looks.csv",
    "score_outfits {}/outfits.csv",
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


def memory_of(server: psutil.Process) -> Column:
    """Proportional megabytes, in which shared pages are divided between their users."""
    memory: Column = {"serve itself, MB": server.memory_full_info().pss >> 20}
    for child in server.children():
        family = [child, *child.children()]
        total = sum(process.memory_full_info().pss for process in family) >> 20
        memory[f"{child.cmdline()[3]}, MB"] = total
    return memory


def is_healthy(shop: Installation) -> bool:
    with contextlib.suppress(OSError), urllib.request.urlopen(f"{shop.url}/health/"):
        return True
    return False


def settle(server: psutil.Process) -> None:
    """Wait until the workers have caught up with what the commands left them."""
    quiet, family = 0, server.children(recursive=True)
    while quiet < 18:  # longer than the sweeps' period
        before = sum(process.cpu_times().user for process in family)
        time.sleep(1)
        is_busy = sum(process.cpu_times().user for process in family) - before > 0.6
        quiet = 0 if is_busy else quiet + 1


def measure(database: str, inputs: Path, load_seconds: float) -> tuple[Column, Column, Column]:
    with contextlib.ExitStack() as resources:
        enter = resources.enter_context
        settings = {"STYLIST_VISION": "on", "EMAIL_URL": enter(Sink()).url}
        if database == "postgres":
            settings["DATABASE_URL"] = enter(Postgres(durable=True)).url
            settings["REDIS_URL"] = enter(Redis()).url
        shop = Installation(enter(tempfile.TemporaryDirectory()), **settings)
        commands = time_commands(shop, inputs)
        visitors = json.loads(furnishing(shop, inputs))
        server = psutil.Process(enter(shop.serving()).pid)
        wait_until(lambda: is_healthy(shop), what="every process")
        settle(server)
        pages: Column = dict(time_pages(shop.port, visitors))
        rate = requests_a_second(shop.port, visitors["shoppers"], load_seconds)
        return pages, commands, {"Requests a second": round(rate), **memory_of(server)}


def main() -> None:
    parser = argparse.ArgumentParser(description="Time every page, email and command.")
    parser.add_argument("--size", choices=SIZES, action="append")
    parser.add_argument("--database", choices=DATABASES, action="append")
    parser.add_argument("--load-seconds", type=float, default=60)
    parser.add_argument(
        "--keep", type=Path, help="a folder that saves building the shops next time"
    )
    options = parser.parse_args()

    headings = ("Page: first visit / warm p95, ms", "Command, seconds", "Under load")
    tables: list[dict[str, Column]] = [defaultdict(dict) for _ in headings]
    with tempfile.TemporaryDirectory() as scratch:
        for size in options.size or SIZES:
            inputs = (options.keep or Path(scratch)).resolve() / size
            building = build(size, inputs)
            for database in options.database or DATABASES:
                pages, commands, load = measure(database, inputs, options.load_seconds)
                commands |= building if database == "sqlite" else {}
                for table, column in zip(tables, (pages, commands, load), strict=True):
                    for name, figure in column.items():
                        table[name][f"{size.capitalize()}, {DATABASES[database]}"] = figure
    for heading, table in zip(headings, tables, strict=True):
        print_table([{heading: name, **figures} for name, figures in table.items()])


if __name__ == "__main__":
    main()
