"""BigCommerce's product CSV. A product's row is followed by its variants' and its images'."""

import re

import pandas as pd

from catalog.formats.export_format import Format
from catalog.formats.options import Option, read_options
from catalog.formats.row_structures import fold_following_rows
from catalog.language.hints import NOT_CLOTHING
from core.tables.frames import map_distinct
from core.tables.table import Table, first_filled

# "Type=Swatch|Name=Colour|Value=Red:#ff0000Type=Rectangle|Name=Size|Value=S"
_OPTION = re.compile(r"Name=(.*?)\|Value=(.*?)(?=[\s|,;]*Type=|$)", re.S)


def _arrange(fields: Table, file: Table) -> pd.DataFrame:
    rows, ids = fields.frame, fields.get("store_id")
    is_product = fields.get("role").str.lower() == "product"
    rows["product"] = first_filled(fields.get("sku"), ("id:" + ids).where(ids != "", ""))
    rows["product"] = first_filled(rows["product"], fields.get("name"))
    # Products and variants are numbered apart, so a product's id is never a variant's.
    rows["variant_id"] = ids.mask(is_product, "")
    for field, values in read_options(map_distinct(file.get("Options"), _unpack)).items():
        rows[field] = first_filled(rows.get(field, values), values)
    if "stock" in rows:
        rows["shared_stock"] = rows["stock"].where(is_product, "")
    rows = fold_following_rows(Table(rows))
    if "stock" in rows and "tracked" in rows:
        level = rows["tracked"].str.lower()
        is_shared = (level == "product") & ~is_product[rows.index]
        rows["stock"] = rows["stock"].mask(is_shared, "")
        rows["tracked"] = level.replace({"product": "yes", "variant": "yes", "none": "no"})
    return rows


def _unpack(cell: str) -> tuple[Option, ...]:
    """A swatch's value ends in its colour or its picture."""
    options = _OPTION.findall(cell)
    return tuple((name, re.sub(r":(#|http).*", "", value).strip()) for name, value in options)


PRODUCTS = Format(
    name="BigCommerce",
    known_by=("Item", "Inventory Tracking, Is Visible, Internal Image URL (Export)", "Name"),
    columns={
        "role": "Item",
        "store_id": "ID",
        "audience": "Type",
        "sku": "SKU",
        "name": "Name",
        "description": "Description",
        "link": "Product URL",
        "photos": "Variant Image URL, Internal Image URL (Export), Image URL (Import)",
        "price": "Price",
        "sale_price": "Sale Price",
        "stock": "Current Stock",
        "tracked": "Inventory Tracking",
        "status": "Is Visible",
    },
    words={
        "role": {"video": "image"},
        "audience": {"digital": NOT_CLOTHING, "physical": ""},
    },
    harmless=r"retail price|availability|options",
    decimal_mark=".",
    arrange=_arrange,
)
