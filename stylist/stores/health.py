"""Whether the store is in step with the shop, in words for staff."""

from datetime import datetime, timedelta

from django.utils import timezone

from catalog.models import Batch
from stylist.mail.account_mail import notify_staff
from stylist.stores.models import Bookmark, Part, Store

QUIET_FOR = timedelta(hours=1)  # after a mail, so that a store that comes and goes sends no flood
STALE_AFTER = timedelta(hours=1)


def held_reading() -> Batch | None:
    readings = Batch.objects.filter(origin=Batch.Origin.STORE, state=Batch.State.REVIEW)
    return readings.exclude(doubts=[]).first()


def orders_read_up_to() -> datetime | None:
    """None unless a connected store's orders have been read."""
    return Bookmark.objects.filter(part=Part.ORDERS).values_list("read_up_to", flat=True).first()


def store_warning() -> str | None:
    store = Store.connected()
    if store and store.error:
        return f"The store is not fully in step, so the shop may be out of date. {store.error}"
    if store and store.succeeded_at and timezone.now() - store.succeeded_at > STALE_AFTER:
        return "The store has not been read for over an hour, so the shop may be out of date."
    return None


def tell_staff(*, store: Store, error: str) -> None:
    """Once when it starts failing or waiting, and not at every sync."""
    now = timezone.now()
    if store.told_at:
        has_recovered = store.succeeded_at and store.succeeded_at > store.told_at
        if now - store.told_at < QUIET_FOR or not (has_recovered or error != store.error):
            return
    notify_staff(
        "The store could not be brought up to date",
        f"{error}\n\nWhat could not be read stays as it was, and Stylist keeps trying. The Store"
        " page, under Settings, shows how it is doing.",
    )
    store.renew(told_at=now)
