"""What one size's price, or its stock, has lately been. No database here.

A value that did not last is forgotten, and so is one that ended long ago. A timeline therefore
holds fewer than eighty periods, however often its value changes.
"""

from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

_HOUR = 3600
# Under a day, so that what one daily file says still counts when the next comes a little early.
STEADY = 20 * _HOUR
# A price is compared with the lowest of this time before it, as the EU's price rules have it.
LOOK_BACK = 30 * 24 * _HOUR
LEAST_CUT = 10  # percent


class Period(NamedTuple):
    since: float  # A timestamp, or 0 for the first value that we saw.
    value: int  # A price in hundredths, 0 if there is none; or 1 for in stock and 0 for not.


class Reduction(NamedTuple):
    since: float
    former_price: int


class Timeline(Struct, frozen=True, array_like=True):
    periods: tuple[Period, ...] = ()  # Empty until the first change.
    changed_at: float = 0
    rose: bool = False
    # A value that turns back soon after a change is flapping, and is believed only from this time.
    steady_at: float = 0

    def changed(self, before: int, after: int, now: float) -> "Timeline":
        """`before` is needed only for the first change."""
        periods = list(self.periods) or [Period(0, before)]
        if after == periods[-1].value:
            return self
        rises = after > periods[-1].value
        flaps = rises != self.rose and now - self.changed_at < STEADY
        if now - periods[-1].since < STEADY:
            periods.pop()
        if after != periods[-1].value:
            periods.append(Period(now, after))
        # A reduction is shown for as long as it looks back, so twice that time is kept.
        while len(periods) > 1 and periods[1].since < now - 2 * LOOK_BACK:
            del periods[0]
        periods[0] = Period(0, periods[0].value)
        return Timeline(tuple(periods), now, rises, now + STEADY if flaps else self.steady_at)


def reduction_in(prices: Timeline) -> Reduction | None:
    """The latest real cut that has stood ever since."""
    periods = prices.periods
    for cut in range(len(periods) - 1, 0, -1):
        since = periods[cut].since
        before = pairwise(periods[: cut + 1])
        lowest = min(period.value for period, after in before if after.since > since - LOOK_BACK)
        if all(is_real_cut(lowest, period.value) for period in periods[cut:]):
            return Reduction(since, lowest)
    return None


def is_real_cut(before: int | Decimal, after: int | Decimal) -> bool:
    return 0 < 100 * after <= (100 - LEAST_CUT) * before


def back_since(stock: Timeline) -> float | None:
    """When it came back into stock, if it is in stock and we have known it not to be."""
    return stock.periods[-1].since if stock.periods[1:] and stock.periods[-1].value else None
