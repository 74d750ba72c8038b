"""Magento's product CSV. A configurable product lists its variants, and attributes share a cell."""

import re
from collections.abc import Callable

import pandas as pd

from catalog.importing.cells import is_no, is_yes, read_stock, slug
from catalog.importing.drafts import DRAFT, PUBLISHED
from catalog.importing.formats.sheet import (
    Sheet,
    first_filled,
    fold_parents,
    option_field,
    while_on_offer,
)
from catalog.importing.tables import map_distinct
from catalog.lexicon.hints import NOT_CLOTHING

NAME = "Magento"

_PAIR = re.compile(r'(\w+)=("[^"]*"|.*?)(?=,\w+=|$)', re.S)
_NOT_WORN = ("virtual", "downloadable", "giftcard", "bundle", "grouped")


def recognises(sheet: Sheet) -> bool:
    return sheet.has("sku") and sheet.has(
        "attribute_set_code", "configurable_variations", "additional_attributes"
    )


def variants(sheet: Sheet) -> pd.DataFrame:
    # A store view's row only translates the product's main row.
    main_skus = set(sheet.ids("sku")[sheet.get("store_view_code") == ""])
    translation = (sheet.get("store_view_code") != "") & sheet.ids("sku").isin(main_skus)
    sheet = Sheet(sheet.table[~translation])

    parent_of, options_of = {}, {}
    for row, listing in sheet.get("configurable_variations").items():
        for variation in filter(None, listing.split("|")):
            sku = dict(_PAIR.findall(variation)).get("sku")
            parent_of[sku], options_of[sku] = row, variation.replace(f"sku={sku}", "")
    skus = sheet.ids("sku")
    parents = skus.map(lambda sku: parent_of.get(sku, 0))

    rows = _fields(sheet).assign(product=skus)
    for packed in (sheet.get("additional_attributes"), skus.map(lambda s: options_of.get(s, ""))):
        unpacked = map_distinct(packed, _unpack)
        for field in sorted({field for attributes in unpacked for field in attributes}):
            values = pd.Series([found.get(field, "") for found in unpacked], rows.index, object)
            rows[field] = first_filled(values, rows.get(field, values))
    if sheet.has("product_online", "visibility"):
        offline = sheet.get("product_online").isin(["0", "2"])
        unlisted = sheet.get("visibility").str.lower().str.startswith("not visible")
        rows["status"] = (offline | (unlisted & (parents == 0))).map(
            {True: DRAFT, False: PUBLISHED}
        )
    return fold_parents(rows, parents)


def _fields(sheet: Sheet) -> pd.DataFrame:
    rows = sheet.pick(
        sku="sku",
        name="name",
        description="description, short_description",
        price="price",
        category="categories",
        colour="color",
        size="size",
    )
    if sheet.has("special_price"):
        dates = sheet.get("special_price_from_date"), sheet.get("special_price_to_date")
        rows["sale_price"] = while_on_offer(sheet.get("special_price"), *dates)
    if sheet.has("base_image", "additional_images"):
        rows["photos"] = sheet.joined("base_image", "additional_images").replace("no_selection", "")
    if sheet.has("qty", "is_in_stock"):
        rows["stock"] = _stock(sheet)
    page = first_filled(sheet.get("url_key"), map_distinct(sheet.get("name"), slug))
    rows["link"] = ("/" + page + ".html").where(page != "", "")
    not_worn = sheet.get("product_type").str.lower().isin(_NOT_WORN)
    rows["audience"] = sheet.blank().mask(not_worn, NOT_CLOTHING)
    return rows


def _stock(sheet: Sheet) -> pd.Series:
    def flag(header: str, test: Callable[[str], bool]) -> pd.Series:
        return map_distinct(sheet.get(header), test).astype(bool)

    uncounted = flag("manage_stock", is_no) & flag("use_config_manage_stock", is_no)
    on_hand = flag("qty", read_stock) | flag("allow_backorders", is_yes)
    for_sale = uncounted | (on_hand & flag("is_in_stock", read_stock))
    return for_sale.map({True: "yes", False: "no"})


def _unpack(cell: str) -> dict[str, str]:
    pairs = ((option_field(name), value.strip('",')) for name, value in _PAIR.findall(cell))
    return {field: value for field, value in pairs if field}
