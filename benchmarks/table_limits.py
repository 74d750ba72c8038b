"""The memory that imports take at the stated limits, and how soon what is beyond them is refused.

    python -m benchmarks.table_limits [--checkout FOLDER] [WORD...]

Only the cases whose names hold one of the words are run. `--checkout` measures another version.
"""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from benchmarks import limit_files as files
from benchmarks.customers import customer_rows, order_rows
from benchmarks.limit_files import garment_rows, write_apart, write_csv, write_feed, write_workbook
from benchmarks.measuring import print_table
from tests.installation import MANAGE, Installation

GARMENTS = 2_000
SKUS = [f"G{number}-XS" for number in range(GARMENTS)]
CATALOGUE, CUSTOMERS, ORDERS = "import_catalog", "import_shoppers", "import_feedback"

CASES: dict[str, tuple[str, Callable[[Path], None]]] = {
    "Catalogue at the limits of garments, text and cells": (
        CATALOGUE,
        lambda path: write_csv(path, garment_rows(150_000, text=850, sizes=3, width=66)),
    ),
    "Feed of 50,000 garments in four sizes": (
        CATALOGUE,
        lambda path: write_feed(path, garment_rows(50_000, text=1500, sizes=4)),
    ),
    "Customers, 500,000": (CUSTOMERS, lambda path: write_csv(path, customer_rows(500_000))),
    "Order lines, 1,200,000": (
        ORDERS,
        lambda path: write_csv(path, order_rows(1_200_000, 100_000, SKUS)),
    ),
    "Ratings, 2,500,000": (
        ORDERS,
        lambda path: write_csv(path, files.rating_rows(2_500_000, shoppers=100_000, skus=SKUS)),
    ),
    "Workbook of a million order lines": (
        ORDERS,
        lambda path: write_workbook(path, (row[:8] for row in order_rows(10**6, 100_000, SKUS))),
    ),
    "Beyond: 400 MB of descriptions": (
        CATALOGUE,
        lambda path: write_csv(path, garment_rows(100_000, text=4000)),
    ),
    "Beyond: a stray cell at AZ1048576": (CATALOGUE, files.write_stray_cell),
    "Beyond: a row of 100 million commas": (
        CATALOGUE,
        lambda path: write_csv(path, chain(garment_rows(2, text=0), [[""] * 10**8])),
    ),
}


def measure(shop: Installation, command: str, path: Path) -> dict[str, object]:
    """The peak is that of the command, or of the process that opens a workbook if it is higher."""
    with tempfile.TemporaryFile("w+") as said:
        process = subprocess.Popen(shop.command(command, path), env=shop.env, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        said.seek(0)
        return {
            "File MB": round(path.stat().st_size / 10**6),
            "CPU s": round(usage.ru_utime + usage.ru_stime),
            "Peak MB": usage.ru_maxrss // 1024,
            "Outcome": said.readlines()[-1].strip()[:90] if status else "imported",
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--checkout", type=Path, default=MANAGE.parent)
    options = parser.parse_args()
    results = []
    for name, (command, write) in CASES.items():
        if not any(word in name for word in options.words):
            continue
        with tempfile.TemporaryDirectory() as folder:
            shop, path = Installation(Path(folder, "shop")), Path(folder, "table")
            shop.program = options.checkout / "manage.py"
            shop.run("migrate")
            if command == ORDERS:
                write_csv(path, garment_rows(GARMENTS, text=0))
                shop.run(CATALOGUE, path)
            if name.startswith("Ratings"):  # Unlike an order, a rating adds no customer.
                write_csv(path, customer_rows(100_000))
                shop.run(CUSTOMERS, path)
            write_apart(write, path)
            results.append({"File": name, **measure(shop, command, path)})
    print_table(results)


if __name__ == "__main__":
    main()
