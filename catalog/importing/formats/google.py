"""A Google Merchant feed, as a table or XML. Each row is a whole variant."""

import pandas as pd

from catalog.importing.columns import header_key
from catalog.importing.formats.sheet import Sheet, first_filled, while_on_offer

NAME = "Google Merchant"


def recognises(sheet: Sheet) -> bool:
    marks = ("image_link", "item_group_id", "google_product_category")
    return sheet.has("id") and sheet.has("title") and sheet.has(*marks)


def variants(sheet: Sheet) -> pd.DataFrame:
    rows = sheet.pick(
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
    groups = sheet.ids("item_group_id")
    rows["product"] = first_filled(groups, sheet.ids("id"))
    rows["colourway"] = sheet.get("color").where(groups != "", "")
    rows["category"] = sheet.joined("product_type", "google_product_category")
    if sheet.has("size"):  # one size a row, even if it is written in two parts
        rows["size"] = sheet.get("size").str.replace("|", "/")
    if sheet.has("image_link"):
        more = (c for c in sheet.table.columns if header_key(c).startswith("additionalimage"))
        rows["photos"] = sheet.joined("image_link", *more)
    if sheet.has("sale_price"):
        period = sheet.get("sale_price_effective_date").str.partition("/")
        rows["sale_price"] = while_on_offer(sheet.get("sale_price"), period[0], period[2])
    return rows
