"""Change a running shop as its store would. `benchmarks.whole_site` runs this.

Each line of standard input names a change, and is answered once that is committed.
"""

import itertools
import sys
from dataclasses import dataclass, field
from datetime import timedelta

import numpy as np

from benchmarks import synthetic

DROP_SIZE = 100
RETIRED_LIKES = 10  # for each shopper, which is as many as they have of garments on sale


@dataclass
class Store:
    ids: list[int]  # of the garments on sale at the start
    rng: np.random.Generator = field(default_factory=np.random.default_rng)

    def stock(self) -> None:
        """One garment's price moves, and its sizes sell out or come back."""
        from django.db import transaction
        from msgspec.structs import replace

        from catalog.stock import change_stock, load_variants, lock_catalogue
        from catalog.variants import StockChange

        pk, price = self.ids[self.rng.integers(len(self.ids))], int(self.rng.integers(10, 200))
        with transaction.atomic():
            lock_catalogue()
            before = load_variants([pk])[pk]
            after = [replace(v, price=price, in_stock=self.rng.random() < 0.7) for v in before]
            change_stock([StockChange(pk, before, after)])

    def drop(self) -> None:
        """New garments arrive with their photos, and an old one is retired."""
        from benchmarks.planted_photos import plant_photos
        from catalog.models import Garment

        last = Garment.objects.latest("pk").pk
        synthetic.add_garments(DROP_SIZE, seed=last)
        plant_photos(list(Garment.objects.filter(pk__gt=last).values_list("pk", flat=True)))
        Garment.objects.filter(pk=self.ids.pop()).update(status=Garment.Status.RETIRED)

    def retire(self) -> None:
        """Add ten retired garments for each on sale, and give every shopper likes among them."""
        from django.utils import timezone

        from catalog.models import Garment
        from core.bulk import insert_rows
        from recommender.models import Feedback, Shopper

        season, then = synthetic.invent_garments(len(self.ids), seed=3), timezone.now()
        shared = {"status": "retired", "in_stock": False, "published_at": then}
        last = Garment.objects.latest("pk").pk
        codes = ("sku", "import_key", "product")
        for year in range(10):
            rows = [g | shared | dict.fromkeys(codes, f"{year}-{g['sku']}") for g in season]
            insert_rows(Garment, list(rows[0]), (list(row.values()) for row in rows))
        retired = np.array(Garment.objects.filter(pk__gt=last).values_list("pk", flat=True))
        shoppers = np.repeat(Shopper.objects.values_list("pk", flat=True), RETIRED_LIKES)
        liked = self.rng.choice(retired, len(shoppers))
        verdict = map(itertools.repeat, (1, "sheet", then - timedelta(days=400)))
        fields = ["shopper", "garment", "verdict", "origin", "at"]
        likes = zip(shoppers.tolist(), liked.tolist(), *verdict, strict=False)
        insert_rows(Feedback, fields, likes, unique=fields[:2])


def main() -> None:
    synthetic.start_django()
    from catalog.models import Garment

    store = Store(list(Garment.objects.on_sale().values_list("pk", flat=True)))
    for line in sys.stdin:
        getattr(store, line.strip())()
        print("done", flush=True)


if __name__ == "__main__":
    main()
