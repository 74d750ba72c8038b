"""An order line as a plain record, and how news of one is merged with what is held."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from core.days import REST_OF_DAY

ZERO = Decimal(0)

_WITH_THOUSANDS = re.compile(r"\d{1,3}(?:[,.\s]\d{3})+")
# One moment, read in two time zones, differs by quarters of an hour. A day would be too many.
_MOST_ZONE_SHIFT = timedelta(hours=20)
_QUARTER = timedelta(minutes=15)
_MINUTE = timedelta(minutes=1)  # Spreadsheets drop the seconds.


class Line(NamedTuple):
    """An OrderLine's fields, with the buyer's address. A file or a store gives these.

    A negative quantity is a return, which is taken off an earlier sale. A quantity of 0 says
    that the order was never paid.
    """

    email: str  # in lower case
    garment_id: int
    variant_id: int | None = None
    size: str = ""
    order_number: str = ""  # as `plain_order_number` gives it
    quantity: int = 1
    amount: Decimal | None = None
    refunded_quantity: int = 0
    refunded_amount: Decimal = ZERO
    refund_is_guessed: bool = False
    at: datetime | None = None
    has_time: bool = True

    @property
    def is_kept(self) -> bool:
        return self.refunded_quantity < self.quantity


def plain_order_number(text: str) -> str:
    """What "#01001" and a spreadsheet's "1,001" have in common."""
    number = text.lstrip("#' ").upper()
    if _WITH_THOUSANDS.fullmatch(number):
        number = re.sub(r"\D", "", number)
    return number.lstrip("0") or number


def add_up(lines: Iterable[Line]) -> list[Line]:
    """One line for each size and order, of lines that are all for one buyer and garment."""
    sums: dict[tuple[object, ...], Line] = {}
    for line in lines:
        key = line.size, line.order_number or line.at
        if other := sums.get(key):
            amounts = [amount for amount in (line.amount, other.amount) if amount is not None]
            line = other._replace(
                quantity=line.quantity + other.quantity,
                amount=sum(amounts, ZERO) if amounts else None,
                refunded_quantity=line.refunded_quantity + other.refunded_quantity,
                refunded_amount=line.refunded_amount + other.refunded_amount,
                refund_is_guessed=line.refund_is_guessed or other.refund_is_guessed,
            )
        sums[key] = line
    return list(sums.values())


def find_repeats(held: Sequence[Line], heard: Sequence[Line]) -> dict[int, int]:
    """For each heard line that is already held, its position and that of the held one."""
    candidates = [
        (distance, old.size != new.size, position, held_position)
        for position, new in enumerate(heard)
        for held_position, old in enumerate(held)
        if (distance := _distance(old, new)) is not None
    ]
    repeats: dict[int, int] = {}
    for *_, position, held_position in sorted(candidates):
        if position not in repeats and held_position not in repeats.values():
            repeats[position] = held_position
    return repeats


def merge(old: Line, new: Line, *, refund_growth: Decimal | None) -> Line:
    """The held line, brought up to date. An older file cannot undo a refund.

    `refund_growth` is how much more of the order is now said to be refunded than was held, or
    None if no refund of it was heard of. It decides whose guess gives way.
    """
    quantity, amount = old.quantity, old.amount
    if new.order_number or not old.order_number:
        quantity = max(quantity, new.quantity) if new.amount is None else new.quantity
        amount = amount if new.amount is None else new.amount
    accounts = [old, new]
    if refund_growth is not None:
        if new.refund_is_guessed and refund_growth <= 0 and new.refunded_amount:
            accounts = [old]
        elif old.refund_is_guessed and refund_growth >= 0:
            accounts = [new]
    fullest = max(
        accounts, key=lambda a: (not a.is_kept, a.refunded_quantity, not a.refund_is_guessed)
    )
    refunded_amount = max(account.refunded_amount for account in accounts)
    if not fullest.is_kept and fullest.amount is None:
        refunded_amount = amount or ZERO
    timed = new if _is_better_dated(old, new) else old
    return old._replace(
        variant_id=new.variant_id or old.variant_id,
        size=new.size or old.size,
        order_number=new.order_number or old.order_number,
        quantity=quantity,
        amount=amount,
        refunded_quantity=min(fullest.refunded_quantity, quantity) if fullest.is_kept else quantity,
        refunded_amount=min(refunded_amount, amount or ZERO),
        refund_is_guessed=fullest.refund_is_guessed,
        at=timed.at,
        has_time=timed.has_time,
    )


def take_off_returns(sales: Sequence[Line], returns: Iterable[Line]) -> list[Line]:
    """The sales, with each return counted against the likeliest. Doing it again changes nothing."""
    counts = [0] * len(sales)
    for back in returns:
        left = -back.quantity
        for position in _sales_before(sales, back):
            taken = min(left, sales[position].quantity - counts[position])
            counts[position] += taken
            left -= taken
    return [_with_returned(sale, count) for sale, count in zip(sales, counts, strict=True)]


def _sales_before(sales: Sequence[Line], back: Line) -> list[int]:
    """The likeliest first: of the same order, then the latest. An exchange's new sale is last."""

    def likelihood(position: int) -> tuple[object, ...]:
        sale = sales[position]
        is_same_order = bool(back.order_number) and sale.order_number == back.order_number
        return is_same_order, sale.at != back.at, sale.at.timestamp() if sale.at else 0

    possible = [
        position
        for position, sale in enumerate(sales)
        if _sizes_agree(sale, back)
        and not (sale.at and back.at and sale.at > _end_of(back, back.at))
    ]
    return sorted(possible, key=likelihood, reverse=True)


def _end_of(line: Line, at: datetime) -> datetime:
    return at if line.has_time else at + REST_OF_DAY


def _with_returned(sale: Line, count: int) -> Line:
    if count <= sale.refunded_quantity:
        return sale
    share = round((sale.amount or ZERO) * count / sale.quantity, 3)
    return sale._replace(refunded_quantity=count, refunded_amount=max(share, sale.refunded_amount))


def _distance(old: Line, new: Line) -> timedelta | None:
    """How far two lines are from surely being one, or None if they are not."""
    if not _sizes_agree(old, new):
        return None
    if old.order_number and new.order_number:
        return timedelta.min if old.order_number == new.order_number else None
    if old.at is None or new.at is None:
        return timedelta() if old.at == new.at else timedelta.max
    return abs(new.at - old.at) if _times_agree(old, old.at, new, new.at) else None


def are_of_one_time(one: Line, other: Line) -> bool:
    return bool(one.at and other.at and _times_agree(one, one.at, other, other.at))


def _sizes_agree(one: Line, other: Line) -> bool:
    return one.size == other.size or not (one.size and other.size)


def _times_agree(old: Line, old_at: datetime, new: Line, new_at: datetime) -> bool:
    gap = abs(new_at - old_at)
    if gap <= _MOST_ZONE_SHIFT and (gap + _MINUTE) % _QUARTER < 2 * _MINUTE:
        return True
    is_one_day = old_at <= new_at <= _end_of(old, old_at) or new_at <= old_at <= _end_of(
        new, new_at
    )
    return old.has_time != new.has_time and is_one_day


def _is_better_dated(old: Line, new: Line) -> bool:
    if old.at is None or new.at is None:
        return new.at is not None
    return new.has_time > old.has_time or not _times_agree(old, old.at, new, new.at)
