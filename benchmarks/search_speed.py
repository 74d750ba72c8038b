"""How fast the search pages answer, in an invented shop where every garment has a photo vector.

    python -m benchmarks.search_speed

The encoder and the pages are the real ones. The garments' vectors are those of a few drawings with
noise added, since encoding so many photos would take an hour. Memory is read on Linux only.
"""

import argparse
import io
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management import call_command
from PIL import Image

from benchmarks import synthetic
from benchmarks.measuring import apart, print_table, seconds_of
from benchmarks.planted_photos import DRAWINGS, plant_photos
from stylist.demo.collection import sample_pictures

QUERIES = (
    "floral midi dress for a summer wedding under 80",
    "something cosy for a cold evening",
    "black boots",
    "smart jacket, not leather",
    "what to wear to a job interview",
    "red or pink tops between 20 and 50",
    "men's linen shirt for the beach",
    "maker 7 trainers",
)


def build(garments: int, shoppers: int) -> list[dict[str, object]]:
    from catalog.models import Garment
    from catalog.vision.indexer import index_catalogue
    from catalog.vision.vectors import current_vectors

    call_command("download_model", stdout=io.StringIO())
    synthetic.build_shop(garments=garments, shoppers=shoppers)
    plant_photos(list(Garment.objects.values_list("pk", flat=True)))
    steps = {"Write the shared matrix": current_vectors, "Fit the tagger and fill": index_catalogue}
    return [{"Step": step, "Seconds": f"{seconds_of(run):.1f}"} for step, run in steps.items()]


def visit(visits: int) -> tuple[list[dict[str, object]], dict[str, object]]:
    from django.test import Client

    from catalog.models import Garment
    from stylist.accounts.models import User

    # Each visit is another shopper's, so that none meets the limit on uploads.
    users = list(User.objects.all())
    User.objects.update(is_staff=True)
    clients = [Client(headers={"host": "localhost"}) for _ in users]
    for client, user in zip(clients, users, strict=True):
        client.force_login(user)
    photos = [as_upload(picture) for picture in sample_pictures(DRAWINGS)]
    ids = list(Garment.objects.values_list("pk", flat=True)[:visits])
    clients[0].get("/for-you/")
    before = memory()
    pages: dict[str, Callable[[Client, int], Any]] = {
        "Words": lambda client, n: client.get("/search/", {"q": QUERIES[n % len(QUERIES)]}),
        "Photo": lambda client, n: client.post("/search/", {"photo": photos[n % DRAWINGS]()}),
        "More like this": lambda client, n: client.get(f"/garments/{ids[n]}/similar/"),
        "Staff: photo tags": lambda client, n: client.get("/staff/tags/"),
    }
    table = [{"Page": name} | time_page(page, clients) for name, page in pages.items()]
    return table, {f"{kind} MB": size - before[kind] for kind, size in memory().items()}


def time_page(page: Callable[[Any, int], Any], clients: Iterable[Any]) -> dict[str, object]:
    clocks = []
    for number, client in enumerate(clients):
        start = np.array([time.perf_counter(), time.process_time()])
        response = page(client, number)
        clocks.append(1000 * ([time.perf_counter(), time.process_time()] - start))
        if response.status_code != 200 or "notice error" in response.text:
            raise SystemExit(f"The page failed with status {response.status_code}.")
    (first, _), *rest = clocks
    (median, _), (slow, slow_cpu) = np.percentile(rest, [50, 95], axis=0)
    figures = {"First, ms": first, "Median, ms": median, "p95, ms": slow, "p95, CPU ms": slow_cpu}
    return {name: round(figure) for name, figure in figures.items()}


def as_upload(picture: Image.Image) -> Callable[[], io.BytesIO]:
    """At the size that the page's script sends."""
    file = io.BytesIO()
    picture.resize((1050, 1400)).save(file, "JPEG", quality=90)
    return lambda: io.BytesIO(file.getvalue())


def memory() -> dict[str, int]:
    kinds = {"RssAnon:": "Searching adds: private", "RssFile:": "Shared"}
    lines = (line.split() for f in Path("/proc/self").glob("status") for line in f.open())
    return {kinds[name]: int(size[0]) // 1024 for name, *size in lines if name in kinds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--garments", type=int, default=50_000)
    parser.add_argument("--visits", type=int, default=60)
    options = parser.parse_args()
    with synthetic.throwaway_shop():
        print_table(apart(build, options.garments, options.visits))
        pages, added_memory = apart(visit, options.visits)
        print_table(pages)
        print_table([added_memory])


if __name__ == "__main__":
    main()
