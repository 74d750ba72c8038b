"""A feed's or store's new garments wait in one batch, the same from reading to reading.

If staff discard that batch, its drafts are kept out of sight, so that they are not offered again.
"""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from catalog.batches.changes import encode_draft
from catalog.batches.entries import refresh_entries
from catalog.batches.publish import covered_by, discard_batch
from catalog.batches.stage import count_entries
from catalog.formats.drafts import RETIRED, GarmentDraft
from catalog.models import Batch, BatchQuerySet, Entry, Garment, GarmentQuerySet
from catalog.stock import lock_catalogue

_NOT_YET_SHOWN = Q(is_arrival=True) | Q(kind=Entry.Kind.NEW)


def waiting_batch(origin: str) -> Batch | None:
    return _holders(origin).filter(state=Batch.State.REVIEW).first()


def declined_garments(origin: str) -> GarmentQuerySet:
    discarded = _holders(origin).filter(state=Batch.State.DISCARDED)
    entries = Entry.objects.filter(batch__in=discarded, garment=OuterRef("pk"))
    return Garment.objects.filter(Exists(entries), published_at=None)


def offer_declined_again(*, origin: str) -> None:
    """Their drafts are then cleared like any other discarded batch's."""
    _holders(origin).filter(state=Batch.State.DISCARDED).update(holds_arrivals=False)


@transaction.atomic
def leave_out_declined(*, reading: Batch) -> None:
    lock_catalogue()
    declined = declined_garments(reading.origin).filter(pk=OuterRef("garment"))
    _set_aside(reading, Q(Exists(declined)), "discarded")


@transaction.atomic
def hold_arrivals(*, reading: Batch) -> int:
    """Move the reading's new garments to the waiting batch. Returns how many it did not have."""
    lock_catalogue()
    waiting = waiting_batch(reading.origin)
    if waiting is None and not reading.entries.filter(is_arrival=True).exists():
        return 0
    waiting = waiting or Batch.objects.create(
        name=f"New from the {reading.get_origin_display().lower()}",
        origin=reading.origin,
        state=Batch.State.REVIEW,
        holds_arrivals=True,
        currency=reading.currency,
    )
    has_changed = _update_waiting(waiting, reading)
    _set_aside(reading, Q(_is_in(waiting.entries.all())) & _NOT_YET_SHOWN, "waiting")
    unseen = reading.entries.filter(is_arrival=True)
    Garment.objects.filter(batch=reading, pk__in=unseen.values("garment")).update(batch=waiting)
    count = _set_aside(reading, Q(is_arrival=True), "waiting", into=waiting)
    if has_changed or count:
        _recount(waiting)
    return count


@transaction.atomic
def tidy_waiting_batch(*, origin: str) -> None:
    """Drop the garments that were published in some other way, and the batch if none is left."""
    lock_catalogue()
    if waiting := waiting_batch(origin):
        if waiting.entries.exclude(garment__published_at=None).delete()[0]:
            _recount(waiting)
        if not waiting.entries.exists():
            discard_batch(batch=waiting)


def _holders(origin: str) -> BatchQuerySet:
    return Batch.objects.filter(origin=origin, holds_arrivals=True)


def _is_in(entries: QuerySet[Entry]) -> Exists:
    return Exists(entries.filter(garment=OuterRef("garment")))


def _update_waiting(waiting: Batch, reading: Batch) -> bool:
    """The entries stay, with staff's corrections, even for a garment that the reading lacks."""
    latest = reading.entries.filter(_NOT_YET_SHOWN)
    listed = waiting.entries.filter(garment__in=latest.values("garment"))
    same = latest.filter(garment=OuterRef("garment"))
    count = listed.update(
        draft=Subquery(same.values("draft")), row=Subquery(same.values("row")), newer=""
    )
    refresh_entries(listed)
    if reading.is_whole_catalogue:
        covered = waiting.entries.filter(garment__in=Garment.objects.filter(covered_by(reading)))
        missing = covered.exclude(_is_in(reading.entries.all()))
        count += missing.update(newer=encode_draft(GarmentDraft(status=RETIRED)))
        refresh_entries(missing)
    return count > 0


def _set_aside(reading: Batch, which: Q, count_name: str, into: Batch | None = None) -> int:
    """Take entries out of the reading, and count their rows under another name."""
    entries = reading.entries.filter(which).exclude(kind=Entry.Kind.LEFT_OUT)
    rows = list(entries.values_list("row_count", flat=True))
    if not rows:
        return 0
    if into:
        entries.update(batch=into)
    else:
        entries.delete()
    _recount(reading, {count_name: reading.row_counts.get(count_name, 0) + sum(rows)})
    return len(rows)


def _recount(batch: Batch, other_rows: dict[str, int] | None = None) -> None:
    counts = count_entries(batch, other_rows)
    if batch.holds_arrivals:
        products = batch.entries.values("garment__product").distinct().count()
        counts |= {"garment_count": batch.entries.count(), "product_count": products}
    for field, value in counts.items():
        setattr(batch, field, value)
    batch.save(update_fields=counts)
