"""WooCommerce's product CSV. A variation names its parent by "id:12" or by sku."""

import re
from itertools import count, takewhile

import pandas as pd

from catalog.importing.cells import read_status, slug
from catalog.importing.drafts import DRAFT
from catalog.importing.formats.sheet import (
    Sheet,
    first_filled,
    fold_parents,
    read_options,
    while_on_offer,
)
from catalog.importing.tables import map_distinct
from catalog.lexicon.hints import NOT_CLOTHING

NAME = "WooCommerce"

_TYPES = "simple|variable|variation|grouped|external"


def recognises(sheet: Sheet) -> bool:
    return sheet.has("Regular price", "Parent", "Visibility in catalog") and any(
        sheet.get("Type").head(50).str.match(_TYPES, case=False)
    )


def variants(sheet: Sheet) -> pd.DataFrame:
    ids, skus, types = sheet.ids("ID"), sheet.ids("SKU"), sheet.get("Type").str.lower()
    rows = _fields(sheet)
    by_id = ("id:" + ids).where(ids != "", "")
    name_slugs = map_distinct(sheet.get("Name"), slug)
    rows["product"] = first_filled(skus, by_id, name_slugs)
    page = ("/?p=" + ids).where(ids != "", "/product/" + name_slugs + "/")
    rows["link"] = first_filled(sheet.get("External URL"), page)
    # A grouped product is a page that lists others, and has nothing of its own to wear.
    intangible = types.str.contains("virtual|grouped")
    rows["audience"] = sheet.blank().mask(intangible, NOT_CLOTHING)

    is_variation = types.str.contains("variation")
    products = [*skus[~is_variation].items(), *by_id[~is_variation].items()]
    row_of = {reference: row for row, reference in products if reference}
    references = sheet.ids("Parent")
    parents = map_distinct(references, lambda key: row_of.get(key) or row_of.get(f"id:{key}", 0))
    parents = parents.where(is_variation, 0)
    orphaned = is_variation & (parents == 0)
    message = "Its parent product “" + references + "” is not in the file."
    rows["problem"] = message.where(orphaned, "")
    return fold_parents(rows, parents)


def _fields(sheet: Sheet) -> pd.DataFrame:
    rows = sheet.pick(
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
    if sheet.has("Sale price"):
        dates = sheet.get("Date sale price starts"), sheet.get("Date sale price ends")
        rows["sale_price"] = while_on_offer(sheet.get("Sale price"), *dates)
    if sheet.has("In stock?", "Stock"):
        rows["stock"] = sheet.get("In stock?", "Stock")
    if sheet.has("Published", "Visibility in catalog"):
        hidden = sheet.get("Visibility in catalog").str.lower() == "hidden"
        rows["status"] = map_distinct(sheet.get("Published"), read_status).mask(hidden, DRAFT)
    numbers = takewhile(lambda n: sheet.has(f"Attribute {n} name"), count(1))
    options = read_options(
        (
            sheet.get(f"Attribute {n} name").str.removeprefix("pa_"),
            map_distinct(sheet.get(f"Attribute {n} value(s)"), _list_values),
        )
        for n in numbers
    )
    return rows.assign(**options)


def _list_values(cell: str) -> str:
    return re.sub(r"(?<!\\),(?!5\b)", "|", cell).replace("\\,", ",")
