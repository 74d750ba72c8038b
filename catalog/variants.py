"""How a draft revises a garment's variants, and what they come to. No database here."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from msgspec import Struct, json
from msgspec.structs import replace

from catalog.attributes import SEPARATOR
from catalog.formats.drafts import IN_STOCK, SOLD_OUT, GarmentDraft, Stock, VariantDraft
from catalog.formats.size_cells import in_size_order
from catalog.formats.stock_cells import is_buyable, without_count

_DROPPED = VariantDraft(is_listed=False)


class StoredVariant(Struct, frozen=True, gc=False, array_like=True):
    """A row of `Variant`. A new one has no id yet."""

    id: int | None = None
    sku: str = ""
    store_id: str = ""
    size: str = ""
    price: Decimal | None = None
    former_price: Decimal | None = None
    sale_ends_at: datetime | None = None
    quantity: int | None = None
    in_stock: bool = True
    is_listed: bool = True
    link_query: str = ""


class SizeLink(NamedTuple):
    """How to reach a size that is in stock. A garment holds these, so that links need no query."""

    size: str
    store_id: str
    query: str


class StockChange(NamedTuple):
    """A garment's variants. `after` has those of `before`, in their order, and then new ones."""

    garment_id: int
    before: Sequence[StoredVariant]
    after: Sequence[StoredVariant]


class Summary(NamedTuple):
    """The fields of a garment that follow from its variants."""

    price: Decimal | None
    former_price: Decimal | None
    in_stock: bool
    sizes: str
    size_links: str  # as JSON
    has_dearer_sizes: bool = False


def summarise(variants: Sequence[StoredVariant]) -> Summary:
    """The price is the lowest that a shopper could pay now."""
    if len(variants) == 1:
        only = variants[0]
        size, links = (only.size, _size_links(variants)) if only.in_stock else ("", "")
        return Summary(only.price, only.former_price, only.in_stock, size, links)
    in_stock = [variant for variant in variants if variant.in_stock]
    offered = in_stock or [variant for variant in variants if variant.is_listed] or variants
    priced = [variant for variant in offered if variant.price is not None]
    cheapest = min(priced, key=lambda variant: variant.price or 0, default=StoredVariant())
    sizes = tuple(dict.fromkeys(variant.size for variant in in_stock if variant.size))
    return Summary(
        cheapest.price,
        cheapest.former_price,
        bool(in_stock),
        SEPARATOR.join(in_size_order(sizes)),
        _size_links(in_stock),
        any(variant.in_stock and variant.price != cheapest.price for variant in priced),
    )


def _size_links(in_stock: Sequence[StoredVariant]) -> str:
    links = [(v.size, v.store_id, v.link_query) for v in in_stock if v.store_id or v.link_query]
    return json.encode(links).decode() if links else ""


def read_size_links(text: str) -> list[SizeLink]:
    return json.decode(text, type=list[SizeLink]) if text else []


def first_variants(draft: GarmentDraft) -> list[StoredVariant]:
    """The variants of a new garment. There is always one."""
    if len(draft.variants) == 1:
        return [revise(StoredVariant(), draft.variants[0], takes_codes=True)]
    if not any(map(_has_identity, draft.variants)):
        return revise_variants([StoredVariant()], draft)
    return revise_variants([], draft)


def revise_variants(
    old: Sequence[StoredVariant], draft: GarmentDraft, own_codes: Collection[str] = ()
) -> list[StoredVariant]:
    """The old variants in their order, as the draft leaves them, and then any new ones.

    `own_codes` are those of the garment as a whole.
    """
    pairs, new = _pair(old, draft), list(old)
    unpaired = [(n, given) for n, given in enumerate(draft.variants) if n not in pairs]
    if unpaired:
        # Until the file says otherwise, a new size is offered as the garment is.
        offer = summarise(old or [StoredVariant()])
        blank = StoredVariant(price=offer.price, in_stock=offer.in_stock)
        overall = []
        for number, given in unpaired:
            if _speaks_for_all(given, draft, own_codes):
                overall.append(given)
            else:
                pairs[number] = [len(new)]
                new.append(blank)
        for given in overall:  # First, since a size's own row says more than its product's.
            new = _revise_all(new, given)
    for number, positions in pairs.items():
        for position in positions:
            new[position] = _revise_paired(new[position], draft, number, len(positions) > 1)
    if draft.lists_every_size and pairs:
        named = {position for positions in pairs.values() for position in positions}
        new = [v if i in named else revise(v, _DROPPED) for i, v in enumerate(new)]
    return new


def _revise_paired(
    old: StoredVariant, draft: GarmentDraft, number: int, is_shared: bool
) -> StoredVariant:
    given = draft.variants[number]
    if is_shared:
        given = replace(given, stock=without_count(given.stock))
    elif draft.lists_every_size and given.is_listed is None and not old.is_listed:
        given = replace(given, is_listed=True)
    return revise(old, given, takes_codes=not (draft.has_feed_ids and old.sku))


def revise(old: StoredVariant, given: VariantDraft, *, takes_codes: bool = False) -> StoredVariant:
    """What is given replaces what was. The rest stays, as far as it still can be true."""
    price = old.price if given.price is None else given.price
    former_price, ends_at = old.former_price, old.sale_ends_at
    if given.former_price is not None:
        former_price = given.former_price
    if given.sale_ends_at or price != old.price or given.former_price is not None:
        ends_at = given.sale_ends_at
    if price is None or former_price is None or former_price <= price:
        former_price = ends_at = None
    is_listed = old.is_listed if given.is_listed is None else given.is_listed
    # A size that is not listed is never in stock, so only its count shows what it would be.
    was_buyable = old.in_stock if old.is_listed else old.quantity != 0
    quantity, buyable = _revise_stock(old.quantity, was_buyable, given.stock)
    return StoredVariant(
        old.id,
        (takes_codes and given.sku) or old.sku,
        (given.store_id or old.store_id) if takes_codes else (old.store_id or given.store_id),
        given.size or old.size,
        price,
        former_price,
        ends_at,
        quantity if is_listed or buyable else 0,
        buyable and is_listed,
        is_listed,
        given.link_query or old.link_query,
    )


def _revise_stock(
    quantity: int | None, was_buyable: bool, stock: Stock | None
) -> tuple[int | None, bool]:
    if stock is None:
        return quantity, was_buyable
    if isinstance(stock, int):
        return stock, stock > 0
    if stock == SOLD_OUT:
        return None if quantity is None else 0, False
    return (quantity or None) if stock == IN_STOCK else None, True


def _revise_all(variants: list[StoredVariant], given: VariantDraft) -> list[StoredVariant]:
    """What is already true of the garment as a whole says nothing about any one size."""
    summary = summarise(variants)
    stock = given.stock
    if sum(variant.is_listed for variant in variants) > 1 and stock is not None:
        stock = None if is_buyable(stock) and summary.in_stock else without_count(stock)
    is_same_price = given.price == summary.price and all(v.price is not None for v in variants)
    if is_same_price and given.former_price in (None, summary.former_price or summary.price):
        overall = VariantDraft(stock=stock)
    else:
        overall = replace(given, stock=stock, is_listed=None, store_id="", link_query="")
    return [revise(variant, overall) if variant.is_listed else variant for variant in variants]


def _has_identity(variant: VariantDraft) -> bool:
    return bool(variant.sku or variant.store_id or variant.size)


def _speaks_for_all(given: VariantDraft, draft: GarmentDraft, own_codes: Collection[str]) -> bool:
    """For a row that is none of the garment's sizes, but names the garment as a whole."""
    is_only = len(draft.variants) == 1
    if not _has_identity(given):
        return not (draft.lists_every_size and is_only)
    return not (given.size or draft.lists_every_size) and (is_only or given.sku in own_codes)


def _pair(old: Sequence[StoredVariant], draft: GarmentDraft) -> dict[int, list[int]]:
    """For each of the draft's variants that the garment has, its positions in `old`."""
    given = draft.variants
    if not old:
        return {}
    if [(v.sku, v.size) for v in old] == [(v.sku, v.size) for v in given]:
        return {number: [number] for number in range(len(old))}
    pairs: dict[int, list[int]] = {}
    free = dict(sorted(enumerate(old), key=lambda item: not item[1].is_listed))
    for stored_key, given_key in _ways_to_pair(old, draft):
        waiting = defaultdict(list)
        for position, stored in free.items():
            waiting[stored_key(stored)].append(position)
        for number, variant in enumerate(given):
            if number not in pairs and (key := given_key(variant)) and (found := waiting[key]):
                # A sku that several sizes share names them all, unless a size is given.
                pairs[number] = [found.pop(0) for _ in range(1 if variant.size else len(found))]
                for position in pairs[number]:
                    del free[position]
    if len(old) == 1 and free and not old[0].size:  # Whatever it is called, there is only one.
        first = next((n for n, v in enumerate(given) if _has_identity(v) or len(given) == 1), None)
        if first is not None and (draft.lists_every_size or not old[0].sku):
            pairs[first] = [0]
    return pairs


def _ways_to_pair(
    old: Sequence[StoredVariant], draft: GarmentDraft
) -> list[tuple[Callable[[StoredVariant], Hashable], Callable[[VariantDraft], Hashable]]]:
    """Keys of a stored variant and of a given one, surest first. A blank key pairs nothing."""
    stored_skus, given_skus = (Counter(v.sku for v in side) for side in (old, draft.variants))

    def may_rename_size(given: VariantDraft) -> bool:
        return draft.lists_every_size and stored_skus[given.sku] == given_skus[given.sku] == 1

    return [
        (lambda v: (v.sku, v.size), lambda v: v.size and v.sku and (v.sku, v.size)),
        (lambda v: v.store_id, lambda v: v.store_id),
        (lambda v: v.sku, lambda v: (not v.size or may_rename_size(v)) and v.sku),
        (lambda v: not v.size and v.sku, lambda v: v.sku),  # It gets a size for the first time.
        (lambda v: v.sku, lambda v: stored_skus[v.other_sku] == 1 and v.other_sku),
        (lambda v: v.size, lambda v: v.size),
    ]
