"""What staff do about their store: try its keys, confirm it, and let it go."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.utils import timezone

from catalog.batches.publish import discard_batch
from catalog.batches.waiting_arrivals import offer_declined_again
from catalog.links import move_links
from catalog.models import Batch, Garment, GarmentQuerySet, Listing
from catalog.stock import lock_catalogue
from catalog.variant_history.changes import note_status_changes
from core.jobs import wake
from stylist.publishing.feed import remove_feed
from stylist.shop.models import Shop
from stylist.stores import tasks
from stylist.stores.api_session import StoreError
from stylist.stores.health import held_reading
from stylist.stores.keys import Keys, KeysAreLost, encrypt
from stylist.stores.models import Bookmark, Part, Store
from stylist.stores.platforms import CONNECTORS, connect_to
from stylist.stores.webhooks import webhook_url

_STORE = Batch.Origin.STORE


def try_store(*, platform: str, address: str, keys: Keys) -> None:
    """Keep the store, with what it was found to hold, for staff to confirm. Raises StoreError."""
    address = CONNECTORS[platform].read_address(address)
    fields = _inspect(platform, address, keys)
    with transaction.atomic():
        if Store.connected():
            raise StoreError("A store is already connected.")
        Store.objects.update_or_create(pk=1, defaults=fields)


def replace_keys(*, store: Store, keys: Keys) -> None:
    """The sync goes on from where it was. Raises StoreError, and then the old keys stay."""
    fields = _inspect(store.platform, store.address, keys)
    fields["writes_consent"] = store.writes_consent and fields["can_write_consent"]
    Store.objects.filter(address=store.address).update(**fields, webhooks_checked_at=None)
    store.bookmarks.update(compared_at=None)  # These keys may see more.
    sync_soon()


@transaction.atomic
def confirm_store(*, store: Store, choices: Mapping[str, Any], stop_feed: bool) -> None:
    if not Store.objects.filter(is_confirmed=False).update(is_confirmed=True, **choices):
        return
    move_links(old_address=Shop.current().website, new_address=store.website)
    Shop.change(website=store.website, currency=store.currency)
    if stop_feed:
        remove_feed()
    sync_soon()


def change_choices(*, choices: Mapping[str, Any]) -> None:
    Store.objects.update(**choices)
    sync_soon()


def sync_soon() -> None:
    Store.objects.update(due_at=timezone.now())
    wake(tasks.sync_store)


def drop_held_reading() -> None:
    """So that the next sync reads those products again."""
    if batch := held_reading():
        discard_batch(batch=batch)


@transaction.atomic
def offer_discarded_again(*, store: Store) -> None:
    offer_declined_again(origin=_STORE)
    store.bookmarks.filter(part=Part.PRODUCTS).update(compared_at=None)
    sync_soon()


def garments_not_in_store() -> GarmentQuerySet:
    """On sale from an earlier file or feed. No sync keeps their prices and stock current."""
    if not Bookmark.objects.filter(part=Part.PRODUCTS).exists():  # It has yet to be read.
        return Garment.objects.none()
    return Garment.objects.on_sale().exclude(listings__source=_STORE)


@transaction.atomic
def retire_garments_not_in_store() -> int:
    lock_catalogue()
    ids = list(garments_not_in_store().values_list("pk", flat=True))
    garments_not_in_store().update(status=Garment.Status.RETIRED)
    note_status_changes(ids, timezone.now())
    return len(ids)


def disconnect_store(*, store: Store) -> None:
    """Garments, customers and orders stay as they are."""
    if store.webhooks_checked_at and (url := webhook_url()):
        # If the store cannot be told, it gives up on its webhooks by itself when they fail.
        with suppress(StoreError, KeysAreLost), connect_to(store) as connector:
            connector.remove_webhooks(url)
    with transaction.atomic():
        Store.objects.all().delete()
        Listing.objects.filter(source=_STORE).delete()
        offer_declined_again(origin=_STORE)
        drop_held_reading()


def _inspect(platform: str, address: str, keys: Keys) -> dict[str, Any]:
    store = Store(platform=platform, address=address, encrypted_keys=encrypt(keys))
    with connect_to(store) as connector:
        findings = connector.inspect()._asdict()
    return findings | {
        "platform": platform,
        "address": address,
        "encrypted_keys": store.encrypted_keys,
    }
