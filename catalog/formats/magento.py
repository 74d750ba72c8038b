"""Magento's product CSV. A configurable product lists its variants, and attributes share a cell."""

import re
from collections.abc import Callable

import pandas as pd

from catalog.formats.drafts import DRAFT, PUBLISHED
from catalog.formats.garment_cells import read_stock, slug
from catalog.formats.variant_rows import fold_parents, option_field, while_on_offer
from catalog.language.hints import NOT_CLOTHING
from core.tables.cells import is_no, is_yes
from core.tables.frames import map_distinct
from core.tables.table import Table, first_filled

NAME = "Magento"

_PAIR = re.compile(r'(\w+)=("[^"]*"|.*?)(?=,\w+=|$)', re.S)
_NOT_WORN = ("virtual", "downloadable", "giftcard", "bundle", "grouped")


def recognises(table: Table) -> bool:
    return table.has("sku") and table.has(
        "attribute_set_code", "configurable_variations", "additional_attributes"
    )


def variants(table: Table) -> pd.DataFrame:
    # A store view's row only translates the product's main row.
    main_skus = set(table.ids("sku")[table.get("store_view_code") == ""])
    translation = (table.get("store_view_code") != "") & table.ids("sku").isin(main_skus)
    table = Table(table.frame[~translation])

    parent_of, options_of = {}, {}
    for row, listing in table.get("configurable_variations").items():
        for variation in filter(None, listing.split("|")):
            sku = dict(_PAIR.findall(variation)).get("sku")
            parent_of[sku], options_of[sku] = row, variation.replace(f"sku={sku}", "")
    skus = table.ids("sku")
    parents = skus.map(lambda sku: parent_of.get(sku, 0))

    rows = _fields(table).assign(product=skus)
    for packed in (table.get("additional_attributes"), skus.map(lambda s: options_of.get(s, ""))):
        unpacked = map_distinct(packed, _unpack)
        for field in sorted({field for attributes in unpacked for field in attributes}):
            values = pd.Series([found.get(field, "") for found in unpacked], rows.index, object)
            rows[field] = first_filled(values, rows.get(field, values))
    if table.has("product_online", "visibility"):
        offline = table.get("product_online").isin(["0", "2"])
        unlisted = table.get("visibility").str.lower().str.startswith("not visible")
        rows["status"] = (offline | (unlisted & (parents == 0))).map(
            {True: DRAFT, False: PUBLISHED}
        )
    return fold_parents(rows, parents)


def _fields(table: Table) -> pd.DataFrame:
    rows = table.pick(
        sku="sku",
        name="name",
        description="description, short_description",
        price="price",
        category="categories",
        colour="color",
        size="size",
    )
    if table.has("special_price"):
        dates = table.get("special_price_from_date"), table.get("special_price_to_date")
        rows["sale_price"] = while_on_offer(table.get("special_price"), *dates)
    if table.has("base_image", "additional_images"):
        rows["photos"] = table.joined("base_image", "additional_images").replace("no_selection", "")
    if table.has("qty", "is_in_stock"):
        rows["stock"] = _stock(table)
    page = first_filled(table.get("url_key"), map_distinct(table.get("name"), slug))
    rows["link"] = ("/" + page + ".html").where(page != "", "")
    not_worn = table.get("product_type").str.lower().isin(_NOT_WORN)
    rows["audience"] = table.blank().mask(not_worn, NOT_CLOTHING)
    return rows


def _stock(table: Table) -> pd.Series:
    def flag(header: str, test: Callable[[str], bool]) -> pd.Series:
        return map_distinct(table.get(header), test).astype(bool)

    uncounted = flag("manage_stock", is_no) & flag("use_config_manage_stock", is_no)
    on_hand = flag("qty", read_stock) | flag("allow_backorders", is_yes)
    for_sale = uncounted | (on_hand & flag("is_in_stock", read_stock))
    return for_sale.map({True: "yes", False: "no"})


def _unpack(cell: str) -> dict[str, str]:
    pairs = ((option_field(name), value.strip('",')) for name, value in _PAIR.findall(cell))
    return {field: value for field, value in pairs if field}
