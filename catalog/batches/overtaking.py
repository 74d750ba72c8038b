"""An older file that is published later must not bring back older prices, stock or garments."""

from django.db.models import OuterRef, QuerySet, Subquery
from msgspec.structs import asdict, replace

from catalog.batches.changes import decode_draft, encode_draft
from catalog.batches.entries import CHUNK_SIZE, refresh_entries
from catalog.formats.drafts import RETIRED, GarmentDraft, VariantDraft
from catalog.models import Batch, Entry, GarmentQuerySet
from core.bulk import in_chunks, update_rows


def note_retirement(*, batch: Batch, garments: GarmentQuerySet) -> None:
    """Tell the older batches that wait that this one is retiring these garments."""
    theirs = _waiting_entries(batch).filter(batch__lt=batch.pk, garment__in=garments)
    retired = GarmentDraft(status=RETIRED)
    rows = [(_joined(newer, retired), pk) for newer, pk in theirs.values_list("newer", "pk")]
    update_rows(Entry, ["newer"], rows)
    _refresh([pk for _, pk in rows])


def update_waiting_batches(*, batch: Batch) -> None:
    """Give the older ones what this batch has said, and count anew what it has changed."""
    ours = batch.entries.exclude(kind=Entry.Kind.LEFT_OUT)
    same = ours.filter(garment=OuterRef("garment"))
    theirs = _waiting_entries(batch).filter(garment__in=ours.values("garment"))
    our_fields = (Subquery(same.values(field)) for field in ("draft", "newer", "kind"))
    overtaken, stale = [], []
    for pk, batch_id, newer, *said, kind in theirs.values_list("pk", "batch", "newer", *our_fields):
        joined = newer
        if batch_id < batch.pk:
            for text in filter(None, said):  # What overtook this batch still comes after it.
                joined = _joined(joined, decode_draft(text))
        if joined != newer:
            overtaken.append((joined, pk))
        if joined != newer or kind != Entry.Kind.UNCHANGED:
            stale.append(pk)
    update_rows(Entry, ["newer"], overtaken)
    _refresh(stale)


def _waiting_entries(batch: Batch) -> QuerySet[Entry]:
    waiting = Batch.objects.filter(state__in=[Batch.State.READING, Batch.State.REVIEW])
    ids = list(waiting.exclude(pk=batch.pk).values_list("pk", flat=True))
    return Entry.objects.filter(batch__in=ids)


def _joined(newer: str, latest: GarmentDraft) -> str:
    """What both say of a garment's prices, stock and status, the latest counting more."""
    earlier = decode_draft(newer) if newer else GarmentDraft()
    variants, named = list(earlier.variants), set()
    for later in latest.variants:
        same = [n for n, variant in enumerate(earlier.variants) if _is_same(variant, later)]
        if not same:
            same = [len(variants)]
            variants.append(later)
        stated = {f: value for f, value in asdict(later).items() if value not in (None, "")}
        for position in same:
            variants[position] = replace(variants[position], **stated)
        named.update(same)
    is_whole = latest.lists_every_size
    joined = GarmentDraft(
        status=latest.status or earlier.status,
        variants=tuple(v for n, v in enumerate(variants) if n in named or not is_whole),
        lists_every_size=is_whole or earlier.lists_every_size,
        has_feed_ids=True,  # So that it renames no sku.
    )
    return encode_draft(joined)


def _is_same(one: VariantDraft, other: VariantDraft) -> bool:
    """One source may give a size beside its sku, and another only the sku or the store's id."""
    if one.size and other.size and one.size != other.size:
        return False
    if one.store_id and other.store_id:
        return one.store_id == other.store_id
    if one.sku and one.sku == other.sku:
        return True
    # A feed's id may stand where the sku should, but then it has given the store's id too.
    if one.sku and other.sku and not (one.size and (one.store_id or other.store_id)):
        return False
    return one.size == other.size


def _refresh(entry_ids: list[int]) -> None:
    for ids in in_chunks(entry_ids, CHUNK_SIZE):
        refresh_entries(Entry.objects.filter(pk__in=ids))
