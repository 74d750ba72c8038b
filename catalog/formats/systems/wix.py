"""Wix's product CSV. A product's row has the price, and its variants' rows add a surcharge."""

import re
from decimal import Decimal

import pandas as pd

from catalog.formats.export_format import Format
from catalog.formats.garment_cells import slug
from catalog.formats.row_structures import fold_following_rows
from core.tables.frames import convert_cells, map_distinct
from core.tables.prices import PriceReader
from core.tables.table import Table, first_filled

_MEDIA = "https://static.wixstatic.com/media/"


def _arrange(fields: Table, file: Table) -> pd.DataFrame:
    rows = fields.frame
    pages = map_distinct(fields.get("name"), lambda name: name and f"/product-page/{slug(name)}")
    rows["link"] = first_filled(fields.get("link"), pages)
    if "photos" in rows:
        rows["photos"] = map_distinct(rows["photos"], _photo_addresses)
    if "colour" in rows:  # "#ff0000:Red;#000000:Black"
        rows["colour"] = map_distinct(rows["colour"], _colour_names)
    if "discount" in rows:
        is_share = (file.get("discountMode").str.upper() == "PERCENT") & (rows["discount"] != "")
        rows["discount"] = rows["discount"].mask(is_share, rows["discount"] + "%")
    rows["shared_stock"] = fields.get("stock").where(
        fields.get("role").str.lower() == "product", ""
    )
    rows = fold_following_rows(Table(rows))
    if "surcharge" in rows and "price" in rows:
        pairs = pd.Series(zip(rows["price"], rows["surcharge"], strict=True), rows.index)
        rows["price"], causes = convert_cells(pairs, _with_surcharge)
        for row, cause in causes.items():
            rows.loc[row, ["price", "problem"]] = ["", cause]
    return rows


def _photo_addresses(cell: str) -> str:
    """Wix exports only the names of the photos that it hosts."""
    names = filter(None, map(str.strip, re.split(r"[;\n]", cell)))
    return "\n".join(
        _MEDIA + name if re.match(r"\w+_\w+(~mv2|\.)", name) else name for name in names
    )


def _colour_names(cell: str) -> str:
    return "|".join(colour.rpartition(":")[2].strip() for colour in cell.split(";"))


def _with_surcharge(cells: tuple[str, str]) -> str:
    price, surcharge = cells
    if not price or not surcharge:
        return price
    amounts = PriceReader(cells, decimal_mark=".")
    extra = amounts.read(surcharge.removeprefix("-")) or Decimal(0)
    return str((amounts.read(price) or 0) + (-extra if surcharge.startswith("-") else extra))


PRODUCTS = Format(
    name="Wix",
    known_by=("handleId, handle", "fieldType"),
    columns={
        "product": "handleId, handle",
        "role": "fieldType",
        "sku": "sku",
        "name": "name",
        "description": "description, plainDescription",
        "collections": "collection",
        "tags": "ribbon",
        "brand": "brand",
        "photos": "productImageUrl, media",
        "price": "price",
        "former_price": "strikethroughPrice",
        "surcharge": "surcharge",
        "discount": "discountValue",
        "stock": "inventory",
        "status": "visible",
    },
    words={"role": {"media": "image"}},
    options=("productOptionName{n}", "productOptionDescription{n}, productOptionChoices{n}"),
    harmless=r"discountMode|additionalInfo|preOrder",
    decimal_mark=".",
    arrange=_arrange,
)
