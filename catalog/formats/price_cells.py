"""Work out what a shopper pays now, from a row's price, sale price, discount and dates."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import MAXYEAR, UTC, datetime, time, timedelta, tzinfo
from decimal import Decimal
from typing import NamedTuple

from core.tables.cells import NO_VALUE, YES_OR_NO
from core.tables.dates import DateReader, has_time
from core.tables.prices import PriceReader, round_price
from core.tables.problems import AmbiguousDates


@dataclass(frozen=True)
class ShopSettings:
    """What reading a file needs to know of the shop."""

    address: str = ""
    currency: str = ""
    zone: tzinfo = UTC
    now: datetime = field(default_factory=lambda: datetime.now(UTC))


class Prices(NamedTuple):
    price: Decimal | None
    former_price: Decimal | None
    sale_ends_at: datetime | None = None


class RowPriceReader:
    def __init__(self, amounts: PriceReader, dates: Iterable[str], shop: ShopSettings) -> None:
        """`dates` are all that the file has, which show whether the day or the month is first."""
        self._amounts, self._shop = amounts, shop
        dates = set(dates)
        try:
            self._date_readers = [DateReader(dates, shop.zone)]
        except AmbiguousDates:
            self._date_readers = [DateReader(dates, shop.zone, first) for first in (True, False)]

    def read(
        self,
        price: str = "",
        former_price: str | None = None,
        sale_price: str | None = None,
        discount: str | None = None,
        discount_percent: str | None = None,
        on_sale: str | None = None,
        sale_starts: str = "",
        sale_ends: str = "",
    ) -> Prices:
        """None is a column that the file lacks. Raises ValueError, worded for staff."""
        if price.lower() in ("?", "n/a", "na"):  # Elsewhere these mean "none"; here, "not known".
            raise ValueError(f"“{price}” is not a price.")
        regular, former = self._amounts.read(price), self._amounts.read(former_price or "")
        reduced = (
            self._amounts.read(sale_price or "")
            or self._discounted(regular, discount or "")
            or self._discounted(regular, discount_percent or "", is_share=True)
        )
        is_switched_on = on_sale is None or YES_OR_NO.read(on_sale)
        if reduced and is_switched_on and (regular is None or reduced < regular):
            is_running, ends_at = self._sale_period(sale_starts, sale_ends)
            if is_running:
                return Prices(reduced, regular or former, ends_at)
        tells_of_reductions = {former_price, sale_price, discount, discount_percent} != {None}
        return Prices(regular, (former or regular) if tells_of_reductions else None)

    def _discounted(
        self, regular: Decimal | None, discount: str, *, is_share: bool = False
    ) -> Decimal | None:
        """`discount` is an amount or a percentage, with or without a minus."""
        if discount.lower() in NO_VALUE or regular is None:
            return None
        number = discount.lower().removesuffix("off").strip("-−% ")
        try:
            off = self._amounts.read(number) or Decimal(0)
        except ValueError as error:
            raise ValueError(f"“{discount[:40]}” is not a discount.") from error
        if is_share or "%" in discount:
            off *= regular / 100
        if off and off >= regular:
            raise ValueError(f"The discount “{discount[:40]}” leaves nothing to pay.")
        return round_price(regular - off) if off else None

    def _sale_period(self, starts: str, ends: str) -> tuple[bool, datetime | None]:
        """Whether the sale is on, and until when. A doubt that changes nothing is let pass."""
        now = self._shop.now
        periods = [(dates.read(starts), self._end(dates, ends)) for dates in self._date_readers]
        verdicts = {(start or now) <= now and not (end and end <= now) for start, end in periods}
        if len(verdicts) > 1:
            raise ValueError(
                "Its sale dates do not show whether the day or the month comes first. "
                "Write them as 2030-12-31."
            )
        return verdicts.pop(), min((end for _, end in periods if end), default=None)

    def _end(self, dates: DateReader, text: str) -> datetime | None:
        """A sale that ends on a day lasts through that day."""
        end = dates.read(text)
        if end is None or has_time(text):
            return end
        if end.year == MAXYEAR:
            return None
        next_day = end.astimezone(self._shop.zone).date() + timedelta(days=1)
        return datetime.combine(next_day, time(), self._shop.zone).astimezone(UTC)
