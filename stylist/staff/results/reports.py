"""Count what the results page shows."""

from datetime import datetime, time, timedelta
from typing import Any, NamedTuple, TypedDict

from django.db.models import Aggregate, Case, Count, QuerySet, When
from django.utils import timezone

from recommender.models import Feedback, Origin, Shopper, Verdict
from stylist.customers.models import REVENUE
from stylist.earnings.credit import with_mailing
from stylist.mail.kinds import KINDS
from stylist.mail.models import Delivery, State
from stylist.shop.models import Shop
from stylist.staff.results.freshness import is_large
from stylist.staff.results.models import StoredReport
from stylist.staff.results.wants import Want, find_wants

WEEKS = 12
MOST_PURCHASES_SHOWN = 10

_ROWS = Count("pk")


class Figures(TypedDict):
    """Lists of numbers have one for each week, oldest first."""

    mondays: list[str]
    signups: list[int]
    mails: list[int]
    rated: list[int]
    liked: list[int]
    bought: list[int]
    revenue: list[int]
    latest_bought: list[int]  # ids, so that a deleted shopper's purchases go with them
    wants: list[Want]


class Report(NamedTuple):
    figures: Figures
    made_at: datetime


def current_report() -> Report | None:
    """None while a large shop's first report is still to be made."""
    if not is_large():
        return Report(count_figures(), timezone.now())
    stored = StoredReport.objects.first()
    # One that an earlier release stored may lack a figure.
    is_whole = stored and stored.figures.keys() >= Figures.__required_keys__
    return Report(stored.figures, stored.made_at) if stored and is_whole else None


def store_report() -> None:
    fields = {"made_at": timezone.now(), "figures": count_figures()}
    StoredReport.objects.update_or_create(pk=1, defaults=fields)


def count_figures() -> Figures:
    starts = _week_starts()
    signups = Shopper.objects.filter(user__last_login__isnull=False)
    kinds = [name for name, kind in KINDS.items() if kind.suggests_garments]
    mails = Delivery.objects.filter(state=State.SENT, mailing__kind__in=kinds)
    rated = Feedback.objects.filter(origin__in=(Origin.FOR_YOU, Origin.MAIL))
    bought = with_mailing(since=starts[0]).exclude(mailing=None)
    latest = bought.order_by("-at").values_list("pk", flat=True)[:MOST_PURCHASES_SHOWN]
    return Figures(
        mondays=[start.date().isoformat() for start in starts],
        signups=_by_week(signups, "user__date_joined", starts),
        mails=_by_week(mails, "sent_at", starts),
        rated=_by_week(rated.exclude(verdict=Verdict.PASSED), "at", starts),
        liked=_by_week(rated.filter(verdict=Verdict.LIKED), "at", starts),
        bought=_by_week(bought, "at", starts),
        revenue=_by_week(bought, "at", starts, REVENUE),
        latest_bought=list(latest),
        wants=find_wants(),
    )


def _week_starts() -> list[datetime]:
    """Midnight on recent Mondays in the shop's zone, ending with this week's."""
    zone = Shop.current().zone
    today = timezone.localdate(timezone=zone)
    mondays = (today - timedelta(days=today.weekday(), weeks=ago) for ago in range(WEEKS))
    return sorted(datetime.combine(monday, time(), zone) for monday in mondays)


def _by_week(
    rows: QuerySet[Any], field: str, starts: list[datetime], total: Aggregate = _ROWS
) -> list[int]:
    # Comparisons, because SQLite would call back into Python to truncate each date.
    since = [When(**{f"{field}__gte": start}, then=week) for week, start in enumerate(starts)]
    recent = rows.filter(**{f"{field}__gte": starts[0]}).annotate(week=Case(*reversed(since)))
    counts = dict(recent.order_by().values_list("week").annotate(total=total))
    return [round(counts.get(week, 0)) for week in range(len(starts))]
