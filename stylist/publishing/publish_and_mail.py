"""Join the catalogue's steps to the mail that follows them."""

from collections.abc import Mapping
from pathlib import Path

from django.db import transaction

from catalog.batches.publish import make_live
from catalog.batches.read import read_batch
from catalog.batches.start import start_claimed, supersede_earlier
from catalog.batches.waiting_arrivals import tidy_waiting_batch
from catalog.models import Batch, Feed
from catalog.vision.indexer import index_catalogue
from core.progress import Listener
from stylist.mail.announcements import announce_batch
from stylist.shop.models import Shop


def shop_fields() -> dict[str, str]:
    """What a batch needs to know of the shop, in order to read links, prices and dates."""
    shop = Shop.current()
    return {"shop_address": shop.website, "currency": shop.currency, "time_zone": shop.time_zone}


@transaction.atomic
def publish_batch(*, batch: Batch, notify: bool, is_whole_catalogue: bool = False) -> bool:
    """False if the batch is not waiting to be published, as after a second click."""
    is_whole = batch.is_whole_catalogue if batch.is_scheduled else is_whole_catalogue
    if not make_live(batch=batch, is_whole_catalogue=is_whole):
        return False
    if notify and batch.arrivals().exists():
        announce_batch(batch=batch)
    if batch.doubts:  # Staff have accepted a reading that was held.
        tidy_waiting_batch(origin=batch.origin)
        if batch.origin == Batch.Origin.FEED:
            Feed.objects.update(error="", succeeded_at=batch.published_at)
    return True


def import_catalogue(
    *,
    path: Path,
    notify: bool = False,
    download: bool = True,
    mapping: Mapping[str, str] | None = None,
    encoding: str = "",
    listener: Listener | None = None,
) -> Batch:
    """Read and publish a table, feed, ZIP or folder. If it fails, the batch's `error` says why."""
    batch = start_claimed(
        name=path.resolve().name,
        origin=Batch.Origin.COMMAND,
        location=str(path.absolute()),
        mapping=mapping or {},
        encoding=encoding,
        downloads_photos=download,
        **shop_fields(),
    )
    read_batch(batch=batch, listener=listener)
    if batch.state == Batch.State.REVIEW:
        supersede_earlier(batch=batch)
        if notify:  # A worker starts scoring at once, so what the photos show must be in by then.
            index_catalogue()
        publish_batch(batch=batch, notify=notify)
    return batch
