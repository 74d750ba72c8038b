"""How small an effect a test could see, going by the subscribers' latest weeks of orders."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from stylist.holdout.groups import subscriber_ids
from stylist.holdout.spending import EARLIER, span_of_orders, spending_in
from stylist.holdout.statistics import smallest_effect

WEEKS = (4, 6, 8, 12)
PERCENTS = (10, 20, 30, 50)


class Forecast(NamedTuple):
    effect: float  # for each customer
    usual_spending: float  # for each customer, in as many weeks


def forecasts(
    lengths: Sequence[int] = WEEKS, percents: Sequence[int] = PERCENTS
) -> dict[tuple[int, int], Forecast]:
    """By weeks and per cent held out. Those that the orders are too few to tell are missing."""
    span = span_of_orders()
    if span is None:
        return {}
    first, end = span[0], span[1] + timedelta(seconds=1)
    starts = {weeks: end - timedelta(weeks=weeks) for weeks in lengths}
    periods = [p for start in starts.values() for p in ((start, end), (start - EARLIER, start))]
    spending = spending_in(periods, subscriber_ids())
    return {
        (weeks, percent): Forecast(effect, float(spent.mean()))
        for weeks, spent, earlier in zip(lengths, spending[::2], spending[1::2], strict=True)
        if first <= starts[weeks]
        for percent in percents
        if (effect := smallest_effect(spent=spent, earlier=earlier, share=percent / 100))
    }
