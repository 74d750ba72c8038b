"""Sharing out by stock: its total score beside the best possible, and the time that it adds.

    python -m benchmarks.sharing quality [--shoppers 2000] [--garments 1000] [--shoppers-a-unit 3]
    python -m benchmarks.sharing speed [--shoppers 100000] [--garments 5000] [--shoppers-a-unit 50]

Both plan real weekly mailings in an invented shop that has one to five units of each size.
"""

import argparse
import time
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple
from unittest import mock

import numpy as np
from scipy import optimize, sparse

from benchmarks import synthetic
from benchmarks.measuring import print_table
from core.arrays import Floats, Indices

if TYPE_CHECKING:
    from stylist.mail.models import Mailing

DEFAULTS = {"quality": (2_000, 1_000, 3), "speed": (100_000, 5_000, 50)}
PICKS = 6


class Problem(NamedTuple):
    """Each pair of a shopper and a garment that may be mailed, in order of shopper."""

    shoppers: Indices
    garments: Indices
    gains: Floats  # The score, less the shopper's mean. Picks at random gain nothing.
    limits: sparse.csc_array  # (limits, pairs): a shopper's six, one of a product, and the stock
    bounds: Floats
    stock_limits: int  # how many of the last limits are the stock's


def count_stock(is_counted: bool = True) -> None:
    from catalog.models import Variant
    from core.bulk import update_rows

    ids = list(Variant.objects.order_by("pk").values_list("pk", flat=True))
    units = np.random.default_rng(0).integers(1, 6, len(ids)).tolist()
    update_rows(
        Variant, ["quantity"], zip(units if is_counted else [None] * len(ids), ids, strict=True)
    )


def state_problem(shoppers_a_unit: int) -> Problem:
    """The stock's limits are worked out here from the variants, and not by the code under test."""
    from catalog.models import Variant
    from recommender.engine import current_engine
    from recommender.models import Shopper
    from recommender.shopper_group import ShopperGroup

    engine, shoppers = current_engine(), list(Shopper.objects.order_by("pk"))
    group = ShopperGroup(shoppers, engine)
    allowed = group.may_suggest(engine.limits, in_mail=True)
    scores = engine.fitted.scorer.score(group.tastes)
    gains = scores - scores.mean(axis=1, where=allowed, keepdims=True)
    owners, rows = np.nonzero(allowed)
    ids = engine.snapshot.ids[rows]

    stock: Counter[tuple[int, str | None]] = Counter()
    for garment_id, size, units in Variant.objects.values_list("garment", "size", "quantity"):
        stock.update({(garment_id, size): units, (garment_id, None): units})
    number_of = {key: number for number, key in enumerate(stock)}
    sizes = (
        shoppers[owner].sizes.get(engine.fitted.items[row], [""])[0] or "unknown"
        for owner, row in zip(owners.tolist(), rows.tolist(), strict=True)
    )
    in_size = np.array([number_of.get(key, -1) for key in zip(ids.tolist(), sizes, strict=True)])
    in_garment = np.array([number_of[pk, None] for pk in ids.tolist()])
    _, products = np.unique(owners * len(ids) + engine.snapshot.products[rows], return_inverse=True)

    def rows_for(numbers: Indices, length: int) -> sparse.csr_array:
        pairs = np.flatnonzero(numbers >= 0)
        return sparse.csr_array((np.ones(len(pairs)), (numbers[pairs], pairs)), (length, len(ids)))

    limits = [
        rows_for(owners, len(shoppers)),
        rows_for(products, products.max() + 1),
        rows_for(in_size, len(stock)) + rows_for(in_garment, len(stock)),
    ]
    bounds = [
        [PICKS] * len(shoppers),
        [1] * (products.max() + 1),
        [shoppers_a_unit * units for units in stock.values()],
    ]
    shopper_ids = np.array([shopper.pk for shopper in shoppers])[owners]
    return Problem(
        shopper_ids,
        ids,
        gains[allowed],
        sparse.vstack(limits, "csc"),
        np.concatenate(bounds),
        len(stock),
    )


def best_total(problem: Problem) -> float:
    """HiGHS on the likeliest pairs, adding others until the duals show that none could help."""
    included = problem.gains > np.quantile(problem.gains, 0.97)
    while True:
        limits = problem.limits[:, included].tocsr()
        binds = limits.sum(axis=1) > problem.bounds
        solution = optimize.linprog(
            -problem.gains[included], limits[binds], problem.bounds[binds], bounds=(0, 1)
        )
        duals = np.zeros(len(binds))
        duals[binds] = solution.ineqlin.marginals
        worth = np.where(included, 0, problem.gains + problem.limits.T @ duals)
        if worth.max() < 1e-6:
            return -solution.fun
        included |= (worth >= 1e-6) & (worth >= np.quantile(worth, 0.98))


def first_come_total(problem: Problem) -> float:
    """In order of id, each takes their best six of what is left. It has no rule for variety."""
    left, total, limits = problem.bounds.copy(), 0.0, problem.limits
    for pairs in np.split(
        np.arange(len(problem.gains)), np.flatnonzero(np.diff(problem.shoppers)) + 1
    ):
        taken = 0
        for pair in pairs[np.argsort(-problem.gains[pairs])]:
            uses = limits.indices[limits.indptr[pair] : limits.indptr[pair + 1]]
            if left[uses].min() >= 1:
                left[uses] -= 1
                total += problem.gains[pair]
                if (taken := taken + 1) == PICKS:
                    break
    return total


def plan_weekly() -> tuple["Mailing", float]:
    """A new weekly mailing in an empty ledger, and the processor seconds that planning took."""
    from stylist.mail.mailings import start_weekly
    from stylist.mail.models import MailedGarment, Mailing
    from stylist.mail.planning import plan_next_chunk

    MailedGarment.objects.all().delete()
    Mailing.objects.all().delete()
    mailing, started = start_weekly(), time.process_time()
    while plan_next_chunk(mailing=mailing):
        pass
    return mailing, time.process_time() - started


def planned_total(problem: Problem) -> tuple[float, int]:
    """The picks' total, and how many limits the mail breaks, looks included."""
    from stylist.mail.models import MailedGarment

    plan_weekly()
    users, garments, in_look = np.array(
        MailedGarment.objects.values_list("user", "garment", "in_look")
    ).T
    keys = problem.shoppers << 32 | problem.garments
    pairs = np.searchsorted(keys, users << 32 | garments)
    over = problem.limits[:, pairs].sum(axis=1) > problem.bounds
    is_stock = np.arange(len(over)) >= len(over) - problem.stock_limits
    return float(problem.gains[pairs[in_look == 0]].sum()), int((over & is_stock).sum())


def quality(shoppers: int, shoppers_a_unit: int) -> None:
    from stylist.mail import planning, stock_shares

    count_stock()
    problem = state_problem(shoppers_a_unit)
    totals = {
        "Linear programme": (best_total(problem), 0),
        "Stylist": planned_total(problem),
    }
    with (
        mock.patch.multiple(stock_shares, SAMPLE=shoppers // 5, SURVEYED_AT_ONCE=100),
        mock.patch.object(planning, "CHUNK", shoppers // 20),
    ):
        totals["Stylist, sampling a fifth, in 20 chunks"] = planned_total(problem)
    totals["First come, first served"] = first_come_total(problem), 0
    count_stock(False)
    totals["No cap"] = planned_total(problem)
    best = totals["Linear programme"][0]
    print_table(
        [
            {"Way": way, "Total": round(total), "Share": f"{total / best:.1%}", "Caps broken": over}
            for way, (total, over) in totals.items()
        ]
    )


def speed(rounds: int) -> None:
    """The fastest of a few rounds each way, taken in turn."""
    seconds: dict[bool, list[float]] = {False: [], True: []}
    for is_counted in [False, True] * rounds:
        count_stock(is_counted)
        seconds[is_counted].append(plan_weekly()[1])
    free, shared = min(seconds[False]), min(seconds[True])
    print_table(
        [
            {
                "No cap": f"{free:.1f} s",
                "Shared out": f"{shared:.1f} s",
                "Added": f"{shared / free - 1:.0%}",
            }
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure sharing out by stock.")
    parser.add_argument("measure", choices=DEFAULTS)
    for name in ("--shoppers", "--garments", "--shoppers-a-unit"):
        parser.add_argument(name, type=int)
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    given = options.shoppers, options.garments, options.shoppers_a_unit
    shoppers, garments, shoppers_a_unit = (
        own or usual for own, usual in zip(given, DEFAULTS[options.measure], strict=True)
    )
    with synthetic.throwaway_shop():
        from stylist.shop.models import Shop

        synthetic.build_shop(garments=garments, shoppers=shoppers)
        Shop.change(shoppers_a_unit=shoppers_a_unit)
        if options.measure == "quality":
            quality(shoppers, shoppers_a_unit)
        else:
            speed(options.rounds)


if __name__ == "__main__":
    main()
