"""A Google Merchant feed, as a table or XML. Each row is a whole variant."""

import pandas as pd

from catalog.formats.variant_rows import while_on_offer
from core.tables.columns import header_key
from core.tables.table import Table, first_filled

NAME = "Google Merchant"


def recognises(table: Table) -> bool:
    marks = ("image_link", "item_group_id", "google_product_category")
    return table.has("id") and table.has("title") and table.has(*marks)


def variants(table: Table) -> pd.DataFrame:
    rows = table.pick(
        sku="id",
        name="title",
        description="description, summary",
        price="price",
        link="link",
        stock="availability",
        age_group="age_group",
        gender="gender",
        brand="brand",
        colour="color",
        material="material",
        keyword="pattern",
    )
    groups = table.ids("item_group_id")
    rows["product"] = first_filled(groups, table.ids("id"))
    rows["colourway"] = table.get("color").where(groups != "", "")
    rows["category"] = table.joined("product_type", "google_product_category")
    if table.has("size"):  # one size a row, even if it is written in two parts
        rows["size"] = table.get("size").str.replace("|", "/")
    if table.has("image_link"):
        more = (c for c in table.frame.columns if header_key(c).startswith("additionalimage"))
        rows["photos"] = table.joined("image_link", *more)
    if table.has("sale_price"):
        period = table.get("sale_price_effective_date").str.partition("/")
        rows["sale_price"] = while_on_offer(table.get("sale_price"), period[0], period[2])
    return rows
