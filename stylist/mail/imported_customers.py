"""Imported customers whose picks by mail have yet to start, because staff said so on import."""

from datetime import date

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from stylist.accounts.models import User
from stylist.customers.models import Consent, Subscription
from stylist.shop.models import Shop


def is_waiting_to_start(shop: Shop) -> Q:
    """A filter for users. Anyone who has signed in has met the stylist, and waits no longer."""
    return Q(subscription__picks_from__gt=timezone.localdate(timezone=shop.zone), last_login=None)


def count_waiting(shop: Shop) -> list[tuple[date | None, int]]:
    """How many start on each day. The day is None for those who wait until they sign in."""
    days = _waiting(shop).values_list("subscription__picks_from").annotate(Count("pk"))
    return [(None if day == Subscription.NO_DAY_SET else day, count) for day, count in sorted(days)]


def start_waiting_customers() -> None:
    Subscription.objects.exclude(picks_from=None).update(picks_from=None)


def _waiting(shop: Shop) -> QuerySet[User]:
    return User.objects.filter(is_waiting_to_start(shop), subscription__consent=Consent.GIVEN)
