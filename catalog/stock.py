"""Every change to a garment's price or stock is written here."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from msgspec.structs import astuple

from catalog.formats.drafts import VariantDraft
from catalog.models import Garment, Variant
from catalog.variant_history.changes import note_stock_changes
from catalog.variants import StockChange, StoredVariant, Summary, revise, summarise
from core.bulk import in_chunks, insert_rows, update_rows
from core.versions import lock

_FIELDS = StoredVariant.__struct_fields__
_CHUNK_SIZE = 2000


def lock_catalogue() -> None:
    """Wait for any other transaction that is changing garments from what it has read of them."""
    lock("imports")


def load_variants(garment_ids: Collection[int]) -> dict[int, list[StoredVariant]]:
    variants = defaultdict(list)
    rows = Variant.objects.filter(garment__in=garment_ids).order_by("garment_id", "pk")
    for garment_id, *values in rows.values_list("garment", *_FIELDS):
        variants[garment_id].append(StoredVariant(*values))
    return variants


def add_variants(variants: Iterable[tuple[int, StoredVariant]]) -> None:
    """Each comes with its garment's id. Only a new garment's may skip `change_stock`."""
    rows = [(garment_id, *astuple(variant)[1:]) for garment_id, variant in variants]
    columns = dict(zip(("garment", *_FIELDS[1:]), zip(*rows, strict=True), strict=True))
    used = {field: cells for field, cells in columns.items() if cells.count(None) < len(cells)}
    insert_rows(Variant, list(used), zip(*used.values(), strict=True))


def change_stock(changes: Iterable[StockChange], *, at: datetime | None = None) -> None:
    """Write the variants that differ, their histories, and the garments' fields that follow.

    The caller holds `lock_catalogue`, and took it before loading `before`.
    """
    changes = list(changes)
    recoded, restocked, added, summaries = [], [], [], []
    for garment_id, before, after in changes:
        for old, new in zip(before, after, strict=False):
            if old == new:
                continue
            pk, *values = astuple(new)
            restocked.append((*values[3:], pk))
            if (old.sku, old.store_id, old.size) != (new.sku, new.store_id, new.size):
                recoded.append((*values[:3], pk))
        added += [(garment_id, variant) for variant in after[len(before) :]]
        if (summary := summarise(after)) != summarise(before):
            summaries.append((*summary, garment_id))
    for model, fields, rows in (
        (Variant, _FIELDS[1:4], recoded),
        (Variant, _FIELDS[4:], restocked),
        (Garment, Summary._fields, summaries),
    ):
        if rows:
            update_rows(model, fields, rows)
    if added:
        add_variants(added)
    note_stock_changes(changes, at or timezone.now())


def end_sales() -> None:
    """Put the former price back wherever a file gave a sale's end, and it has passed."""
    now = timezone.now()
    ended = Variant.objects.filter(sale_ends_at__lte=now).values_list("garment", flat=True)

    def after_sale(variant: StoredVariant) -> StoredVariant:
        if variant.sale_ends_at and variant.sale_ends_at <= now:
            return revise(variant, VariantDraft(price=variant.former_price))
        return variant

    for garment_ids in in_chunks(list(set(ended)), _CHUNK_SIZE):
        with transaction.atomic():
            lock_catalogue()
            change_stock(
                StockChange(pk, variants, list(map(after_sale, variants)))
                for pk, variants in load_variants(garment_ids).items()
            )
