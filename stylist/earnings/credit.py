"""Which mailing an order line is credited to. It is never more than one."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Case, F, OuterRef, QuerySet, Subquery, When

from core.days import REST_OF_DAY
from stylist.customers.models import OrderLine
from stylist.earnings.models import Click
from stylist.mail.suggested_purchases import mailed_shortly_before

AFTER_A_CLICK = timedelta(days=5)


class Credit(NamedTuple):
    mailing_id: int
    was_mailed: bool  # If not, it is another garment, bought after a click.
    order: tuple[int, object]  # the same for the lines of one order
    revenue: Decimal | None


def with_mailing(since: datetime) -> QuerySet[Any]:
    """Kept lines, each with the `mailing` that last showed its buyer that garment, or None.

    An order that has only a day is taken to have come at its end, after any mail of that day.
    """
    latest = Case(When(has_time=True, then="at"), default=F("at") + REST_OF_DAY)
    mails = mailed_shortly_before("at", until=OuterRef("ordered_by"))
    last = mails.order_by("-delivery__sent_at").values("delivery__mailing")[:1]
    lines = OrderLine.objects.kept().filter(at__gte=since).annotate(ordered_by=latest)
    return lines.annotate(mailing=Subquery(last))


def credits_since(since: datetime) -> Iterator[Credit]:
    clicks = _clicks_by_user(since)
    columns = "mailing", "shopper", "order_number", "ordered_by", "amount", "refunded_amount"
    lines = with_mailing(since - REST_OF_DAY).values_list(*columns)
    for mailing_id, buyer, number, at, amount, refunded in lines.iterator():
        if credited := mailing_id or _last_clicked(clicks.get(buyer, []), at):
            revenue = None if amount is None else amount - refunded
            yield Credit(credited, bool(mailing_id), (buyer, number or at), revenue)


def _clicks_by_user(since: datetime) -> dict[int, list[tuple[datetime, int]]]:
    clicks = defaultdict(list)
    rows = Click.objects.filter(by_scanner=False, at__gte=since).order_by("at")
    for user_id, at, mailing_id in rows.values_list("delivery__user", "at", "delivery__mailing"):
        clicks[user_id].append((at, mailing_id))
    return clicks


def _last_clicked(clicks: list[tuple[datetime, int]], ordered_at: datetime) -> int | None:
    if before := bisect_right(clicks, ordered_at, key=lambda click: click[0]):
        clicked_at, mailing_id = clicks[before - 1]
        return mailing_id if ordered_at - clicked_at <= AFTER_A_CLICK else None
    return None
