"""An invented shop whose customers are known by their orders, and whose garments are described."""

from datetime import timedelta

import numpy as np

from benchmarks import synthetic

WORDS, WORDS_A_DESCRIPTION = 3000, 30
DAYS = 730
SHOPPERS_A_STEP = 5000


def describe_garments() -> None:
    """Give each product a description in invented words, a few of which are much commoner."""
    from catalog.models import Garment
    from core.bulk import update_rows

    rng = np.random.default_rng(0)
    words = np.array(["".join(rng.choice(list("abcdefghilmnoprstu"), 6)) for _ in range(WORDS)])
    odds = 1 / np.arange(5, WORDS + 5)
    garments = list(Garment.objects.filter(description="").values_list("product", "pk"))
    products = list(dict.fromkeys(product for product, _ in garments))
    drawn = rng.choice(words, (len(products), WORDS_A_DESCRIPTION), p=odds / odds.sum())
    texts = dict(zip(products, map(" ".join, drawn.tolist()), strict=True))
    update_rows(Garment, ["description"], ((texts[product], pk) for product, pk in garments))


def add_customers(count: int, *, lines: int = 10) -> None:
    """Add shoppers with this many order lines on average, over two years, and refit."""
    from django.utils import timezone

    from catalog.snapshot import current_snapshot
    from recommender.eligibility import in_departments
    from recommender.feedback import record_purchases
    from recommender.models import Shopper
    from recommender.refit import refit_taste

    last = Shopper.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    synthetic.add_shoppers(count, verdicts=0)
    customers = list(Shopper.objects.filter(pk__gt=last).values_list("pk", "departments"))
    snapshot, now, rng = current_snapshot(), timezone.now(), np.random.default_rng(last)

    # A few garments sell far better than the rest, and each group of customers has its own tastes.
    planted = np.random.default_rng(0)
    tastes = planted.normal(0, 0.5, (synthetic.TASTE_GROUPS, len(snapshot.values)))
    odds = np.exp(snapshot.matrix @ tastes.T).T * planted.lognormal(0, 1, len(snapshot))
    so_far = {
        name: np.cumsum(odds * in_departments(snapshot, name), axis=1)
        for name in {departments for _, departments in customers}
    }
    is_shoe = snapshot.having("item", "Shoes")
    for start in range(0, count, SHOPPERS_A_STEP):
        latest = {}
        for pk, departments in customers[start : start + SHOPPERS_A_STEP]:
            own, bought = so_far[departments][pk % len(tastes)], rng.geometric(1 / lines)
            rows = np.searchsorted(own, rng.random(bought) * own[-1])
            ages = rng.choice(rng.uniform(0, DAYS, 1 + bought // 2), bought).tolist()
            for row, age in zip(rows.tolist(), ages, strict=True):
                sizes = synthetic.SHOE_SIZES if is_shoe[row] else synthetic.LETTERS
                latest[pk, int(snapshot.ids[row])] = now - timedelta(age), sizes[pk % len(sizes)]
        record_purchases(latest=latest)
    refit_taste()
