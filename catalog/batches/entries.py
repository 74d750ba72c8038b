"""What a batch's entries would do to their garments as they are now."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from catalog.attributes import ATTRIBUTES
from catalog.batches.changes import (
    Revision,
    Stored,
    Values,
    decode_draft,
    has_wild_price,
    revise_garment,
    with_corrections,
)
from catalog.corrections import corrected_variant
from catalog.formats.drafts import PUBLISHED, GarmentDraft
from catalog.language.hints import ADULT
from catalog.models import Batch, Entry, Garment
from catalog.stock import load_variants
from catalog.variants import StoredVariant
from core.bulk import in_chunks, update_rows

CHUNK_SIZE = 2000

_STORED_FIELDS = (
    *("id", "sku", "import_key", "product", "store_id", "name", "description", "link", "tags"),
    *("collections", "basket", "status", "audience", "batch_id", *ATTRIBUTES),
)
_decode = msgspec.json.Decoder().decode
_NEW, _CHANGED, _UNCHANGED, _ = Entry.Kind.values


class Flags(NamedTuple):
    """The fields of an entry that describe its garment as it will be."""

    kind: str
    is_arrival: bool
    is_hidden: bool
    is_suggestible: bool
    in_stock: bool
    has_photo: bool
    has_link: bool
    has_wild_price: bool = False


class Update(NamedTuple):
    """What there is to write."""

    garment_id: int
    values: Values
    old_variants: list[StoredVariant]
    new_variants: list[StoredVariant]


class Plan(NamedTuple):
    old: Stored
    changes: Values
    variants: Sequence[StoredVariant]
    flags: Flags
    has_other_flags: bool = True  # Whether `flags` differ from those that its entry holds.

    @property
    def update(self) -> Update:
        values = dict(self.changes)
        if self.flags.is_arrival and values["status"] == PUBLISHED:
            del values["status"]  # Arrivals are published together, by one statement.
        return Update(self.old.fields["id"], values, list(self.old.variants), list(self.variants))

    def encode_update(self) -> str:
        is_needed = self.changes or self.variants != self.old.variants
        return msgspec.json.encode(self.update).decode() if is_needed else ""


def load_garments(ids: Collection[int], *, for_update: bool = False) -> dict[int, Stored]:
    garments = Garment.objects.select_for_update() if for_update else Garment.objects.all()
    # Decoding these in Django would take a tenth of a large import.
    raw = {
        "photos_json": Cast("photos", TextField()),
        "sources_json": Cast("sources", TextField()),
        "is_unpublished": Q(published_at=None),
    }
    rows = list(garments.filter(pk__in=ids).values(*_STORED_FIELDS, **raw))
    for row in rows:
        row["photos"], row["sources"] = map(_decode, (row["photos_json"], row["sources_json"]))
    batches = Batch.objects.filter(pk__in={row["batch_id"] for row in rows})
    waiting = set(batches.exclude(state=Batch.State.PUBLISHED).values_list("pk", flat=True))
    variants = load_variants(ids)
    return {row["id"]: Stored(row, variants[row["id"]], row["batch_id"] in waiting) for row in rows}


def make_plan(
    old: Stored,
    draft: GarmentDraft,
    newer: GarmentDraft | None = None,
    corrections: Values | None = None,
    stored_flags: tuple[Any, ...] = (),
) -> Plan:
    revision = revise_garment(old, draft, newer)
    if old.is_waiting and (draft.offers_it or draft.can_be_new):
        kind = _NEW
    else:
        kind = _CHANGED if revision.changes or revision.variants != old.variants else _UNCHANGED
    changes, variants = _corrected(revision, corrections, old) if corrections else revision
    is_arrival = revision.changes.get("status") == PUBLISHED and old.fields["is_unpublished"]
    new = old.fields | changes if changes else old.fields
    flags = Flags(
        kind,
        is_arrival,
        new["status"] != PUBLISHED,
        new["audience"] == ADULT,
        any(variant.in_stock for variant in variants),
        bool(new["photos"]),
        bool(new["link"]),
        kind == _CHANGED and has_wild_price(old.variants, variants),
    )
    return Plan(old, changes, variants, flags, flags != stored_flags)


def plan_entries(
    entries: QuerySet[Entry], *, for_update: bool = False
) -> Iterator[dict[int, Plan]]:
    """A chunk at a time, by entry. Each is worked out only when it is asked for."""
    listed = entries.exclude(kind=Entry.Kind.LEFT_OUT).order_by("pk")
    for ids in in_chunks(list(listed.values_list("pk", flat=True)), CHUNK_SIZE):
        fields = ("pk", "garment", "draft", "newer", "corrections", *Flags._fields)
        rows = list(Entry.objects.filter(pk__in=ids).values_list(*fields))
        stored = load_garments([row[1] for row in rows], for_update=for_update)
        yield {
            pk: make_plan(
                stored[garment_id],
                decode_draft(draft) if draft else _as_staged(stored[garment_id], Flags(*flags)),
                decode_draft(newer) if newer else None,
                corrections,
                tuple(flags),
            )
            for pk, garment_id, draft, newer, corrections, *flags in rows
            if garment_id in stored
        }


def staged_updates(entries: QuerySet[Entry]) -> Iterator[list[Update]]:
    """A chunk at a time. They hold only while no garment has changed since they were staged."""
    decode = msgspec.json.Decoder(Update).decode
    stored = entries.exclude(update="").values_list("update", flat=True)
    for chunk in in_chunks(list(stored), CHUNK_SIZE):
        yield list(map(decode, chunk))


def refresh_entries(entries: QuerySet[Entry]) -> None:
    """Bring the flags up to date, after the entries or their garments have changed."""
    for plans in plan_entries(entries):
        save_flags(plans)


def save_flags(plans: Mapping[int, Plan]) -> None:
    if rows := [(*plan.flags, pk) for pk, plan in plans.items() if plan.has_other_flags]:
        update_rows(Entry, Flags._fields, rows)


def _as_staged(old: Stored, flags: Flags) -> GarmentDraft:
    """An entry has no draft if its batch made the garment, which then holds all but its status."""
    is_first_time = flags.is_arrival and old.fields["is_unpublished"]
    status = PUBLISHED if is_first_time else old.fields["status"]
    return GarmentDraft(status=status, is_still_offered=True)


def _corrected(revision: Revision, corrections: Values, old: Stored) -> Revision:
    others = {field: value for field, value in corrections.items() if field != "price"}
    variants = revision.variants
    if "price" in corrections:
        price = {"price": Decimal(corrections["price"])}
        variants = [corrected_variant(variant, price) for variant in variants]
    return Revision(with_corrections(revision.changes, others, old.fields["sources"]), variants)
