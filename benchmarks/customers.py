"""Time the import of a large shop's customers and orders, as Shopify exports them."""

import argparse
import csv
import resource
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from benchmarks.synthetic import add_garments, throwaway_shop

GARMENTS = 5_000
# Shopify's export has 79 columns. Those that we do not read still have to be parsed.
ORDER_COLUMNS = 79
ORDER_HEADER = (
    "Name",
    "Email",
    "Created at",
    "Lineitem quantity",
    "Lineitem name",
    "Lineitem price",
    "Lineitem sku",
    "Financial Status",
    "Cancelled at",
    "Refunded Amount",
)
ADDRESS = ("A Customer", "12 Long Example Street", "Exampleton", "EX1 2MP", "GB", "+44 1632 960000")


def customer_rows(count: int) -> Iterator[tuple[str, ...]]:
    yield (
        "Email",
        "Accepts Email Marketing",
        "Name",
        "Address1",
        "City",
        "Zip",
        "Country",
        "Phone",
    )
    for number in range(count):
        yield (f"customer{number}@example.com", "yes" if number % 3 else "no", *ADDRESS)


def order_rows(lines: int, customers: int, skus: list[str]) -> Iterator[tuple[object, ...]]:
    """Orders of one to four lines, of which one in twenty is refunded."""
    random, start = Random(0), datetime(2020, 1, 1, tzinfo=UTC)
    yield (*ORDER_HEADER, *(f"Other {n}" for n in range(len(ORDER_HEADER), ORDER_COLUMNS)))
    while lines:
        email = f"customer{random.randrange(customers)}@example.com"
        order = (f"#{lines}", email, f"{start + timedelta(minutes=lines):%Y-%m-%d %H:%M:%S %z}")
        status = "refunded" if random.random() < 0.05 else "paid"
        first_line_only: tuple[str, ...] = (status, "", "0.00", *ADDRESS * 4)
        for sku in random.sample(skus, min(lines, random.randint(1, 4))):
            row = (*order, 1, f"Garment {sku}", "49.00", sku, *first_line_only)
            yield row + ("",) * (ORDER_COLUMNS - len(row))
            first_line_only = ()
            lines -= 1


def timed_import(command: str, rows: Iterator[tuple[object, ...]]) -> tuple[float, float]:
    """Seconds on the clock and on the processor."""
    from django.core.management import call_command

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export.csv")
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        clock, processor = time.perf_counter(), time.process_time()
        call_command(command, path)
        return time.perf_counter() - clock, time.process_time() - processor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--customers", type=int, default=100_000)
    parser.add_argument("--lines", type=int, default=1_000_000)
    options = parser.parse_args()
    with throwaway_shop():
        from catalog.models import Garment
        from recommender.models import Shopper
        from stylist.customers.models import OrderLine

        add_garments(GARMENTS)
        skus = list(Garment.objects.values_list("sku", flat=True))
        customers = timed_import("import_shoppers", customer_rows(options.customers))
        orders = timed_import("import_feedback", order_rows(options.lines, options.customers, skus))
        again = timed_import("import_feedback", order_rows(options.lines, options.customers, skus))
        stored = Shopper.objects.count(), OrderLine.objects.count()

    print("| Step | Rows stored | Seconds | Processor seconds |\n|---|---:|---:|---:|")
    print(f"| Customers | {stored[0]:,} | {customers[0]:.1f} | {customers[1]:.1f} |")
    print(f"| Order lines, with the refit | {stored[1]:,} | {orders[0]:.1f} | {orders[1]:.1f} |")
    print(f"| Both | | {customers[0] + orders[0]:.1f} | {customers[1] + orders[1]:.1f} |")
    print(f"| The same order lines again | | {again[0]:.1f} | {again[1]:.1f} |")
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB")
    if stored != (options.customers, options.lines):
        raise SystemExit("Rows were lost or doubled.")


if __name__ == "__main__":
    main()
