"""Read a plain list of SKUs, prices and stock against the garments that the shop already has."""

from catalog.attributes import join_values
from catalog.importing.drafts import GarmentDraft, Problem, Reading, Variant
from catalog.models import Garment

_STOCK_FIELDS = frozenset({"sku", "product", "price", "in_stock", "sizes", "variants", "status"})
_BOOKKEEPING = frozenset({"key", "colourway", "problem"})


def fold_variant_rows(reading: Reading) -> None:
    """Rows that name one size of a known garment, by that size's SKU, update that garment."""
    rows = {draft.sku: draft for draft in reading.drafts if draft.key == draft.sku}
    owners = Garment.objects.exclude(variants=[]).values_list("import_key", "sku", "variants")
    folded = []
    used: set[str] = set()
    for key, sku, stored in owners.iterator() if rows else ():
        variants = [Variant(**variant) for variant in stored]
        named = {variant.sku: rows[variant.sku] for variant in variants if variant.sku in rows}
        if named.keys() - {sku}:
            folded.append(_fold(key, sku, variants, named))
            used.update(named, (key, sku))  # The sizes' rows say more than their parent's.
    if folded:
        rest = [draft for draft in reading.drafts if draft.sku not in used]
        reading.drafts = sorted([*rest, *folded], key=lambda draft: draft.row)


def refuse_unknown_skus(reading: Reading) -> None:
    """A price or a stock figure is not enough to make a garment of."""
    if not reading.drafts or not reading.drafts[0].given <= _STOCK_FIELDS | _BOOKKEEPING:
        return
    known = {name for names in Garment.objects.values_list("sku", "import_key") for name in names}
    drafts, reading.drafts = reading.drafts, []
    for draft in drafts:
        if draft.photos or draft.sku in known or draft.key in known:
            reading.drafts.append(draft)
        else:
            message = f"No garment has the SKU “{draft.sku}”, and the row gives no name."
            reading.problems.append(Problem(draft.row, message))


def _fold(
    key: str, sku: str, variants: list[Variant], rows: dict[str, GarmentDraft]
) -> GarmentDraft:
    first = min(rows.values(), key=lambda row: row.row)
    draft = GarmentDraft(row=first.row, key=key, sku=sku, product=sku)
    priced = [row for row in rows.values() if row.price is not None]
    buyable = [row for row in priced if row.in_stock]
    draft.price = min(
        (row.price for row in buyable or priced if row.price is not None), default=None
    )
    if "in_stock" in first.given:
        draft.given = frozenset({"in_stock", "sizes", "variants"})
        draft.variants = tuple(
            v._replace(in_stock=rows[v.sku].in_stock) if v.sku in rows else v for v in variants
        )
        draft.in_stock = any(variant.in_stock for variant in draft.variants)
        draft.sizes = join_values(v.size for v in draft.variants if v.in_stock and v.size)
    return draft
