"""How often a hold-out test's 95% range holds the true effect, in simulated shops.

    python -m benchmarks.holdout [--tests 4000]

Customers differ in how often they order and in how much, most order nothing in the test's eight
weeks, and a few spend a great deal. "Plain" is the usual interval for two means, on the same
adjusted spending. Power is how often the effect that was foreseen beforehand is then found.
"""

import argparse
import itertools
from typing import NamedTuple

import numpy as np

from benchmarks.measuring import print_table
from core.arrays import Floats, Mask
from stylist.holdout.statistics import Z_RANGE, estimate_effect, smallest_effect

WEEKS, EARLIER_WEEKS, ORDERS_A_YEAR = 8, 52, 1.6
SHOPS = [(300, 0.2), (500, 0.1), (500, 0.5), (2000, 0.1), (2000, 0.3), (10_000, 0.2)]
SKEWS = {"skewed": 0.6, "very skewed": 1.3}  # the deviation of an order's logarithm
EFFECTS = {"none": (0, 0), "20% more orders": (0.2, 0), "20% larger orders": (0, 0.2)}


class Trial(NamedTuple):
    spent: Floats
    earlier: Floats
    is_mailed: Mask
    truth: float


def simulate(
    rng: np.random.Generator,
    customers: int,
    share: float,
    skew: float,
    more_orders: float = 0,
    larger_orders: float = 0,
) -> Trial:
    orders_a_week = rng.gamma(0.7, ORDERS_A_YEAR / 52 / 0.7, customers)
    usual_order = rng.lognormal(np.log(60), 0.4, customers)

    def spending(expected_orders: Floats) -> Floats:
        buyers = np.repeat(np.arange(customers), rng.poisson(expected_orders))
        amounts = usual_order[buyers] * rng.lognormal(-(skew**2) / 2, skew, len(buyers))
        return np.bincount(buyers, amounts, customers)

    is_mailed = np.arange(customers) >= customers * share
    spent = spending(orders_a_week * WEEKS * (1 + more_orders * is_mailed))
    usual = (orders_a_week * WEEKS * usual_order)[is_mailed].mean()
    return Trial(
        spent=spent * (1 + larger_orders * is_mailed),
        earlier=spending(orders_a_week * EARLIER_WEEKS),
        is_mailed=is_mailed,
        truth=usual * ((1 + more_orders) * (1 + larger_orders) - 1),
    )


def covers(trial: Trial) -> bool | None:
    """None if the test would have said that too few ordered."""
    effect = estimate_effect(spent=trial.spent, earlier=trial.earlier, is_mailed=trial.is_mailed)
    return effect and effect.low <= trial.truth <= effect.high


def plain_covers(trial: Trial) -> bool:
    slope = np.cov(trial.spent, trial.earlier)[0, 1] / trial.earlier.var(ddof=1)
    adjusted = trial.spent - slope * trial.earlier
    groups = adjusted[trial.is_mailed], adjusted[~trial.is_mailed]
    margin = Z_RANGE * np.sqrt(sum(group.var(ddof=1) / len(group) for group in groups))
    return abs(groups[0].mean() - groups[1].mean() - trial.truth) <= margin


def finds_what_was_foreseen(
    rng: np.random.Generator, customers: int, share: float, skew: float
) -> bool | None:
    """Forecast from weeks with no effect, and then test weeks that have the foreseen one."""
    past = simulate(rng, customers, share, skew)
    foreseen = smallest_effect(spent=past.spent, earlier=past.earlier, share=share)
    if foreseen is None:
        return None
    trial = simulate(rng, customers, share, skew, more_orders=foreseen / past.spent.mean())
    effect = estimate_effect(spent=trial.spent, earlier=trial.earlier, is_mailed=trial.is_mailed)
    return bool(effect and effect.low > 0)


def percent(outcomes: list[bool | None]) -> str:
    return f"{100 * np.mean([outcome for outcome in outcomes if outcome is not None]):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, default=4000, help="for each figure")
    tests, rng, rows = parser.parse_args().tests, np.random.default_rng(2027), []
    for (customers, share), (spread, skew) in itertools.product(SHOPS, SKEWS.items()):
        row: dict[str, object] = {"Shop": f"{customers:,}, {share:.0%} held out, {spread}"}
        for name, effect in EFFECTS.items():
            trials = (simulate(rng, customers, share, skew, *effect) for _ in range(tests))
            ours, plain = zip(*((covers(t), plain_covers(t)) for t in trials), strict=True)
            row[f"Effect: {name}"] = f"{percent(list(ours))} (plain {percent(list(plain))})"
        found = [finds_what_was_foreseen(rng, customers, share, skew) for _ in range(tests // 4)]
        rows.append(row | {"Power": percent(found)})
    print_table(rows)


if __name__ == "__main__":
    main()
