"""Bring the store's products in as a batch, through the same reader and checks as its export."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pandas as pd
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from catalog.batches.read import read_batch
from catalog.batches.start import start_claimed
from catalog.formats.catalogue_file import read_variants
from catalog.formats.drafts import Reading
from catalog.formats.price_cells import ShopSettings
from catalog.models import Batch, Feed, Variant
from catalog.vocabulary import current_lexicon
from core.bulk import in_chunks, insert_rows
from core.memory import collecting_garbage_rarely
from core.progress import Listener
from core.tables.problems import RowProblem
from core.tables.table import Table
from stylist.mail.models import Outbox
from stylist.publishing.publish_and_mail import shop_fields
from stylist.publishing.readings import WAITING, take_in
from stylist.stores.api_session import StoreError
from stylist.stores.connector import Connector, Product
from stylist.stores.health import held_reading
from stylist.stores.models import Bookmark, Store, StoreProduct

# A held reading stays this long before another takes its place, so that staff can look at it.
HELD_FOR = timedelta(minutes=10)
# Stores date changes to the second, so a product read in that second may change again unseen.
_SETTLED_AFTER = timedelta(seconds=2)


class ReadingIsHeld(Exception):
    """It looks wrong, and waits for staff. The message says why."""


@collecting_garbage_rarely()
def sync_products(*, connector: Connector, bookmark: Bookmark, progress: Listener) -> None:
    """All that has changed goes live in one transaction, or nothing does."""
    if (held := held_reading()) and timezone.now() - held.created_at < HELD_FOR:
        raise ReadingIsHeld(" ".join([WAITING, *held.doubts]))
    started_at = timezone.now()
    if bookmark.is_full:
        progress("Reading the products", 0, 0)
        products, gone = _read_all(connector)
    else:
        products, gone = _read_changed(connector, bookmark)
    if gone and not products and len(gone) == StoreProduct.objects.count() > 1:
        raise StoreError("The store no longer lists any product at all, which looks like a fault.")
    if products or gone or held:
        batch = _publish(connector.store, bookmark, products, gone, progress)
        _remember(connector, products, gone, started_at)
        _forget_readings_before(batch)


def _read_all(connector: Connector) -> tuple[list[Product], set[str]]:
    """The products, and the ids of those that are gone."""
    products = connector.read_products(None)
    # A product that is deleted while pages are read shifts another past us.
    unseen = _known_ids() - {product.id for product in products}
    overlooked = connector.read_products(unseen) if unseen else []
    return products + overlooked, unseen - {product.id for product in overlooked}


def _read_changed(connector: Connector, bookmark: Bookmark) -> tuple[list[Product], set[str]]:
    changes = connector.list_products(bookmark.read_up_to)
    known = {
        pk: changed_at
        for ids in in_chunks(list(changes))
        for pk, changed_at in StoreProduct.objects.filter(pk__in=ids).values_list(
            "pk", "changed_at"
        )
    }
    wanted = {
        pk for pk, at in changes.items() if not (at and (read := known.get(pk)) and at <= read)
    }
    # No list of changes shows a deletion, but the count does.
    if connector.count_products() != StoreProduct.objects.count() + len(changes) - len(known):
        wanted |= _known_ids() ^ connector.list_products(None).keys()
    if not wanted:
        return [], set()
    products = connector.read_products(wanted)
    if namesakes := _sharing_skus(products) - wanted:
        products += connector.read_products(namesakes)
    return products, (wanted | namesakes) - {product.id for product in products}


def _sharing_skus(products: Sequence[Product]) -> set[str]:
    """A copied product keeps its skus, and is told from the original only if both are read."""
    skus = list({row.get("SKU", "") for product in products for row in product.rows} - {""})
    is_known = Exists(StoreProduct.objects.filter(pk=OuterRef("garment__store_id")))
    owners = Variant.objects.filter(is_known).values_list("garment__store_id", flat=True)
    return {pk for some in in_chunks(skus) for pk in owners.filter(sku__in=some)}


def _publish(
    store: Store,
    bookmark: Bookmark,
    products: Sequence[Product],
    gone: Collection[str],
    progress: Listener,
) -> Batch:
    fields = shop_fields()
    shop = ShopSettings(fields["shop_address"], fields["currency"], ZoneInfo(fields["time_zone"]))
    reading = _as_reading(products, shop)
    is_whole = bookmark.is_full and reading.drafts
    batch = start_claimed(
        name=store.get_platform_display(),
        origin=Batch.Origin.STORE,
        is_whole_catalogue=True,
        product_ids=None if is_whole else [*(product.id for product in products), *gone],
        **fields,
    )
    read_batch(batch=batch, reading=reading, listener=progress)
    store.renew()  # Fails if the store has been disconnected meanwhile.
    if error := take_in(batch=batch, arrivals=_arrivals(store, bookmark)):
        raise ReadingIsHeld(error) if batch.doubts else StoreError(error)
    if bookmark.is_full:
        causes = batch.problems.values_list("message", flat=True)
        bookmark.count, bookmark.left_out = len(products), Counter(causes[: Bookmark.MOST_CAUSES])
    return batch


def _as_reading(products: Sequence[Product], shop: ShopSettings) -> Reading:
    if not products:
        return Reading(format="", drafts=[])
    rows = [row for product in products for row in product.rows]
    names = ["", *(product.name for product in products for _ in product.rows)]
    frame = pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=object).fillna("")
    reading = read_variants(Table(frame.map(str.strip).astype(object)), current_lexicon(), {}, shop)
    # Staff have no file in which to look up a row's number.
    reading.bad_rows = [
        bad._replace(problem=RowProblem(0, f"{names[bad.problem.row]}: {bad.problem.message}"))
        for bad in reading.bad_rows
    ]
    for draft in reading.drafts:
        draft.row = 0
    return reading


def _arrivals(store: Store, bookmark: Bookmark) -> str:
    """Neither a first reading's garments are news, nor those that a restore made new again."""
    outbox, read_up_to = Outbox.current(), bookmark.read_up_to
    restored_at = None if outbox.held else outbox.restored_at
    is_news = read_up_to and not (restored_at and read_up_to < restored_at)
    if store.arrivals == Feed.Arrivals.NOTIFY and not is_news:
        return Feed.Arrivals.QUIET
    return store.arrivals


def _known_ids() -> set[str]:
    return set(StoreProduct.objects.values_list("pk", flat=True))


@transaction.atomic
def _remember(
    connector: Connector, products: Sequence[Product], gone: Collection[str], read_at: datetime
) -> None:
    settled = connector.session.by_store_clock(read_at) - _SETTLED_AFTER
    rows = {
        pk: (connector.store.pk, pk, at if at and at < settled else None)
        for pk, _, at, _ in products
    }
    connector.store.renew()
    fields = ("store", "id", "changed_at")
    insert_rows(StoreProduct, fields, rows.values(), unique=["id"], update=["changed_at"])
    for ids in in_chunks(list(gone)):
        StoreProduct.objects.filter(pk__in=ids).delete()


def _forget_readings_before(batch: Batch) -> None:
    """Those stay that brought garments, and any that staff accepted, as later ones' measure."""
    earlier = Batch.objects.filter(origin=batch.origin, pk__lt=batch.pk, holds_arrivals=False)
    unneeded = earlier.exclude(~Q(doubts=[]) & Q(state=Batch.State.PUBLISHED))
    unneeded.filter(garments=None, entries=None, mailing=None).delete()
