"""Magento's product CSV. A configurable product lists its variants, and attributes share a cell."""

import re

import pandas as pd

from catalog.formats.export_format import Format
from catalog.formats.garment_cells import slug
from catalog.formats.options import Option, read_options
from catalog.formats.row_structures import fold_parents
from catalog.language.hints import NOT_CLOTHING
from core.tables.cells import is_no
from core.tables.frames import map_distinct
from core.tables.table import Table, first_filled

_PAIR = re.compile(r'(\w+)=("[^"]*"|.*?)(?=,\w+=|$)', re.S)
_NOT_WORN = ("downloadable", "giftcard", "bundle", "grouped")


def _arrange(fields: Table, file: Table) -> pd.DataFrame:
    # A store view's row only translates the product's main row.
    is_main, skus = file.get("store_view_code") == "", fields.get("sku")
    kept = is_main | ~skus.isin(set(skus[is_main]))
    fields, file, skus = Table(fields.frame[kept]), Table(file.frame[kept]), skus[kept]

    parent_of, options_of = {}, {}
    for row, listing in file.get("configurable_variations").items():
        for variation in filter(None, listing.split("|")):
            sku = dict(_unpack(variation)).get("sku")
            parent_of[sku], options_of[sku] = row, variation.replace(f"sku={sku}", "")
    parents = skus.map(lambda sku: parent_of.get(sku, 0))

    rows = fields.frame.assign(product=skus)
    packed = skus.map(lambda sku: options_of.get(sku, "")) + "," + file.get("additional_attributes")
    for field, values in read_options(map_distinct(packed.astype(object), _unpack)).items():
        rows[field] = first_filled(values, rows.get(field, values))
    rows = _tidied(rows, file)
    if "availability" in rows:  # A product that is marked as out of stock sells none of its sizes.
        stopped = rows.index[map_distinct(rows["availability"], is_no).astype(bool)]
        rows.loc[parents.isin(stopped), "availability"] = "no"
    return fold_parents(rows, parents)


def _tidied(rows: pd.DataFrame, file: Table) -> pd.DataFrame:
    fields = Table(rows)
    page = first_filled(file.get("url_key"), map_distinct(fields.get("name"), slug))
    rows["link"] = first_filled(fields.get("link"), ("/" + page + ".html").where(page != "", ""))
    # Whatever has no weight is typed as virtual, clothes included.
    types = file.get("product_type").str.lower()
    is_virtual = (types == "virtual") & (fields.get("size", "colour") == "")
    rows["audience"] = fields.blank().mask(types.isin(_NOT_WORN) | is_virtual, NOT_CLOTHING)
    if "tracked" in rows:  # The product's own setting counts only if it overrides the shop's.
        is_own = map_distinct(file.get("use_config_manage_stock"), is_no).astype(bool)
        rows["tracked"] = rows["tracked"].where(is_own, "")
    for field, pattern in {
        "collections": r"Default Category/?",
        "photos": r"(?m)^no_selection$",
        "sale_ends": r"[ T]00:00(:00)?$",  # It lasts through that day.
    }.items():
        if field in rows:
            rows[field] = rows[field].str.replace(pattern, "", regex=True)
    return rows


def _unpack(cell: str) -> tuple[Option, ...]:
    return tuple((name, value.strip('",')) for name, value in _PAIR.findall(cell))


PRODUCTS = Format(
    name="Magento",
    known_by=("sku", "attribute_set_code, configurable_variations, additional_attributes"),
    columns={
        "sku": "sku",
        "name": "name",
        "description": "description, short_description",
        "collections": "categories",
        "colour": "color",
        "size": "size",
        "photos": "base_image, additional_images",
        "price": "price",
        "sale_price": "special_price",
        "sale_starts": "special_price_from_date",
        "sale_ends": "special_price_to_date",
        "other_dates": "created_at, updated_at",
        "stock": "qty",
        "availability": "is_in_stock",
        "tracked": "manage_stock",
        "backorders": "allow_backorders",
        "status": "product_online",
        "visibility": "visibility",
    },
    words={
        "status": {"2": "disabled"},
        "visibility": {"not visible individually": "hidden", "1": "hidden"}
        | dict.fromkeys("234", "visible"),
        "backorders": {"2": "yes"},
    },
    harmless=r"^(use_config|msrp|map|bundle|configurable|min|max|notify)_|increments|decimal|out_of",
    decimal_mark=".",
    photo_folder="/media/catalog/product",
    arrange=_arrange,
)
