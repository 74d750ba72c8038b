"""Join the catalogue's steps to the mail that follows them."""

from collections.abc import Mapping
from pathlib import Path

from django.db import transaction

from catalog.models import Batch
from catalog.progress import Listener
from catalog.uploads.publishing import make_live
from catalog.uploads.reading import read_batch
from catalog.uploads.starting import start_claimed, supersede_earlier
from catalog.vision.indexing import index_catalogue
from stylist.mail.mailings import announce_batch
from stylist.shop.models import Shop


@transaction.atomic
def publish_batch(*, batch: Batch, notify: bool, is_whole_catalogue: bool = False) -> bool:
    """False if the batch is not waiting to be published, as after a second click."""
    if not make_live(batch=batch, is_whole_catalogue=is_whole_catalogue):
        return False
    if notify and batch.arrivals().exists():
        announce_batch(batch=batch)
    return True


def import_catalogue(
    *,
    path: Path,
    notify: bool = False,
    download: bool = True,
    mapping: Mapping[str, str] | None = None,
    listener: Listener | None = None,
) -> Batch:
    """Read and publish a table, feed, ZIP or folder. If it fails, the batch's `error` says why."""
    batch = start_claimed(
        name=path.resolve().name,
        origin=Batch.Origin.COMMAND,
        location=str(path.absolute()),
        mapping=mapping or {},
        shop_address=Shop.current().website,
        downloads_photos=download,
    )
    read_batch(batch=batch, listener=listener)
    if batch.state == Batch.State.REVIEW:
        supersede_earlier(batch=batch)
        if notify:  # A worker starts scoring at once, so what the photos show must be in by then.
            index_catalogue()
        publish_batch(batch=batch, notify=notify)
    return batch
