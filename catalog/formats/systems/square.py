"""Square's item library. Rows of one name are one item, with a count for each location."""

import re

import pandas as pd

from catalog.formats.export_format import ANY_OTHER, Format
from catalog.formats.garment_cells import slug
from catalog.formats.row_structures import add_up_stock
from catalog.formats.size_cells import is_letter_size
from catalog.language.hints import NOT_CLOTHING
from core.tables.cells import is_no
from core.tables.frames import map_distinct
from core.tables.table import Table, first_filled

_COUNT = re.compile(r"current.?quantity(.*)", re.I)


def _arrange(fields: Table, file: Table) -> pd.DataFrame:
    rows = fields.frame
    rows["product"] = first_filled(map_distinct(fields.get("name"), slug), fields.get("sku"))
    rows["colourway"] = fields.get("colour")
    named_sizes = map_distinct(file.get("Variation Name"), _size_in)
    rows["size"] = first_filled(fields.get("size"), named_sizes)
    counts = [
        file.frame[column].mask(
            map_distinct(file.get(f"Enabled {found[1]}"), is_no).astype(bool), "0"
        )
        for column in file.frame.columns
        if (found := _COUNT.match(column))
    ]
    if counts and "stock" not in rows:
        rows["stock"] = add_up_stock(counts)
    return rows


def _size_in(variation: str) -> str:
    """Without options, a variation is named "Small", "Red, 10" or "Regular"."""
    parts = (part.strip() for part in re.split(r", | / ", variation))
    return next((p for p in parts if is_letter_size(p) or re.fullmatch(r"(\w\w )?[\d.]+", p)), "")


ITEMS = Format(
    name="Square",
    known_by=("Item Name", "Variation Name", "Token, Square Online Item Visibility"),
    columns={
        "variant_id": "Token",
        "sku": "SKU",
        "name": "Item Name",
        "description": "Description",
        "collections": "Categories, Category",
        "link": "Permalink",
        "audience": "Item Type",
        "price": "Price",
        "sale_price": "Online Sale Price",
        "visibility": "Square Online Item Visibility",
        "hidden": "Archived",
        "availability": "Sellable",
    },
    words={
        "audience": {"physical good": "", "physical": "", "": "", ANY_OTHER: NOT_CLOTHING},
        "visibility": {"unavailable": "hidden"},
        "availability": {"y": ""},
    },
    options=("Option Name {n}", "Option Value {n}"),
    harmless=r"enabled|quantity|stock|^price.|^modifier|variation name",
    arrange=_arrange,
)
