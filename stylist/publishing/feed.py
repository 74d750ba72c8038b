"""Keep price and stock current from the shop's feed, and say when they are not."""

import logging
from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from catalog.batches import loose_photos
from catalog.batches.publish import apply_updates, clear_discarded, discard_batch
from catalog.batches.read import read_batch
from catalog.batches.review import count_leaving
from catalog.batches.start import start_claimed, supersede_earlier
from catalog.models import Batch, Feed, Garment
from core.jobs import keep_lease
from stylist.mail.account_mail import notify_staff
from stylist.publishing.publish_and_mail import publish_batch
from stylist.shop.models import Shop

logger = logging.getLogger(__name__)

STALE_AFTER = timedelta(days=7)
KEEP_READINGS_FOR = timedelta(days=2)


class FeedRefused(Exception):
    """The message tells staff why."""


def read_feed_if_due() -> None:
    feed = Feed(pk=1)
    if not feed.claim(due_at__lte=timezone.now()):
        return
    batch = start_claimed(
        name="Stock feed",
        origin=Batch.Origin.FEED,
        location=feed.url,
        shop_address=Shop.current().website,
    )
    next_due = timezone.now() + timedelta(hours=feed.hours)
    try:
        with keep_lease(feed):
            _take_in(feed, batch)
    except FeedRefused as refusal:
        error = str(refusal)
    except Exception:
        logger.exception("The stock feed could not be read")
        error = "An unexpected error stopped it; the server's log has the details."
    else:
        error = ""
    # If staff saved another address meanwhile, it is still due.
    Feed.objects.filter(due_at=feed.due_at).update(due_at=next_due)
    if error:
        _give_up(feed, batch, error)
    else:
        feed.release(error="", succeeded_at=timezone.now())
    _forget_old_readings()


def stock_warning() -> str | None:
    feed = Feed.objects.first()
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
        " that have sold out. Upload a new export, or set up a stock feed."
    )


def _take_in(feed: Feed, batch: Batch) -> None:
    read_batch(batch=batch)
    if batch.state != Batch.State.REVIEW:
        raise FeedRefused(batch.error)
    is_whole = feed.is_whole_catalogue
    leaving = count_leaving(batch, is_whole_catalogue=is_whole)
    if leaving > (on_sale := Garment.objects.on_sale().count()) / 2:
        raise FeedRefused(
            f"It would take {leaving:,} of your {on_sale:,} garments off sale. "
            "If that is right, upload the file yourself."
        )
    unseen = batch.garments.count()  # Before this batch inherits the drafts of the last.
    supersede_earlier(batch=batch)
    if feed.arrivals == Feed.Arrivals.REVIEW and batch.entries.filter(is_arrival=True).exists():
        apply_updates(batch=batch, is_whole_catalogue=is_whole)
        if unseen:
            notify_staff(
                "New garments are waiting for review",
                f"The stock feed brought {unseen:,} more. They are on the Uploads page.",
            )
    else:
        notify = feed.arrivals == Feed.Arrivals.NOTIFY
        publish_batch(batch=batch, notify=notify, is_whole_catalogue=is_whole)


def _give_up(feed: Feed, batch: Batch, error: str) -> None:
    if batch.state != Batch.State.FAILED:
        discard_batch(batch=batch)
        clear_discarded()
    if not feed.error:  # Once when it starts failing, not at every reading.
        notify_staff(
            "The stock feed changed nothing",
            f"{error}\n\nPrices and stock stay as they were until the feed can be read again.",
        )
    feed.release(error=error)


def _forget_old_readings() -> None:
    Batch.objects.filter(
        origin=Batch.Origin.FEED,
        created_at__lt=timezone.now() - KEEP_READINGS_FOR,
        garments=None,
        entries=None,
        mailing=None,
    ).delete()
