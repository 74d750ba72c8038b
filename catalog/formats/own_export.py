"""Our own export. Each row is a finished garment, so nothing is folded, tidied or guessed."""

from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from typing import Annotated

import msgspec
from msgspec.structs import replace

from catalog.attributes import ATTRIBUTES, split_values
from catalog.formats.drafts import (
    DRAFT,
    IN_STOCK,
    PUBLISHED,
    RETIRED,
    SOLD_OUT,
    BadRow,
    GarmentDraft,
    Reading,
    Stock,
    VariantDraft,
)
from catalog.formats.garment_cells import read_link
from catalog.formats.limits import (
    MAX_DESCRIPTION_LENGTH,
    MAX_LENGTHS,
    check_garment_count,
    check_variant_count,
    too_long,
)
from catalog.formats.stock_cells import MAX_QUANTITY, is_buyable, read_stock, without_count
from catalog.language.attribute_cells import CellReader
from catalog.language.hints import ADULT, CHILDREN, NOT_CLOTHING
from catalog.sources import FILE
from core.tables.cells import plain_id, read_id
from core.tables.prices import MAX_PRICE, PriceReader, round_price
from core.tables.problems import RowProblem
from core.tables.table import Table

NAME = "Stylist"

_FIELDS = (
    *("import_key", "sku", "product", "store_id", "name", "description", "link", "photos"),
    *("status", "audience", "tags", "collections", "price", "former_price", "in_stock", "sizes"),
    *("basket", "variants", *ATTRIBUTES),
)


class ExportedVariant(msgspec.Struct, omit_defaults=True):
    """One item of the JSON list in the `variants` column."""

    sku: str
    size: str
    in_stock: bool
    store_id: str = ""
    price: Decimal | None = None
    former_price: Decimal | None = None
    sale_ends_at: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    quantity: Annotated[int, msgspec.Meta(ge=0, le=MAX_QUANTITY)] | None = None
    is_listed: bool = True
    link_query: str = ""

    def __post_init__(self) -> None:
        for amount in (self.price, self.former_price):
            if amount is not None and not (amount.is_finite() and 0 <= amount < MAX_PRICE):
                raise ValueError("A price is out of range.")

    def draft(self) -> VariantDraft:
        stock: Stock = IN_STOCK if self.in_stock else SOLD_OUT
        if self.quantity is not None and (
            self.in_stock == bool(self.quantity) or not self.is_listed
        ):
            stock = self.quantity
        elif not self.is_listed:
            stock = IN_STOCK  # It was when it was dropped, or it would have a count of 0.
        price, former = (
            p if p is None else round_price(p) for p in (self.price, self.former_price)
        )
        return VariantDraft(
            self.sku, self.store_id, self.size, price, former or price, self.sale_ends_at, stock,
            self.is_listed, link_query=self.link_query,
        )  # fmt: skip


def recognises(table: Table) -> bool:
    return table.has("import_key") and table.has("sku")


def read(table: Table, values: CellReader) -> Reading:
    check_garment_count(len(table.frame))
    columns = {field: table.get(field).tolist() for field in _FIELDS if table.has(field)}
    prices = PriceReader(set(columns.get("price", ())))
    reading = Reading(format=NAME, drafts=[])
    seen: set[tuple[str, str]] = set()
    variants = 0
    for row, *row_cells in zip(table.frame.index, *columns.values(), strict=True):
        cells = dict(zip(columns, row_cells, strict=True))
        try:
            draft = _draft(row, cells, prices, values)
            if seen & (identities := {("sku", draft.sku), ("key", draft.key)}):
                raise ValueError("An earlier row has the same sku or import_key.")
        except ValueError as error:
            codes = plain_id(cells["sku"]), cells["import_key"]
            names = (cells.get("name", ""),)
            reading.bad_rows.append(BadRow(RowProblem(row, str(error)), codes, names))
        else:
            seen |= identities
            reading.drafts.append(draft)
            check_variant_count(variants := variants + len(draft.variants))
    reading.new_terms = values.new_entries
    return reading


def _draft(
    row: int, cells: Mapping[str, str], prices: PriceReader, values: CellReader
) -> GarmentDraft:
    def cell(field: str) -> str:
        return cells.get(field, "")

    for field, text in cells.items():
        if len(text) > MAX_LENGTHS.get(field, len(text)):
            raise ValueError(too_long(field))
    sku = read_id(cells["sku"])
    if not sku:
        raise ValueError("It has no sku.")
    attributes = {a: value for a in ATTRIBUTES if (value := values.read(a, cell(a)))}
    variants = _variants(cells, sku, prices)
    return GarmentDraft(
        row=row,
        key=read_id(cells["import_key"]) or sku,
        sku=sku,
        product=read_id(cell("product")) or sku,
        store_id=read_id(cell("store_id")),
        name=cell("name"),
        description=cell("description")[:MAX_DESCRIPTION_LENGTH].rstrip(),
        link=read_link(cell("link"), ""),
        basket=cell("basket"),
        tags=cells.get("tags"),
        collections=cells.get("collections"),
        photos=tuple(split_values(cell("photos"))),
        status=_one_of(cell("status"), PUBLISHED, DRAFT, RETIRED),
        audience=_one_of(cell("audience"), ADULT, CHILDREN, NOT_CLOTHING) or ADULT,
        states_audience=bool(cell("audience")),
        variants=variants,
        lists_every_size=bool(cell("variants") or cell("sizes")),
        attributes=attributes,
        sources=dict.fromkeys(attributes, FILE),
    )


def _one_of(cell: str, *choices: str) -> str:
    if cell and cell.lower() not in choices:
        raise ValueError(f"“{cell[:40]}” is not one of: {', '.join(choices)}.")
    return cell.lower()


def _variants(cells: Mapping[str, str], sku: str, prices: PriceReader) -> tuple[VariantDraft, ...]:
    """The listed variants, made to agree with the cells that staff find easier to edit."""
    try:
        listed = msgspec.json.decode(cells.get("variants") or "[]", type=list[ExportedVariant])
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError("Its variants cell is not as the export wrote it.") from error
    variants = [variant.draft() for variant in listed]
    stock = without_count(read_stock(cells.get("in_stock", "")))
    if sizes := split_values(cells.get("sizes", "")):
        variants = _in_sizes(variants, sizes, sku)
    if stock is not None and is_buyable(stock) != any(map(_is_on_sale, variants)):
        variants = [replace(v, stock=stock) if v.is_listed is not False else v for v in variants]
    variants = variants or [VariantDraft(sku, stock=stock)]

    price, former = (prices.read(cells.get(field, "")) for field in ("price", "former_price"))
    if "former_price" in cells:
        former = former or price
    if all(variant.price is None for variant in variants):
        return VariantDraft(price=price, former_price=former), *variants
    priced = [variant for variant in variants if variant.price is not None]
    offered = [v for v in priced if _is_on_sale(v)] or [v for v in priced if v.is_listed]
    cheapest = min(offered or priced, key=lambda variant: variant.price or 0)
    # Where staff have changed the sizes, the price may be that of one which is no longer in stock.
    if price is not None and price not in {variant.price for variant in priced}:
        return tuple(
            replace(v, price=price, former_price=former, sale_ends_at=None) for v in variants
        )
    if price == cheapest.price and former not in (None, cheapest.former_price):
        return tuple(replace(variant, former_price=former) for variant in variants)
    return tuple(variants)


def _in_sizes(variants: list[VariantDraft], sizes: list[str], sku: str) -> list[VariantDraft]:
    """With just these sizes in stock."""
    in_stock = {variant.size for variant in variants if _is_on_sale(variant)}
    revised = [
        replace(variant, stock=IN_STOCK, is_listed=True)
        if variant.size in sizes and variant.size not in in_stock
        else replace(variant, stock=SOLD_OUT)
        if variant.size and variant.size not in sizes and _is_on_sale(variant)
        else variant
        for variant in variants
    ]
    known = {variant.size for variant in variants}
    own_sku = "" if variants else sku
    return revised + [
        VariantDraft(own_sku, size=s, stock=IN_STOCK) for s in sizes if s not in known
    ]


def _is_on_sale(variant: VariantDraft) -> bool:
    return (
        variant.is_listed is not False and variant.stock is not None and is_buyable(variant.stock)
    )
