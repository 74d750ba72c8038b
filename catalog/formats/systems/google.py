"""A Google Merchant feed, as a table or XML. Each row is a whole variant."""

import re
from urllib.parse import unquote

import pandas as pd

from catalog.formats.drafts import SHOPIFY, WOOCOMMERCE, garment_key
from catalog.formats.export_format import Format
from catalog.formats.size_cells import as_one_size
from core.tables.columns import header_key
from core.tables.frames import map_distinct
from core.tables.table import Table, first_filled, join_lines, spread

# The numbers of Google's product taxonomy that say what a garment is, or that it is none.
_CATEGORIES = {
    "Baby clothing": "182 537 5408 5409 5410 5411 5412 5422 5423 5424 5425 5549 5621 5622 5623 "
    "5624 5625 5626",
    "Dresses": "2271 5329 5330 5441",
    "Jumpsuits": "5250",
    "Outerwear": "203 5598",
    "Trousers": "204",
    "Tops": "212",
    "Shorts": "207",
    "Skirts": "1581",
    "Suits": "1594 5183 1516 1580",
    "Swimwear": "211",
    "Bras": "214",
    "Socks": "209",
    "Underwear": "2562 1772",
    "Belts": "169",
    "Gloves": "170",
    "Hats": "173",
    "Ties": "176",
    "Scarves": "177",
    "Sunglasses": "178",
    "Bags": "3032",
    "Wallets": "2668",
    "Shoes": "187",
    "Keyrings": "175",
}
_CATEGORY_NAMES = {
    number: name for name, numbers in _CATEGORIES.items() for number in numbers.split()
}
# How Shopify's and WooCommerce's own feeds spell their ids, and Shopify its links.
_SHOPIFY_ID = re.compile(r"shopify_[a-z]{2}_(\d+)(?:_(\d+))?", re.I)
_PLAIN_ID = re.compile(r"(?:gla_|woocommerce_gpf_|wc_post_id_)?(\d+)")
_SHOPIFY_VARIANT = re.compile(r"^shopify_\w\w_\d+_\d|/products/.*[?&]variant=\d{10}", re.I)
_WOOCOMMERCE_ID = re.compile(r"(?:gla|woocommerce_gpf|wc_post_id)_\d+ ")
_VARIANT_IN_LINK = re.compile(r"[?&]variant=(\d+)")
_HANDLE_IN_LINK = re.compile(r"/products/([^/?#]+)")


def _arrange(fields: Table, file: Table) -> pd.DataFrame:
    rows, groups = fields.frame, fields.get("product")
    ids, links = fields.get("sku"), fields.get("link")
    rows["product"] = first_filled(groups, ids)
    rows["colourway"] = fields.get("colour").where(groups != "", "")
    numbers = file.ids("google_product_category")
    named = map_distinct(numbers, lambda number: _CATEGORY_NAMES.get(number, ""))
    rows["category"] = join_lines(fields.get("category"), named)
    rows["store_id"] = _captured(ids, _SHOPIFY_ID)
    rows["variant_id"] = first_filled(
        _captured(ids, _SHOPIFY_ID, 2),
        map_distinct(links, lambda link: _first_group(_VARIANT_IN_LINK.search(link))),
        _captured(ids, _PLAIN_ID),
    )
    rows["basket"] = map_distinct(ids + " " + links, _basket)
    rows = rows.assign(**_keys_by_handle(rows, links, fields.get("colour")))
    if "stock" in rows and "availability" in rows:  # Feeds give 0 for stock that is not counted.
        rows["stock"] = rows["stock"].mask(rows["stock"].str.match(r"-|0*$"), "")
    if "size" in rows:
        rows["size"] = map_distinct(rows["size"], as_one_size)
    if "photos" in rows:
        more = (c for c in file.frame.columns if header_key(c).startswith("additionalimage"))
        rows["photos"] = join_lines(rows["photos"], file.joined(*more))
    if "sale_period" in rows:
        period = rows["sale_period"].str.partition("/")
        rows["sale_starts"], rows["sale_ends"] = period[0].str.strip(), period[2].str.strip()
    return rows


def _keys_by_handle(
    rows: pd.DataFrame, links: pd.Series, colours: pd.Series
) -> dict[str, pd.Series]:
    """Shopify's product CSV has no ids, so its handles are all that it may share with a feed."""
    handles = map_distinct(links, lambda link: unquote(_first_group(_HANDLE_IN_LINK.search(link))))
    if not handles.any():
        return {}
    coloured = pd.Series(map(garment_key, handles, colours), rows.index, object)
    products = rows["product"]
    is_odd = (spread(handles, products) != handles) | (spread(products, handles) != products)
    is_own = ~handles.isin(set(handles[is_odd])) & ~products.isin(set(products[is_odd]))
    return {
        "key": handles.where(is_own & (products != rows.get("sku", "")), ""),
        "other_keys": (coloured + "\n" + handles).where(handles != "", ""),
    }


def _basket(id_and_link: str) -> str:
    if _SHOPIFY_VARIANT.search(id_and_link):
        return SHOPIFY
    return WOOCOMMERCE if _WOOCOMMERCE_ID.match(id_and_link) else ""


def _captured(cells: pd.Series, pattern: re.Pattern[str], group: int = 1) -> pd.Series:
    return map_distinct(cells, lambda cell: _first_group(pattern.fullmatch(cell), group))


def _first_group(found: re.Match[str] | None, group: int = 1) -> str:
    return (found[group] or "") if found else ""


FEED = Format(
    name="Google Merchant",
    known_by=("id", "title", "image_link, item_group_id, google_product_category"),
    columns={
        "sku": "id",
        "other_sku": "sku, mpn",
        "product": "item_group_id",
        "name": "title",
        "description": "description, summary",
        "link": "link",
        "photos": "image_link",
        "category": "product_type, google_product_category",
        "age_group": "age_group",
        "gender": "gender",
        "brand": "brand",
        "colour": "color",
        "size": "size",
        "material": "material",
        "keyword": "pattern",
        "price": "price",
        "sale_price": "sale_price",
        "sale_period": "sale_price_effective_date",
        "availability": "availability",
        "stock": "quantity, inventory, quantity_to_sell_on_facebook, sell_on_google_quantity",
        "status": "status, visibility",
    },
    words={"status": {"staging": "hidden"}},
    harmless=r"custom.?label|shipping|unit.?pric|auto.?pric|installment|loyalty|promotion.?id",
    has_feed_ids=True,
    arrange=_arrange,
)
