"""Make a staged batch live in one transaction, or throw it away."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.core.files.storage import storages
from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from catalog.attributes import ATTRIBUTES, join_values, split_values
from catalog.batches.changes import Values, final_values
from catalog.batches.stage import CHUNK_SIZE, lock_imports
from catalog.language import Lexicon
from catalog.models import Batch, Entry, Garment, GarmentQuerySet, Variant
from catalog.vocabulary import adopt_values, current_lexicon
from core.bulk import in_chunks, insert_rows, update_rows


@transaction.atomic
def make_live(*, batch: Batch, is_whole_catalogue: bool) -> bool:
    """Publish the batch. False if it is not waiting for that, as after a second click."""
    if not _lock(batch, [Batch.State.REVIEW]):
        return False
    batch.published_at = timezone.now()
    _update_shop(batch, batch.entries.all(), is_whole_catalogue)
    _adopt_new_garments(batch)
    _publish_arrivals(batch)
    batch.entries.all().delete()
    batch.state = Batch.State.PUBLISHED
    delete_files(batch)
    batch.save()
    return True


@transaction.atomic
def apply_updates(*, batch: Batch, is_whole_catalogue: bool) -> None:
    """Make only the changes to the shop's present garments, and leave new ones for review."""
    if _lock(batch, [Batch.State.REVIEW]):
        present = batch.entries.exclude(kind=Entry.Kind.NEW).filter(is_arrival=False)
        _update_shop(batch, present, is_whole_catalogue)
        present.delete()
        batch.save()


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
    heirs = Entry.objects.filter(garment=OuterRef("pk")).order_by("-batch").values("batch")
    for chunk in in_chunks(unwanted, CHUNK_SIZE):
        with transaction.atomic():
            lock_imports()
            batch.entries.filter(garment__in=chunk).delete()
            own = Garment.objects.filter(batch=batch, pk__in=chunk)
            own.filter(entries=None, published_at=None).only("pk").delete()
            own.update(batch=Subquery(heirs[:1]))


def unlisted(batch: Batch) -> GarmentQuerySet:
    """What the batch takes off sale if it is the whole catalogue."""
    return (
        Garment.objects.filter(status=Garment.Status.PUBLISHED)
        .exclude(published_at__gt=batch.created_at)  # The file cannot know of later arrivals.
        .exclude(pk__in=batch.entries.values("garment"))
    )


def delete_files(batch: Batch) -> None:
    """Remove the uploaded files once the transaction commits. The caller saves the batch."""
    names, batch.files = list(batch.files.values()), {}

    def delete() -> None:
        for name in names:
            storages["uploads"].delete(name)

    transaction.on_commit(delete, robust=True)


def _lock(batch: Batch, states: Collection[str]) -> bool:
    lock_imports()
    batch.refresh_from_db(from_queryset=Batch.objects.select_for_update())
    return batch.state in states


def _update_shop(batch: Batch, entries: QuerySet[Entry], is_whole_catalogue: bool) -> None:
    _apply_changes(entries)
    _write_variants(entries.exclude(kind=Entry.Kind.UNCHANGED))
    if is_whole_catalogue:
        batch.retired_count = unlisted(batch).update(status=Garment.Status.RETIRED)
    adopt_values(values=batch.new_terms)


def _publish_arrivals(batch: Batch) -> None:
    arrivals = Garment.objects.filter(
        pk__in=batch.entries.filter(is_arrival=True).values("garment"), published_at=None
    ).exclude(sources__has_key="status")
    arrivals.update(status=Garment.Status.PUBLISHED, published_at=batch.published_at, batch=batch)


def _adopt_new_garments(batch: Batch) -> None:
    """A draft that two batches share belongs to whichever is published first."""
    new = batch.entries.filter(kind=Entry.Kind.NEW).values("garment")
    shared = Garment.objects.filter(pk__in=new).exclude(batch=batch)
    batch.created_count -= shared.filter(batch__state=Batch.State.PUBLISHED).count()
    shared.exclude(batch__state=Batch.State.PUBLISHED).update(batch=batch)


def _apply_changes(entries: QuerySet[Entry]) -> None:
    """Write only the fields that change, with one statement for each set of fields."""
    pending = entries.filter(Q(changes__isnull=False) | Q(corrections__isnull=False))
    rows = pending.values_list("garment", "changes", "corrections", "garment__sources")
    lexicon = current_lexicon()
    updates: dict[tuple[str, ...], list[tuple[Any, ...]]] = defaultdict(list)
    for pk, changes, corrections, sources in rows.select_for_update().iterator(CHUNK_SIZE):
        if values := final_values(changes, corrections, sources):
            updates[tuple(values)].append((*_respelt(values, lexicon).values(), pk))
    for fields, new_rows in updates.items():
        update_rows(Garment, fields, new_rows)


def _respelt(values: Values, lexicon: Lexicon) -> Values:
    """Staff may have renamed or merged a value while the batch waited."""
    return values | {
        field: join_values(lexicon.canonical(field, name) or name for name in split_values(cell))
        for field, cell in values.items()
        if field in ATTRIBUTES
    }


def _write_variants(entries: QuerySet[Entry]) -> None:
    garments = Garment.objects.filter(pk__in=entries.values("garment"))
    stored = Variant.objects.filter(garment__in=garments)
    ids = {row[1:]: row[0] for row in stored.values_list("pk", "garment", "sku", "size")}
    rows = [
        (garment["pk"], size["sku"], size.get("size", ""), garment["price"], size["in_stock"])
        for garment in garments.values("pk", "sku", "price", "in_stock", "listed_sizes")
        for size in garment["listed_sizes"] or [garment]
    ]
    stored.update(in_stock=False)
    fields = ["garment", "sku", "size", "price", "in_stock"]
    update_rows(Variant, fields, [(*row, ids[row[:3]]) for row in rows if row[:3] in ids])
    insert_rows(Variant, fields, [row for row in rows if row[:3] not in ids])
