"""What the photo indexer spends on each kind of change to a large shop.

    python -m benchmarks.tagging_speed [--garments 50000]

The photos' vectors are planted, so the figures leave out encoding.
"""

import argparse
import io
import itertools
import time
from collections.abc import Callable
from unittest import mock

from django.core.management import call_command

from benchmarks import synthetic
from benchmarks.measuring import apart, print_table
from benchmarks.planted_photos import plant_photos


def changes(garments: int) -> dict[str, Callable[[], object]]:
    from catalog.corrections import correct_garment
    from catalog.models import Garment, Term
    from catalog.vocabulary import edit_term

    seeds = itertools.count()

    def add(count: int) -> None:
        synthetic.add_garments(count, seed=(seed := next(seeds)))
        added = Garment.objects.filter(sku__startswith=f"S{seed}-")
        plant_photos(list(added.values_list("pk", flat=True)))

    def correct(**values: object) -> None:
        correct_garment(garment=Garment.objects.earliest("pk"), values=values)

    def rename() -> None:
        edit_term(term=Term.objects.get(attribute="colour", name="Red"), name="Ruby", synonyms=[])

    return {
        f"The first {garments:,} garments": lambda: add(garments),
        "A price and stock": lambda: Garment.objects.filter(pk=1).update(price=7, in_stock=False),
        "Staff correct a colour": lambda: correct(colour="Pink"),
        "100 new garments": lambda: add(100),
        "A colour is renamed": rename,
    }


def measure(garments: int) -> list[dict[str, object]]:
    from catalog.vision.indexer import index_for_a_while
    from catalog.vision.tagging.tagger import Tagger

    call_command("download_model", stdout=io.StringIO())
    rows: list[dict[str, object]] = []
    for name, change in changes(garments).items():
        change()
        with mock.patch.object(Tagger, "tag", autospec=True, side_effect=Tagger.tag) as tag:
            start = time.process_time()
            for _ in range(2):  # The worker's next sweep may find that its own writes made work.
                index_for_a_while(seconds=600)
            spent = time.process_time() - start
        tagged = sum(len(call.args[1]) for call in tag.call_args_list)
        rows.append({"Change": name, "Garments tagged": f"{tagged:,}", "Processor seconds": spent})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--garments", type=int, default=50_000)
    options = parser.parse_args()
    with synthetic.throwaway_shop():
        print_table(apart(measure, options.garments))


if __name__ == "__main__":
    main()
