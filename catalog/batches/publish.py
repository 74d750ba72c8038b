"""Make a staged batch live in one transaction, or throw it away."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.core.files.storage import storages
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils import timezone

from catalog.attributes import ATTRIBUTES, join_values, split_values
from catalog.batches.changes import Values
from catalog.batches.entries import (
    CHUNK_SIZE,
    Update,
    plan_entries,
    save_flags,
    staged_updates,
)
from catalog.batches.overtaking import note_retirement, update_waiting_batches
from catalog.batches.stage import count_entries
from catalog.corrections import spell_attribute
from catalog.formats.drafts import PUBLISHED, RETIRED
from catalog.language import Lexicon
from catalog.marks import new_until
from catalog.models import Batch, Entry, Garment, GarmentQuerySet, Listing, catalogue_stamp
from catalog.photos.upkeep import give_up_photos, photos_in, photos_of
from catalog.stock import change_stock, lock_catalogue
from catalog.variant_history.changes import note_status_changes
from catalog.variants import StockChange
from catalog.vocabulary import add_terms, adopt_values, current_lexicon
from core.bulk import in_chunks, insert_rows, update_rows
from core.memory import collecting_garbage_rarely


@collecting_garbage_rarely()
@transaction.atomic
def make_live(*, batch: Batch, is_whole_catalogue: bool) -> bool:
    """Publish the batch. False if it is not waiting for that, as after a second click.

    What it changes is worked out now, since the shop may have moved on while it waited.
    """
    if not _lock(batch, [Batch.State.REVIEW]):
        return False
    batch.published_at = now = timezone.now()
    _apply_entries(batch, now)
    for field, value in count_entries(batch).items():
        setattr(batch, field, value)
    if is_whole_catalogue:
        _retire_unlisted(batch, now)
    adopt_values(values=batch.new_terms)
    _adopt_corrected_values(batch)
    _adopt_new_garments(batch)
    _publish_arrivals(batch, now)
    if batch.is_scheduled:
        _note_listings(batch)
    batch.state = Batch.State.PUBLISHED
    delete_files(batch)
    batch.save()
    update_waiting_batches(batch=batch)
    batch.entries.all().delete()
    return True


@transaction.atomic
def discard_batch(*, batch: Batch) -> bool:
    """Give up an unpublished batch, and stop its reading. `clear_discarded` removes its drafts."""
    if not _lock(batch, set(Batch.State) - {Batch.State.PUBLISHED, Batch.State.DISCARDED}):
        return False
    batch.problems.all().delete()
    batch.state, batch.lease, batch.leased_until = Batch.State.DISCARDED, None, None
    delete_files(batch)
    batch.save()
    return True


def clear_discarded() -> None:
    for batch in Batch.objects.uncleared():
        drop_entries(batch=batch, keep=set())


def drop_entries(*, batch: Batch, keep: set[int]) -> None:
    """Take out of a batch each garment not in `keep`. A draft that no other batch holds goes."""
    unwanted = [pk for pk in batch.entries.values_list("garment", flat=True) if pk not in keep]
    holding = Entry.objects.filter(garment=OuterRef("pk")).exclude(kind=Entry.Kind.LEFT_OUT)
    heirs = holding.order_by("-batch").values("batch")
    for chunk in in_chunks(unwanted, CHUNK_SIZE):
        with transaction.atomic():
            lock_catalogue()
            entries = batch.entries.filter(garment__in=chunk)
            give_up_photos(photos_of(entries.exclude(kind=Entry.Kind.UNCHANGED)))
            entries.delete()
            own = Garment.objects.filter(batch=batch, pk__in=chunk)
            unheld = own.filter(~Exists(holding), published_at=None)
            give_up_photos(photos_in(unheld))
            unheld.only("pk").delete()
            own.update(batch=Subquery(heirs[:1]))


def unlisted(batch: Batch) -> GarmentQuerySet:
    """What the batch takes off sale if it is the whole catalogue. A bad row's garment is not."""
    garments = Garment.objects.filter(status=Garment.Status.PUBLISHED)
    if batch.is_scheduled:
        garments = garments.filter(listings__source=batch.origin)
    garments = garments.filter(covered_by(batch))
    # The file cannot know of later arrivals.
    garments = garments.exclude(published_at__gt=batch.created_at)
    return garments.exclude(pk__in=batch.entries.values("garment"))


def covered_by(batch: Batch) -> Q:
    """The garments that a whole catalogue speaks for. A store's may be whole for a few products."""
    return Q() if batch.product_ids is None else Q(store_id__in=batch.product_ids)


def delete_files(batch: Batch) -> None:
    """Remove the uploaded files once the transaction commits. The caller saves the batch."""
    names, batch.files = list(batch.files.values()), {}

    def delete() -> None:
        for name in names:
            storages["uploads"].delete(name)

    transaction.on_commit(delete, robust=True)


def _lock(batch: Batch, states: Collection[str]) -> bool:
    lock_catalogue()
    batch.refresh_from_db(from_queryset=Batch.objects.select_for_update())
    return batch.state in states


def _apply_entries(batch: Batch, now: datetime) -> None:
    entries, lexicon = batch.entries.all(), current_lexicon()
    if batch.compared_with == catalogue_stamp():  # What staging worked out still holds.
        as_staged = Q(newer="", corrections__isnull=True)
        for updates in staged_updates(entries.filter(as_staged)):
            _write(updates, lexicon, now)
        entries = entries.exclude(as_staged)
    for plans in plan_entries(entries, for_update=True):
        _write([plan.update for plan in plans.values()], lexicon, now)
        save_flags(plans)


def _write(updates: list[Update], lexicon: Lexicon, now: datetime) -> None:
    """Only the fields that change, with one statement for each set of fields."""
    statements: dict[tuple[str, ...], list[tuple[Any, ...]]] = defaultdict(list)
    for garment_id, values, _, _ in updates:
        if values:
            statements[tuple(values)].append((*_respelt(values, lexicon).values(), garment_id))
    for fields, rows in statements.items():
        update_rows(Garment, fields, rows)
    change_stock((StockChange(pk, old, new) for pk, _, old, new in updates if old != new), at=now)
    note_status_changes([pk for pk, values, _, _ in updates if "status" in values], now)


def _respelt(values: Values, lexicon: Lexicon) -> Values:
    """Staff may have renamed or merged a value while the batch waited."""
    return values | {
        field: join_values(lexicon.canonical(field, name) or name for name in split_values(cell))
        for field, cell in values.items()
        if field in ATTRIBUTES
    }


def _retire_unlisted(batch: Batch, now: datetime) -> None:
    leaving = unlisted(batch)
    if batch.is_scheduled:
        listings = Listing.objects.filter(source=batch.origin, garment__in=leaving)
        listings.update(was_dropped=batch.is_stock_list)
    # Its status may be noted as staff's choice, which would keep any file from bringing it back.
    marked = leaving.filter(sources__has_key="status").values_list("sources", "pk")
    unmarked = [({f: s for f, s in sources.items() if f != "status"}, pk) for sources, pk in marked]
    update_rows(Garment, ["sources"], unmarked)
    note_retirement(batch=batch, garments=leaving)
    ids = list(leaving.values_list("pk", flat=True))
    batch.retired_count = leaving.update(status=RETIRED)
    note_status_changes(ids, now)


def _adopt_corrected_values(batch: Batch) -> None:
    """Only now, so that a typo which staff put right never joins the vocabulary."""
    corrected = batch.entries.filter(corrections__isnull=False).values_list(
        "corrections", flat=True
    )
    typed = {
        pair for values in corrected for pair in (values or {}).items() if pair[0] in ATTRIBUTES
    }
    for attribute, cell in sorted(typed):
        add_terms(spell_attribute(attribute, cell)[1])


def _publish_arrivals(batch: Batch, now: datetime) -> None:
    arrivals = Garment.objects.filter(
        pk__in=batch.entries.filter(is_arrival=True).values("garment"), published_at=None
    ).exclude(sources__has_key="status")
    if count := arrivals.count():
        until = new_until(count=count, at=now)
        arrivals.update(status=PUBLISHED, published_at=now, new_until=until, batch=batch)


def _adopt_new_garments(batch: Batch) -> None:
    """A draft that two batches share belongs to whichever is published first."""
    new = batch.entries.filter(kind=Entry.Kind.NEW).values("garment")
    Garment.objects.filter(pk__in=new).exclude(batch=batch).update(batch=batch)


def _note_listings(batch: Batch) -> None:
    listings = Listing.objects.filter(source=batch.origin)
    listings.filter(was_dropped=True, garment__entries__batch=batch).update(was_dropped=False)
    first_time = batch.entries.exclude(Exists(listings.filter(garment=OuterRef("garment"))))
    rows = [(batch.origin, pk) for pk in first_time.values_list("garment", flat=True)]
    insert_rows(Listing, ["source", "garment"], rows)
