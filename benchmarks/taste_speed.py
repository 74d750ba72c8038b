"""How fast suggestions are made, on an invented shop whose shoppers have 40 verdicts each.

    python -m benchmarks.taste_speed

Each step runs in a process of its own, so that its peak memory is its own. If DATABASE_URL is set,
it must name an empty database.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks import synthetic
from benchmarks.measuring import apart, peak_megabytes, seconds_of

TOP = 6
LOOP_SHOPPERS = 1000
VISITS = 200
STAFF_VISITS = 5
STAFF_PAGES = {
    "Results page": "staff_results",
    "Admin: shoppers": "admin:recommender_shopper_changelist",
    "Admin: feedback": "admin:recommender_feedback_changelist",
}


def time_loop() -> float:
    """Shoppers a second: fit scikit-learn's model to each, score every garment, take the best."""
    from sklearn.naive_bayes import CategoricalNB
    from sklearn.preprocessing import OrdinalEncoder

    from catalog.attributes import ATTRIBUTES
    from catalog.models import Garment
    from recommender.engine import current_engine
    from recommender.histories import load_history
    from recommender.models import Shopper

    engine = current_engine()
    cells = Garment.objects.order_by("pk").values_list(*ATTRIBUTES)
    codes = OrdinalEncoder(dtype=int).fit_transform(list(cells))
    categories = codes.max(axis=0) + 1
    shoppers = list(Shopper.objects.all()[:LOOP_SHOPPERS])
    history = load_history(shoppers, engine.snapshot, engine.lexicon)
    histories = [history.where(history.shoppers == n) for n in range(len(shoppers))]
    verdicts = [(codes[own.garments], own.liked) for own in histories]

    def loop() -> None:
        for garments, liked in verdicts:
            model = CategoricalNB(min_categories=categories).fit(garments, liked)
            np.argpartition(model.predict_proba(codes)[:, 0], TOP)[:TOP]

    return len(shoppers) / seconds_of(loop)


def time_scoring() -> float:
    """Shoppers a second, doing what the loop does, from verdicts that are already in memory."""
    from core.bulk import in_chunks
    from recommender.bulk_picks import Candidates
    from recommender.histories import load_history
    from recommender.models import Shopper

    candidates = Candidates()
    engine, shoppers = candidates.engine, list(Shopper.objects.all())
    chunks = in_chunks(shoppers, candidates.chunk_size)
    histories = [load_history(chunk, engine.snapshot, engine.lexicon) for chunk in chunks]

    def score() -> None:
        for history in histories:
            candidates.choose(candidates.score(engine.model.learn(history)), TOP)

    return len(shoppers) / seconds_of(score)


def time_ledger() -> tuple[float, float]:
    """Shoppers a second and peak memory, planning a digest as a cold worker would."""
    from stylist.mail.mailings import start_weekly
    from stylist.mail.models import MailedGarment, Mailing, State
    from stylist.mail.planning import plan_next_chunk

    mailing = start_weekly()

    def plan() -> None:
        while plan_next_chunk(mailing=mailing):
            pass

    seconds, megabytes = seconds_of(plan), peak_megabytes()
    planned = mailing.deliveries.filter(state=State.PENDING).count()
    MailedGarment.objects.all().delete()
    Mailing.objects.all().delete()
    return planned / seconds, megabytes


def time_refit() -> tuple[float, float]:
    from recommender.refit import refit_taste

    return seconds_of(refit_taste), peak_megabytes()


def time_pages() -> dict[str, list[float]]:
    """Seconds for each request, through every middleware but with no network."""
    from django.test import Client
    from django.urls import reverse

    from catalog.models import Garment
    from stylist.accounts.models import User
    from stylist.staff.results.reports import store_report

    def visit(name: str, request: Callable[[], Any]) -> None:
        start = time.perf_counter()
        if (status := request().status_code) != 200:
            raise RuntimeError(f"{name} answered {status}.")
        times.setdefault(name, []).append(time.perf_counter() - start)

    times: dict[str, list[float]] = {}
    client = Client(SERVER_NAME="localhost", headers={"HX-Request": "true"})
    visitors = User.objects.order_by("?")[: VISITS + 1]
    for user, garment in zip(visitors, Garment.objects.order_by("?")[: VISITS + 1], strict=False):
        client.force_login(user)
        like = reverse("give_verdict", args=[garment.pk])
        visit("A like", partial(client.post, like, {"answer": "liked"}))
        visit("“For you”", partial(client.get, reverse("for_you")))
    store_report()
    client.force_login(User.objects.create(email="s@example.com", is_staff=True, is_superuser=True))
    for name, page in [*STAFF_PAGES.items()] * (STAFF_VISITS + 1):
        visit(name, partial(client.get, reverse(page)))
    # The first visit loads the catalogue and the templates.
    return {name: seconds[1:] for name, seconds in times.items()}


def report(step: str, figure: str) -> None:
    print(f"| {step} | {figure} |", flush=True)


def run(shoppers: int, garments: int, page_garments: int) -> None:
    few = shoppers // 10
    apart(synthetic.build_shop, garments=garments, shoppers=few)
    ledgers = {few: apart(time_ledger)}
    apart(synthetic.add_shoppers, shoppers - few)
    # Each takes two seconds, which a shared machine can easily disturb.
    loop, scoring = np.median([(apart(time_loop), apart(time_scoring)) for _ in range(3)], axis=0)
    ledgers[shoppers] = apart(time_ledger)

    def against_loop(rate: float) -> str:
        return f"{rate:,.0f} shoppers a second, {rate / loop:.1f} times the loop"

    print("| Step | Figure |\n|---|---|")
    report(f"Loop over `CategoricalNB`, {garments:,} garments", f"{loop:,.0f} shoppers a second")
    report("Scoring and choosing a varied top six", against_loop(scoring))
    for size, (rate, megabytes) in ledgers.items():
        figure = f"{against_loop(rate)}, {megabytes:.0f} MB"
        report(f"Database to ledger rows, {size:,} shoppers", figure)
    report("Refit", "{:.1f} s, {:.0f} MB".format(*apart(time_refit)))
    if page_garments > garments:
        apart(synthetic.add_garments, page_garments - garments, seed=1)
    for page, seconds in apart(time_pages).items():
        median, slow = np.percentile(seconds, [50, 95]) * 1000
        size = max(garments, page_garments)
        report(f"{page}, {size:,} garments", f"median {median:.0f} ms, p95 {slow:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shoppers", type=int, default=100_000)
    parser.add_argument("--garments", type=int, default=5_000)
    parser.add_argument("--page-garments", type=int, default=50_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="stylist-benchmark-") as folder:
        os.environ |= {"STYLIST_DATA_DIR": folder, "STYLIST_VISION": "off"}
        run(**vars(options))


if __name__ == "__main__":
    main()
