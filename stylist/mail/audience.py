"""Who may be mailed. Each condition's key says what is true of someone who does not meet it."""

from datetime import datetime, time, timedelta

from allauth.account.models import EmailAddress
from django.db.models import Exists, Min, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from core.queries import has_row
from stylist.customers.models import Consent, Frequency
from stylist.mail.models import HANDED_OVER, Delivery, Mailing, WeeklySchedule
from stylist.shop.models import Shop

# The words follow the shopper's address, as in "ada@example.com is not subscribed".
Conditions = dict[str, Q]

WANTS_MORE_THAN_WEEKLY = {
    "asked for the weekly mail only": Q(subscription__frequency=Frequency.ALL)
}


def subscriber_conditions() -> Conditions:
    verified = EmailAddress.objects.filter(email=OuterRef("email"), verified=True)
    return {
        "has an account that is switched off": Q(is_active=True),
        "is not subscribed": Q(subscription__consent=Consent.GIVEN),
        "is taking a break from mail": ~Q(subscription__paused_until__gt=timezone.now()),
        "has not confirmed their address": Q(Exists(verified)),
    }


def cap_conditions(shop: Shop, *, is_weekly: bool) -> Conditions:
    """The shop's cap holds for any seven days in a row. One place in it is the weekly mail's."""
    cap, had = shop.mails_a_week, mail_of_last(shop, days=7).filter(user=OuterRef("pk"))
    conditions = {"has had as many mails as a week allows": ~has_row(had[cap - 1 :])}
    if not is_weekly and cap > 1 and WeeklySchedule.current().is_on:
        others = had.exclude(mailing__kind=Mailing.Kind.WEEKLY)
        conditions["has room this week only for the weekly mail"] = ~has_row(others[cap - 2 :])
    return conditions


def start_of_last(shop: Shop, *, days: int) -> datetime:
    """Of this many of the shop's days, ending with today."""
    today = datetime.combine(timezone.localdate(timezone=shop.zone), time(), shop.zone)
    return today - timedelta(days=days - 1)


def mail_of_last(shop: Shop, *, days: int) -> QuerySet[Delivery]:
    """What left, or may have, on this many of the shop's days, ending with today."""
    start = start_of_last(shop, days=days)
    tomorrow = start + timedelta(days=days)
    # With this bound, the index passes over a shopper's years of earlier mail.
    recent = Mailing.objects.exclude(finished_at__lt=start)
    oldest = recent.aggregate(oldest=Min("pk", default=0))["oldest"]
    # A message with no answer has no `sent_at`, but its lease ended just after it left.
    return Delivery.objects.alias(left_at=Coalesce("sent_at", "due_at")).filter(
        mailing__gte=oldest,
        state__in=HANDED_OVER,
        left_at__range=(start, tomorrow + Mailing.LEASE),
    )
