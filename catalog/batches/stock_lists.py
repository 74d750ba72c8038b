"""Read a plain list of SKUs, prices and stock against the garments that the shop already has."""

from decimal import Decimal

from catalog.attributes import join_values
from catalog.formats.drafts import GarmentDraft, Reading, Variant
from catalog.models import Garment
from core.tables.problems import RowProblem

_STOCK_FIELDS = frozenset({"sku", "product", "price", "in_stock", "sizes", "variants", "status"})
_BOOKKEEPING = frozenset({"key", "colourway", "problem"})


def fold_variant_rows(reading: Reading) -> None:
    """Rows that name one size of a known garment, by that size's SKU, update that garment."""
    rows = {draft.sku: draft for draft in reading.drafts if draft.key == draft.sku}
    owners = Garment.objects.exclude(listed_sizes=[]).values_list(
        "import_key", "sku", "price", "listed_sizes"
    )
    folded = []
    used: set[str] = set()
    for key, sku, price, stored in owners.iterator() if rows else ():
        variants = [Variant(**variant) for variant in stored]
        named = {variant.sku: rows[variant.sku] for variant in variants if variant.sku in rows}
        if named.keys() - {sku}:
            folded.append(_fold(key, sku, price, variants, named))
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
            reading.problems.append(RowProblem(draft.row, message))


def _fold(
    key: str,
    sku: str,
    price: Decimal | None,
    variants: list[Variant],
    rows: dict[str, GarmentDraft],
) -> GarmentDraft:
    draft = GarmentDraft(row=min(row.row for row in rows.values()), key=key, sku=sku, product=sku)
    if stock := {name: row.in_stock for name, row in rows.items() if "in_stock" in row.given}:
        variants = [v._replace(in_stock=stock.get(v.sku, v.in_stock)) for v in variants]
        draft.given = frozenset({"in_stock", "sizes", "variants"})
        draft.variants = tuple(variants)
        draft.in_stock = any(variant.in_stock for variant in variants)
        draft.sizes = join_values(v.size for v in variants if v.in_stock and v.size)
    # A size that the list does not price is taken to cost what the garment did.
    listed = {name: row.price for name, row in rows.items() if row.price is not None}
    prices = [listed.get(v.sku, price) for v in [v for v in variants if v.in_stock] or variants]
    draft.price = min((amount for amount in prices if amount is not None), default=None)
    return draft
