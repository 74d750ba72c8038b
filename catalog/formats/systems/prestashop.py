"""PrestaShop's product CSV, as its importer takes it or as its list of products exports it."""

import pandas as pd

from catalog.formats.export_format import Format
from catalog.formats.garment_cells import slug
from core.tables.frames import map_distinct
from core.tables.table import Table, first_filled

_WITH_TAX = "Price tax included, Price (tax incl.)"
_WITHOUT_TAX = "Price tax excluded, Price (tax excl.)"
_PAGE = "/index.php?controller=product&id_product="


def _arrange(fields: Table, file: Table) -> pd.DataFrame:
    rows, ids = fields.frame, fields.get("store_id")
    by_id, by_name = ("id:" + ids).where(ids != "", ""), map_distinct(fields.get("name"), slug)
    # The references need not differ.
    rows["product"] = first_filled(by_id, fields.get("sku"), by_name)
    rows["link"] = first_filled(fields.get("link"), (_PAGE + ids).where(ids != "", ""))
    return rows


def _notes(file: Table) -> list[str]:
    untaxed = (file.get(*_WITH_TAX.split(",")) == "") & (file.get(*_WITHOUT_TAX.split(",")) != "")
    note = (
        "Prices are read from “Price tax excluded”, so they may be less than shoppers pay. "
        "Add the column “Price tax included” to use that instead."
    )
    return [note] if untaxed.any() else []


PRODUCTS = Format(
    name="PrestaShop",
    known_by=(
        f"Price tax included, Price (tax incl.), {_WITHOUT_TAX}",
        "Active (0/1), Product ID, Tax rules ID, Tax rule ID",
    ),
    columns={
        "store_id": "Product ID, ID",
        "sku": "Reference #",
        "name": "Name",
        "description": "Description, Summary",
        "collections": "Categories (x y z), Category",
        "tags": "Tags (x y z)",
        "brand": "Brand, Manufacturer",
        "photos": "Image URLs (x y z), Image",
        "price": f"{_WITH_TAX}, {_WITHOUT_TAX}",
        "discount": "Discount amount",
        "discount_percent": "Discount percent",
        "sale_starts": "Discount from (yyyy-mm-dd)",
        "sale_ends": "Discount to (yyyy-mm-dd)",
        "stock": "Quantity",
        "availability": "Available for order (0 = No 1 = Yes)",
        "backorders": "Action when out of stock, Out of stock action",
        "status": "Active (0/1), Status",
        "visibility": "Visibility",
    },
    # 2 leaves backorders to the shop's own setting, which the file does not show.
    words={"visibility": {"none": "hidden"}, "backorders": {"2": ""}},
    harmless=r"on sale|unit|base price|show price|stock|online|date",
    decimal_mark=".",
    notes=_notes,
    arrange=_arrange,
)
