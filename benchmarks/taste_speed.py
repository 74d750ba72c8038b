"""How fast suggestions are made, on an invented shop whose customers have ten order lines each.

    python -m benchmarks.taste_speed

Each step runs in a process of its own, so that its peak memory is its own. If DATABASE_URL is set,
it must name an empty database.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from benchmarks import synthetic, synthetic_orders
from benchmarks.measuring import apart, peak_megabytes, seconds_of

TOP = 6
SCORED_SHOPPERS = 20_000
ALS_BATCH = 1000
ROUNDS = 5
VISITS = 200
STAFF_VISITS = 5
STAFF_PAGES = {
    "Results page": "staff_results",
    "Admin: shoppers": "admin:recommender_shopper_changelist",
    "Admin: feedback": "admin:recommender_feedback_changelist",
}


def time_scoring() -> tuple[float, float, float]:
    """Shoppers a second of processor time, to choose six garments: ALS, and ours in two ways.

    ALS starts from factors that it has already fitted. Ours starts from tastes already worked out,
    and then from the orders, as a mailing does.
    """
    from implicit.als import AlternatingLeastSquares

    from core.bulk import in_chunks
    from recommender.bulk_picks import Candidates
    from recommender.models import Shopper
    from recommender.shopper_group import ShopperGroup
    from recommender.taste.history import History

    candidates = Candidates()
    engine, shoppers = candidates.engine, list(Shopper.objects.all()[:SCORED_SHOPPERS])
    chunks = in_chunks(shoppers, candidates.chunk_size)
    histories = [ShopperGroup(chunk, engine).history for chunk in chunks]
    everyone, size = History.joined(histories), len(engine.snapshot)
    bought = sparse.csr_matrix(everyone.count_groups(everyone.liked, np.arange(size), size))
    als = AlternatingLeastSquares(64, iterations=3, num_threads=1, random_state=0)
    als.fit(bought, show_progress=False)
    batches = [
        (ids, bought[ids]) for ids in map(np.array, in_chunks(range(len(shoppers)), ALS_BATCH))
    ]

    def theirs() -> None:
        for ids, own in batches:
            als.recommend(ids, own, N=TOP)

    tastes = [engine.model.learn(history) for history in histories]

    def from_tastes() -> None:
        for own, history in zip(tastes, histories, strict=True):
            candidates.choose(candidates.score(own, history.profiles.departments), TOP)

    def from_orders() -> None:
        # Copies, so that nothing worked out in an earlier round is found ready.
        for history in map(replace, histories):
            scores = candidates.score(engine.model.learn(history), history.profiles.departments)
            candidates.choose(scores, TOP)

    def rate_of(job: Callable[[], None]) -> float:
        start = time.process_time()
        job()
        return len(shoppers) / (time.process_time() - start)

    with threadpool_limits(1):
        rates = [list(map(rate_of, (theirs, from_tastes, from_orders))) for _ in range(ROUNDS)]
    return tuple(np.median(rates, axis=0))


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


def add_garments(count: int, seed: int) -> None:
    synthetic.add_garments(count, seed=seed)
    synthetic_orders.describe_garments()


def run(shoppers: int, garments: int, page_garments: int) -> None:
    apart(add_garments, garments, seed=0)
    apart(synthetic_orders.add_customers, shoppers)

    print("| Step | Figure |\n|---|---|")
    als, *ours = apart(time_scoring)
    report(f"implicit's ALS `recommend`, {garments:,} garments", f"{als:,.0f} shoppers a second")
    for start, rate in zip(("tastes", "orders"), ours, strict=True):
        figure = f"{rate:,.0f} shoppers a second, {rate / als:.1f} times ALS"
        report(f"Scoring with every term and choosing a varied six, from {start}", figure)
    figure = "{:,.0f} shoppers a second, {:.0f} MB".format(*apart(time_ledger))
    report(f"Database to ledger rows, {shoppers:,} shoppers", figure)
    report(f"Refit, {garments:,} garments", "{:.1f} s, {:.0f} MB".format(*apart(time_refit)))
    if page_garments > garments:
        apart(add_garments, page_garments - garments, seed=1)
        report(
            f"Refit, {page_garments:,} garments", "{:.1f} s, {:.0f} MB".format(*apart(time_refit))
        )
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
