"""WooCommerce's product CSV. A variation names its parent by "id:12" or by sku."""

import re
from itertools import count, takewhile

import pandas as pd

from catalog.formats.drafts import DRAFT
from catalog.formats.garment_cells import read_status, slug
from catalog.formats.variant_rows import fold_parents, read_options, while_on_offer
from catalog.language.hints import NOT_CLOTHING
from core.tables.frames import map_distinct
from core.tables.table import Table, first_filled

NAME = "WooCommerce"

_TYPES = "simple|variable|variation|grouped|external"


def recognises(table: Table) -> bool:
    return table.has("Regular price", "Parent", "Visibility in catalog") and any(
        table.get("Type").head(50).str.match(_TYPES, case=False)
    )


def variants(table: Table) -> pd.DataFrame:
    ids, skus, types = table.ids("ID"), table.ids("SKU"), table.get("Type").str.lower()
    rows = _fields(table)
    by_id = ("id:" + ids).where(ids != "", "")
    name_slugs = map_distinct(table.get("Name"), slug)
    rows["product"] = first_filled(skus, by_id, name_slugs)
    page = ("/?p=" + ids).where(ids != "", "/product/" + name_slugs + "/")
    rows["link"] = first_filled(table.get("External URL"), page)
    # A grouped product is a page that lists others, and has nothing of its own to wear.
    intangible = types.str.contains("virtual|grouped")
    rows["audience"] = table.blank().mask(intangible, NOT_CLOTHING)

    is_variation = types.str.contains("variation")
    products = [*skus[~is_variation].items(), *by_id[~is_variation].items()]
    row_of = {reference: row for row, reference in products if reference}
    references = table.ids("Parent")
    parents = map_distinct(references, lambda key: row_of.get(key) or row_of.get(f"id:{key}", 0))
    parents = parents.where(is_variation, 0)
    orphaned = is_variation & (parents == 0)
    message = "Its parent product “" + references + "” is not in the file."
    rows["problem"] = message.where(orphaned, "")
    return fold_parents(rows, parents)


def _fields(table: Table) -> pd.DataFrame:
    rows = table.pick(
        sku="SKU",
        name="Name",
        description="Description, Short description",
        price="Regular price",
        photos="Images",
        category="Categories",
        tags="Tags",
        brand="Brands",
    )
    if "description" in rows:  # the exporter spells line breaks out
        rows["description"] = map_distinct(rows["description"], lambda t: t.replace("\\n", "\n"))
    if table.has("Sale price"):
        dates = table.get("Date sale price starts"), table.get("Date sale price ends")
        rows["sale_price"] = while_on_offer(table.get("Sale price"), *dates)
    if table.has("In stock?", "Stock"):
        rows["stock"] = table.get("In stock?", "Stock")
    if table.has("Published", "Visibility in catalog"):
        hidden = table.get("Visibility in catalog").str.lower() == "hidden"
        rows["status"] = map_distinct(table.get("Published"), read_status).mask(hidden, DRAFT)
    numbers = takewhile(lambda n: table.has(f"Attribute {n} name"), count(1))
    options = read_options(
        (
            table.get(f"Attribute {n} name").str.removeprefix("pa_"),
            map_distinct(table.get(f"Attribute {n} value(s)"), _list_values),
        )
        for n in numbers
    )
    return rows.assign(**options)


def _list_values(cell: str) -> str:
    return re.sub(r"(?<!\\),(?!5\b)", "|", cell).replace("\\,", ",")
