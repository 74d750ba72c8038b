"""Keep price and stock current from the shop's feed, and say when they are not."""

import logging
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from catalog.batches import loose_photos
from catalog.batches.doubts import RECENT
from catalog.batches.publish import clear_discarded, discard_batch
from catalog.batches.read import read_batch
from catalog.batches.start import remember_columns, start_claimed
from catalog.batches.waiting_arrivals import offer_declined_again
from catalog.models import Batch, Feed, Listing
from core.jobs import keep_lease, wake
from stylist.mail.account_mail import notify_staff
from stylist.publishing import tasks
from stylist.publishing.publish_and_mail import shop_fields
from stylist.publishing.readings import WAITING, take_in

logger = logging.getLogger(__name__)

STALE_AFTER = timedelta(days=7)

_FEED = Batch.Origin.FEED


def save_feed(*, values: Mapping[str, Any]) -> None:
    """What another address has listed is not this one's to retire."""
    with transaction.atomic():
        if not Feed.objects.filter(url=values["url"]).exists():
            Listing.objects.filter(source=_FEED).delete()
        Feed.objects.update_or_create(pk=1, defaults=dict(values))
    read_feed_soon()


@transaction.atomic
def remove_feed() -> None:
    Feed.objects.all().delete()
    Listing.objects.filter(source=_FEED).delete()
    offer_declined_again(origin=_FEED)


def read_feed_soon() -> None:
    Feed.objects.update(due_at=timezone.now())
    wake(tasks.read_feed)


def settle_feed_columns(*, batch: Batch, choices: Mapping[str, str]) -> None:
    """A reading keeps no file, so the feed is read anew."""
    remember_columns(batch=batch, choices=choices)
    read_feed_soon()


def read_feed_if_due() -> None:
    feed, now = Feed(pk=1), timezone.now()
    # It is never due later than a day from now, unless the clock was once wrong.
    Feed.objects.filter(due_at__gt=now + timedelta(days=1, minutes=5)).update(due_at=now)
    if not feed.claim(due_at__lte=now):
        return
    batch = start_claimed(
        name="Stock feed",
        origin=_FEED,
        location=feed.url,
        encoding=feed.encoding,
        is_whole_catalogue=feed.is_whole_catalogue,
        **shop_fields(),
    )
    try:
        with keep_lease(feed):
            read_batch(batch=batch)
            error = take_in(batch=batch, arrivals=feed.arrivals)
    except Exception:
        logger.exception("The stock feed could not be read")
        discard_batch(batch=batch)
        clear_discarded()
        error = "An unexpected error stopped it; the server's log has the details."
    # If staff saved another address meanwhile, it is still due.
    Feed.objects.filter(due_at=feed.due_at).update(due_at=now + timedelta(hours=feed.hours))
    if error:
        _tell_staff(error, earlier_error=feed.error)
        feed.release(error=error)
    else:
        feed.release(error="", succeeded_at=timezone.now())
    _forget_old_readings()


def stock_warning() -> str | None:
    feed = Feed.objects.first()
    if feed and feed.error.startswith(WAITING):
        return f"The stock feed is held, so prices and stock may be out of date. {feed.error}"
    if feed and feed.error:
        return f"The stock feed is failing, so prices and stock may be out of date. {feed.error}"
    tables = Batch.objects.exclude(format=loose_photos.FORMAT)
    times = [
        tables.aggregate(last=Max("published_at"))["last"],
        feed.succeeded_at if feed else None,
    ]
    newest = max(filter(None, times), default=None)
    if newest is None or (age := timezone.now() - newest) <= STALE_AFTER:
        return None
    return (
        f"Prices and stock were last updated {age.days} days ago, so shoppers may be shown garments"
        " that have sold out. Connect your store, upload a new export, or set up a stock feed."
    )


def _tell_staff(error: str, *, earlier_error: str) -> None:
    """Once when it starts failing or waiting, and not at every reading."""
    if error.startswith(WAITING) and not earlier_error.startswith(WAITING):
        notify_staff(
            "The stock feed changed nothing, and is waiting for you",
            f"{error}\n\nPrices and stock stay as they were until you settle this on the Stock feed"
            " page, or a reading comes that leaves no doubt.",
        )
    elif not earlier_error:
        notify_staff(
            "The stock feed changed nothing",
            f"{error}\n\nPrices and stock stay as they were until the feed can be read again.",
        )


def _forget_old_readings() -> None:
    """The last that staff accepted stays, since later ones are measured against it."""
    readings = Batch.objects.filter(origin=_FEED)
    accepted = readings.filter(~Q(doubts=[]), state=Batch.State.PUBLISHED).order_by("-pk")
    old = readings.filter(created_at__lt=timezone.now() - RECENT)
    old = old.exclude(pk__in=list(accepted.values_list("pk", flat=True)[:1]))
    old.filter(garments=None, entries=None, mailing=None).delete()
