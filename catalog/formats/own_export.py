"""Our own export. Each row is a finished garment, so nothing is folded, tidied or guessed."""

import json
from collections.abc import Mapping

from catalog.attributes import ATTRIBUTES, split_values
from catalog.formats.drafts import DRAFT, FILE, PUBLISHED, RETIRED, GarmentDraft, Reading, Variant
from catalog.formats.garment_cells import read_link, read_stock
from catalog.language.attribute_cells import CellReader
from catalog.language.hints import ADULT, CHILDREN, NOT_CLOTHING
from core.tables.cells import read_id
from core.tables.prices import PriceReader
from core.tables.problems import RowProblem
from core.tables.table import Table

NAME = "Stylist"

_FIELDS = (
    "name",
    "description",
    "price",
    "link",
    "photos",
    "status",
    "audience",
    "in_stock",
    "sizes",
    "variants",
    "sku",
    "product",
    *ATTRIBUTES,
)


def recognises(table: Table) -> bool:
    return table.has("import_key") and table.has("sku")


def read(table: Table, values: CellReader) -> Reading:
    given = frozenset(filter(table.has, _FIELDS))
    columns = {field: table.get(field).tolist() for field in (*_FIELDS, "import_key")}
    prices = PriceReader(set(columns["price"]))
    reading = Reading(format=NAME, drafts=[])
    seen: set[tuple[str, str]] = set()
    for row, *cells in zip(table.frame.index, *columns.values(), strict=True):
        try:
            draft = _draft(row, dict(zip(columns, cells, strict=True)), prices, values)
            if seen & (identities := {("sku", draft.sku), ("key", draft.key)}):
                raise ValueError("An earlier row has the same sku or import_key.")
        except ValueError as error:
            reading.problems.append(RowProblem(row, str(error)))
        else:
            seen |= identities
            draft.given = given
            reading.drafts.append(draft)
    reading.new_terms = values.new_entries
    return reading


def _draft(
    row: int, cells: Mapping[str, str], prices: PriceReader, values: CellReader
) -> GarmentDraft:
    sku = read_id(cells["sku"])
    if not sku:
        raise ValueError("It has no sku.")
    attributes = {a: value for a in ATTRIBUTES if (value := values.read(a, cells[a]))}
    return GarmentDraft(
        row=row,
        key=read_id(cells["import_key"]) or sku,
        sku=sku,
        product=read_id(cells["product"]) or sku,
        name=cells["name"],
        description=cells["description"],
        price=prices.read(cells["price"]),
        link=read_link(cells["link"], ""),
        photos=tuple(split_values(cells["photos"])),
        status=_one_of(cells["status"], PUBLISHED, DRAFT, RETIRED),
        audience=_one_of(cells["audience"], ADULT, CHILDREN, NOT_CLOTHING),
        in_stock=read_stock(cells["in_stock"]),
        sizes=cells["sizes"],
        variants=_variants(cells["variants"]),
        attributes=attributes,
        sources=dict.fromkeys(attributes, FILE),
    )


def _one_of(cell: str, *choices: str) -> str:
    if cell and cell.lower() not in choices:
        raise ValueError(f"“{cell[:40]}” is not one of: {', '.join(choices)}.")
    return cell.lower() or choices[0]


def _variants(cell: str) -> tuple[Variant, ...]:
    try:
        return tuple(
            Variant(str(variant["sku"]), str(variant["size"]), bool(variant["in_stock"]))
            for variant in json.loads(cell or "[]")
        )
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise ValueError("Its variants cell is not as the export wrote it.") from error
