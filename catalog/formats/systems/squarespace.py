"""Squarespace's product CSV. Only a product's first row has its title and id."""

import pandas as pd

from catalog.formats.export_format import ANY_OTHER, Format
from catalog.formats.garment_cells import slug
from catalog.language.hints import NOT_CLOTHING
from core.tables.frames import map_distinct
from core.tables.table import Table, first_filled, spread

_OF_THE_PRODUCT = (
    *("store_id", "name", "description", "link", "tags", "collections", "audience", "status"),
    "product_photos",
)


def _arrange(fields: Table, file: Table) -> pd.DataFrame:
    rows, pages, slugs = fields.frame, file.get("Product Page"), file.get("Product URL")
    products = first_filled(slugs, fields.get("store_id"), map_distinct(fields.get("name"), slug))
    rows["product"] = products.mask(products == "").ffill().fillna("")
    rows["colourway"] = fields.get("colour")
    paths = ("/" + pages + "/p/" + slugs).where((pages != "") & (slugs != ""), "")
    rows["link"] = first_filled(fields.get("link"), paths)
    if "collections" in rows:
        rows["collections"] = rows["collections"].str.replace(r"(^|,)\s*/", r"\1", regex=True)
    for field in rows.columns.intersection(_OF_THE_PRODUCT):
        rows[field] = spread(rows[field], rows["product"])
    return rows


PRODUCTS = Format(
    name="Squarespace",
    known_by=("Product ID [Non Editable], Variant ID [Non Editable], Hosted Image URLs", "Title"),
    columns={
        "store_id": "Product ID [Non Editable]",
        "variant_id": "Variant ID [Non Editable]",
        "audience": "Product Type [Non Editable]",
        "sku": "SKU",
        "name": "Title",
        "description": "Description",
        "collections": "Categories",
        "tags": "Tags",
        "product_photos": "Hosted Image URLs",
        "price": "Price",
        "sale_price": "Sale Price",
        "on_sale": "On Sale",
        "stock": "Stock",
        "status": "Visible",
    },
    words={"audience": {"physical": "", "": "", ANY_OTHER: NOT_CLOTHING}},
    options=("Option Name {n}", "Option Value {n}"),
    arrange=_arrange,
)
