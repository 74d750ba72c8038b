"""How fast a catalogue imports: rows beside django-import-export, memory, and photos.

    python -m benchmarks.importing [--rows N] [--data FOLDER]

Each figure comes from a new process with a new shop. With DATABASE_URL set, the shop is in that
database, which must hold no garments. `--data` adds the real photos of FOLDER/photos/hm.
"""

import argparse
import io
import multiprocessing
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.catalogue_files import COLUMNS, write_photos, write_shopify_export, write_table
from benchmarks.synthetic import throwaway_shop

Importer = Callable[[Path], None]


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    garments: int


def upload_importer() -> Importer:
    """Read, stage and publish: all that an upload in the browser waits for."""
    from stylist.publishing.publish_and_mail import import_catalogue

    def run(path: Path) -> None:
        import_catalogue(path=path, download=False)

    return run


def stylist_importer() -> Importer:
    """The whole command, which goes on to work out every garment's labels."""
    from django.core.management import call_command

    from stylist.management.commands.import_catalog import Command

    return lambda path: call_command(Command(), path, no_download=True, stderr=io.StringIO())


def peer_importer(**options: Any) -> Importer:
    """django-import-export, writing the same columns into the same table."""
    import tablib
    from import_export.resources import ModelResource

    from catalog.models import Garment

    meta = {"model": Garment, "fields": COLUMNS, "import_id_fields": ["sku"], **options}

    class GarmentResource(ModelResource):
        Meta = type("Meta", (), meta)

        def before_save_instance(self, instance: Garment, row: Any, **kwargs: Any) -> None:
            instance.import_key = instance.sku

    def run(path: Path) -> None:
        rows = tablib.Dataset().load(path.read_text(), format="csv")
        GarmentResource().import_data(rows, raise_errors=True)

    return run


def bulk_peer_importer() -> Importer:
    """The quickest settings that it documents, with which it can only add rows."""
    return peer_importer(use_bulk=True, skip_diff=True, force_init_instance=True)


def measure(make_importer: Callable[[], Importer], *paths: Path) -> list[Run]:
    """Import each path in turn into one new shop."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_measure, make_importer, paths).result()


def _measure(make_importer: Callable[[], Importer], paths: Sequence[Path]) -> list[Run]:
    os.environ["STYLIST_VISION"] = "off"
    with throwaway_shop():
        from django.db import connection

        from catalog.models import Garment

        if Garment.objects.exists():
            raise SystemExit("DATABASE_URL must name a database with no garments.")
        importer, runs = make_importer(), []
        for path in paths:
            started, cpu_started = time.perf_counter(), time.process_time()
            importer(path)
            seconds, cpu = time.perf_counter() - started, time.process_time() - cpu_started
            runs.append(Run(seconds, cpu, _peak_megabytes(), Garment.objects.count()))
        if connection.vendor == "postgresql":
            connection.cursor().execute("TRUNCATE catalog_batch, catalog_garment CASCADE")
        return runs


def _peak_megabytes() -> float:
    """From Linux's own count, because getrusage's includes the process that started this one."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def time_rows(folder: Path, rows: int, peer_rows: int) -> Iterator[str]:
    table = write_table(folder / "table.csv", rows)
    repriced = write_table(folder / "repriced.csv", rows, discount=1)
    sample = write_table(folder / "sample.csv", peer_rows)
    first, again, changed = measure(stylist_importer, table, table, repriced)
    (peer,) = measure(peer_importer, sample)
    (bulk_peer,) = measure(bulk_peer_importer, sample)
    results = [
        ("django-import-export", peer_rows, peer),
        ("django-import-export, bulk mode", peer_rows, bulk_peer),
    ]
    for size in (rows // 10, rows * 3 // 10):
        (run,) = measure(stylist_importer, write_table(folder / f"{size}.csv", size))
        results.append(("Stylist", size, run))
    (words,) = measure(stylist_importer, write_table(folder / "words.csv", rows, attributes=False))
    (shopify,) = measure(stylist_importer, write_shopify_export(folder / "shopify.csv", rows))
    results += [
        ("Stylist", rows, first),
        ("Stylist, until published", rows, *measure(upload_importer, table)),
        ("Stylist, the same file again", rows, again),
        ("Stylist, every price changed", rows, changed),
        ("Stylist, attributes from words alone", rows, words),
        ("Stylist, a Shopify export", rows, shopify),
    ]
    yield "| Import | Rows | Garments | Seconds | CPU s | Rows/s | Times the peer | Peak MB |"
    yield "|---" + "|--:" * 7 + "|"
    for name, count, run in results:
        rate = count / run.seconds
        yield (
            f"| {name} | {count:,} | {run.garments:,} | {run.seconds:.1f} | {run.cpu_seconds:.1f} "
            f"| {rate:,.0f} | {rate * peer.seconds / peer_rows:.1f} | {run.megabytes:.0f} |"
        )


def time_photos(sets: dict[str, Path]) -> Iterator[str]:
    yield "| Photos | Count | Seconds | Photos a second | Cores busy | Peak MB |"
    yield "|---|--:|--:|--:|--:|--:|"
    for name, folder in sets.items():
        (run,) = measure(stylist_importer, folder)
        yield (
            f"| {name} | {run.garments:,} | {run.seconds:.1f} | {run.garments / run.seconds:.1f} "
            f"| {run.cpu_seconds / run.seconds:.1f} of {os.cpu_count()} | {run.megabytes:.0f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Time catalogue imports.")
    parser.add_argument("--rows", type=int, default=100_000, help="0 skips the tables")
    parser.add_argument("--peer-rows", type=int, help="time the peer on fewer rows")
    parser.add_argument("--photos", type=int, default=40, help="how many 12-megapixel photos")
    parser.add_argument("--data", type=Path, help="a folder that holds photos/hm/images")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="stylist-benchmark-") as name:
        folder, sets = Path(name), {}
        if options.rows:
            print(*time_rows(folder, options.rows, options.peer_rows or options.rows), "", sep="\n")
        if options.photos:
            sets["12-megapixel JPEGs"] = write_photos(folder / "photos", options.photos)
        if options.data:
            sets["photos/hm"] = options.data / "photos/hm/images"
        if sets:
            print(*time_photos(sets), sep="\n")


if __name__ == "__main__":
    main()
