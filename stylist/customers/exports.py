"""Customers and feedback as CSV, in the form that the imports read back."""

from collections.abc import Iterator
from datetime import datetime, tzinfo

from django.utils import timezone

from core.tables.csv_output import csv_lines
from recommender.models import Feedback, Verdict
from stylist.customers.lookup import customers
from stylist.customers.models import Consent
from stylist.shop.models import Shop

NOT_ASKED = "not_asked"
DEACTIVATED = "deactivated"  # They agreed, but staff have switched their account off.

_PLAIN_COLUMNS = {
    "first_name": "customer__first_name",
    "tags": "customer__tags",
    "store_id": "customer__store_id",
    "gender": "shopper__gender",
    "birth_year": "shopper__birth_year",
}
_MAIL_COLUMNS = ("email", "consent", "consent_date", "consent_detail", "frequency", "paused_until")
_FEEDBACK_COLUMNS = (
    "email",
    "sku",
    "liked",
    "date",
    "origin",
    "disliked",
    "bought_at",
    "bought_size",
)


def shopper_lines() -> Iterator[str]:
    return csv_lines((*_MAIL_COLUMNS, *_PLAIN_COLUMNS), _shopper_rows(Shop.current().zone))


def feedback_lines() -> Iterator[str]:
    return csv_lines(_FEEDBACK_COLUMNS, _feedback_rows(Shop.current().zone))


def _shopper_rows(zone: tzinfo) -> Iterator[tuple[object, ...]]:
    mail = ("consent", "decided_at", "is_dated", "frequency", "paused_until")
    users = customers().order_by("email")
    rows = users.values_list(
        "email", "is_active", *(f"subscription__{name}" for name in mail), *_PLAIN_COLUMNS.values()
    )
    now = timezone.now()
    for email, is_active, consent, at, is_dated, frequency, pause, *rest in rows.iterator():
        # The time of an import, given as a yes's date, could overturn a no that is in truth later.
        if consent in (Consent.GIVEN, Consent.NEVER_GIVEN) and not is_dated:
            at = None
        if consent == Consent.GIVEN and is_active:
            pause = pause if pause and pause > now else None
            yield email, "yes", _iso(at, zone), consent, frequency, _iso(pause, zone), *rest
        else:
            detail = DEACTIVATED if consent == Consent.GIVEN else consent or NOT_ASKED
            yield email, "no", _iso(at, zone), detail, "", "", *rest


def _feedback_rows(zone: tzinfo) -> Iterator[tuple[object, ...]]:
    rows = Feedback.objects.order_by("shopper", "garment").values_list(
        "shopper__user__email",
        "garment__sku",
        "verdict",
        "at",
        "origin",
        "bought_at",
        "bought_size",
    )
    for email, sku, verdict, at, origin, bought_at, size in rows.iterator():
        liked, disliked = int(verdict == Verdict.LIKED), int(verdict == Verdict.DISLIKED)
        yield email, sku, liked, _iso(at, zone), origin, disliked, _iso(bought_at, zone), size


def _iso(moment: datetime | None, zone: tzinfo) -> str:
    return moment.astimezone(zone).isoformat(timespec="seconds") if moment else ""
