"""A staged batch as staff see it, and their corrections to it."""

from collections.abc import Iterable
from copy import copy
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Q

from catalog.attributes import ATTRIBUTES
from catalog.batches.entries import Plan, plan_entries, refresh_entries
from catalog.corrections import spell_attribute
from catalog.models import Batch, Entry, Garment
from catalog.stock import lock_catalogue
from catalog.variants import summarise
from core.tables.prices import PriceReader

CORRECTABLE = ("name", "price", "audience", "status", *ATTRIBUTES)
NO_LONGER_IN_REVIEW = "This batch is no longer in review. Reload the page."

SHOWN = Q(is_hidden=False, is_suggestible=True)
GROUPS = {
    "new": Q(kind=Entry.Kind.NEW),
    "changed": Q(kind=Entry.Kind.CHANGED),
    "unchanged": Q(kind=Entry.Kind.UNCHANGED),
    "wild_price": Q(has_wild_price=True),
    "no_photo": SHOWN & Q(has_photo=False),
    "no_link": SHOWN & Q(has_link=False),
    "sold_out": SHOWN & Q(in_stock=False),
    "not_suggested": Q(is_suggestible=False),
    "hidden": Q(is_hidden=True),
}


class Proposal(NamedTuple):
    entry: Entry
    garment: Garment  # As publishing would leave it now. It is for showing, not for saving.
    plan: Plan


def count_groups(batch: Batch) -> dict[str, int]:
    counts = {name: Count("pk", filter=condition) for name, condition in GROUPS.items()}
    return batch.entries.aggregate(**counts, overtaken=Count("pk", filter=~Q(newer="")))


def propose(entries: Iterable[Entry]) -> list[Proposal]:
    """For a page of entries, with their garments already fetched."""
    by_id = {entry.pk: entry for entry in entries}
    chunks = plan_entries(Entry.objects.filter(pk__in=by_id))
    plans = {pk: plan for chunk in chunks for pk, plan in chunk.items()}
    proposals = []
    for pk, entry in by_id.items():
        if plan := plans.get(pk):
            garment = copy(entry.garment)
            for field, value in (plan.changes | summarise(plan.variants)._asdict()).items():
                setattr(garment, field, value)
            proposals.append(Proposal(entry, garment, plan))
    return proposals


@transaction.atomic
def correct_entry(*, entry: Entry, field: str, value: str) -> None:
    """Note a correction, to be made on publishing. A blank status or price is the file's again."""
    lock_catalogue()
    row = Entry.objects.filter(pk=entry.pk, batch__state=Batch.State.REVIEW)
    if (stored := row.first()) is None:
        raise ValidationError(NO_LONGER_IN_REVIEW)
    corrections = stored.corrections or {}
    if field in ("status", "price") and not value.strip():
        corrections.pop(field, None)
    else:
        corrections[field] = _clean(field, " ".join(value.split()), stored.batch.currency)
    row.update(corrections=corrections or None)
    refresh_entries(row)


def inherit_corrections(*, batch: Batch) -> None:
    """Keep what staff corrected in any waiting batch: they may mend a file and send it again.

    A price is left behind, since it follows the file.
    """
    earlier: dict[int, dict[str, str]] = {}
    others = Entry.objects.filter(corrections__isnull=False).exclude(batch=batch)
    # The feed takes no upload's corrections, which would go live before staff had published them.
    others = others.filter(batch__origin=batch.origin) if batch.is_scheduled else others
    for garment_id, corrections in others.order_by("batch").values_list("garment", "corrections"):
        kept = {field: value for field, value in (corrections or {}).items() if field != "price"}
        earlier[garment_id] = earlier.get(garment_id, {}) | kept
    heirs = batch.entries.filter(garment__in=earlier)
    for entry in heirs:
        entry.corrections = earlier[entry.garment_id] | (entry.corrections or {}) or None
        entry.save(update_fields=["corrections"])
    refresh_entries(heirs)


def _clean(field: str, typed: str, currency: str) -> str:
    if field == "price":
        try:
            price = PriceReader([typed], currency=currency).read(typed)
        except ValueError as error:
            raise ValidationError(str(error)) from error
        if price is None:
            raise ValidationError("Type a price, or leave it empty to keep the file’s.")
        return str(price)
    cleaned = next(f for f in Garment._meta.fields if f.name == field).clean(typed, None)
    return spell_attribute(field, cleaned)[0] if field in ATTRIBUTES else cleaned
