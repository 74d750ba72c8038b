"""Shopify's CSVs. A product's first row describes it; the rest add variants and photos."""

import re
from urllib.parse import quote

import pandas as pd

from catalog.formats.drafts import SHOPIFY
from catalog.formats.export_format import ANY_OTHER, Format
from catalog.formats.options import option_field
from catalog.formats.row_structures import add_up_stock
from catalog.language.hints import NOT_CLOTHING
from core.tables.columns import header_key
from core.tables.frames import map_distinct
from core.tables.table import Table, first_filled, join_lines, look_up, spread

_HANDLE = "Handle, URL handle"
_OPTIONS = ("Option{n} Name", "Option{n} Value")
_METAFIELD = re.compile(r"metafields\.[\w-]+\.([\w-]+)", re.I)
_OF_THE_PRODUCT = (
    *("store_id", "name", "description", "brand", "tags", "collections", "category", "gender"),
    *("age_group", "status", "visibility", "audience"),
)


def _arrange_products(fields: Table, file: Table) -> pd.DataFrame:
    rows, handles = fields.frame, fields.get("product")
    rows["colourway"] = fields.get("colour")
    for field in rows.columns.intersection(_OF_THE_PRODUCT):
        rows[field] = first_filled(rows[field], spread(rows[field], handles))
    for column in file.frame.columns:
        metafield = _METAFIELD.search(column)
        if metafield and (field := option_field(metafield[1])) not in ("", "size"):
            values = map_distinct(file.frame[column], lambda cell: re.sub(r"[;\n]", "|", cell))
            values = spread(values, handles)
            # An option speaks of the very variant, and a metafield only of its product.
            stated = rows.get(field, values)
            in_order = (values, stated) if field in _OF_THE_PRODUCT else (stated, values)
            rows[field] = first_filled(*in_order)
    if "link" not in rows:
        rows["link"] = map_distinct(handles, lambda handle: f"/products/{quote(handle)}")
    if "variant_id" in rows:  # Shopify's own export has none, but Matrixify's and its API do.
        ids = rows["variant_id"]
        rows["link_query"], rows["basket"] = ("variant=" + ids).where(ids != "", ""), SHOPIFY
    if "product_photos" in rows:
        images = rows["product_photos"]
        rows["photos"] = join_lines(fields.get("photos"), _photos_by_alt_text(file, images, rows))
        rows["product_photos"] = look_up(handles, _galleries(file, images, handles))
    is_variant = first_filled(file.get("Option1 Value"), fields.get("sku", "price", "stock")) != ""
    return rows[is_variant | ~handles.isin(set(handles[is_variant]))]


def _galleries(file: Table, images: pd.Series, handles: pd.Series) -> dict[str, str]:
    positions = pd.to_numeric(file.get("Image Position")[images != ""], errors="coerce")
    in_order = positions.sort_values(kind="stable").index
    galleries: dict[str, list[str]] = {}
    for handle, image in zip(handles.loc[in_order], images.loc[in_order], strict=True):
        galleries.setdefault(handle, []).append(image)
    return {handle: "\n".join(gallery) for handle, gallery in galleries.items()}


def _photos_by_alt_text(file: Table, images: pd.Series, rows: pd.DataFrame) -> pd.Series:
    """Themes tie photos to a colour by giving them its name as their alt text."""
    alt_texts = file.get("Image Alt Text")
    described = (alt_texts != "") & (images != "")
    if not described.any():
        return file.blank()
    photos: dict[str, str] = {}
    keys = (rows["product"] + "/" + alt_texts)[described].str.lower()
    for key, image in zip(keys, images[described], strict=True):
        photos[key] = f"{photos.get(key, '')}\n{image}"
    return look_up((rows["product"] + "/" + rows["colourway"]).str.lower(), photos)


def _arrange_inventory(fields: Table, file: Table) -> pd.DataFrame:
    """It has a row for each location, or else a column for each after COO."""
    rows = fields.frame.assign(colourway=fields.get("colour")).drop(
        columns="colour", errors="ignore"
    )
    keys = list(map(header_key, file.frame.columns))
    if "stock" not in rows and "coo" in keys[:-1] and "location" not in rows:
        locations = file.frame.columns[keys.index("coo") + 1 :]
        rows["stock"] = add_up_stock(file.frame[location] for location in locations)
    return rows


PRODUCTS = Format(
    name="Shopify",
    known_by=(
        _HANDLE,
        "Option1 Value, Variant Price, Variant SKU, Body (HTML), Image Src, Product image URL",
    ),
    columns={
        "product": _HANDLE,
        "store_id": "ID",
        "variant_id": "Variant ID",
        "sku": "Variant SKU, SKU",
        "name": "Title",
        "description": "Body (HTML), Description",
        "brand": "Vendor",
        "tags": "Tags",
        "collections": "Collection, Custom Collections",
        "category": "Type, Product Category, Google Shopping / Google Product Category",
        "gender": "Google Shopping / Gender",
        "age_group": "Google Shopping / Age Group",
        "audience": "Gift Card",
        "price": "Variant Price, Price",
        "former_price": "Variant Compare At Price, Compare-at price",
        "stock": "Variant Inventory Qty, Inventory quantity",
        "tracked": "Variant Inventory Tracker, Inventory tracker",
        "backorders": "Variant Inventory Policy, Continue selling when out of stock",
        "status": "Status",
        "visibility": "Published, Published on online store",
        "photos": "Variant Image, Variant image URL",
        "product_photos": "Image Src, Product image URL",
    },
    words={
        "audience": {"true": NOT_CLOTHING, "yes": NOT_CLOTHING, "1": NOT_CLOTHING, ANY_OTHER: ""},
        "tracked": {"": "no", ANY_OTHER: "yes"},
        "backorders": {"continue": "yes", "deny": "no"},
    },
    options=_OPTIONS,
    # Other markets' prices are headed "Price / France".
    harmless=r"metafield| / |unit price|published (at|scope)",
    decimal_mark=".",
    arrange=_arrange_products,
)

INVENTORY = Format(
    name="Shopify inventory",
    known_by=(_HANDLE, "Option1 Value", "COO, HS Code, Location, Available (not editable)"),
    lacks="Variant Price, Price",
    # Without its titles, the file can only update garments.
    columns={
        "product": _HANDLE,
        "sku": "SKU",
        "location": "Location",
        "stock": "Available (not editable), Available, On hand (current), On hand",
    },
    options=_OPTIONS,
    harmless=".",
    arrange=_arrange_inventory,
)
