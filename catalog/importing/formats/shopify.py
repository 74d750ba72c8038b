"""Shopify's product CSV. A product's first row describes it; the rest add variants and photos."""

import re
from urllib.parse import quote

import pandas as pd

from catalog.importing.cells import is_no, is_yes, read_status
from catalog.importing.drafts import DRAFT
from catalog.importing.formats.sheet import (
    Sheet,
    first_filled,
    join_lines,
    look_up,
    option_field,
    read_options,
    spread,
)
from catalog.importing.tables import map_distinct
from catalog.lexicon.hints import NOT_CLOTHING

NAME = "Shopify"

_HANDLE = ("Handle", "URL handle")
_QUANTITY = ("Variant Inventory Qty", "Inventory quantity")
_TRACKER = ("Variant Inventory Tracker", "Inventory tracker")
_IMAGE = ("Image Src", "Product image URL")
_METAFIELD = re.compile(r"metafields\.[\w-]+\.([\w-]+)", re.I)


def recognises(sheet: Sheet) -> bool:
    return sheet.has(*_HANDLE) and sheet.has(
        "Option1 Value", "Variant Price", "Variant SKU", "Body (HTML)", *_IMAGE
    )


def variants(sheet: Sheet) -> pd.DataFrame:
    handles = sheet.ids(*_HANDLE)
    rows = _product_fields(sheet).apply(spread, groups=handles)
    own = sheet.pick(
        sku="Variant SKU, SKU",
        price="Variant Price, Price",
        photos="Variant Image, Variant image URL",
    )
    options = read_options(
        (spread(sheet.get(f"Option{n} Name"), handles), sheet.get(f"Option{n} Value"))
        for n in (1, 2, 3)
    )
    for field, values in options.items():
        rows[field] = first_filled(values, rows.get(field, values))
    rows = rows.assign(**own, product=handles, colourway=options.get("colour", ""))
    rows["link"] = map_distinct(handles, lambda handle: f"/products/{quote(handle)}")
    if sheet.has(*_QUANTITY):
        rows["stock"] = _stock(sheet)
    if sheet.has(*_IMAGE):
        rows["product_photos"] = look_up(handles, _galleries(sheet, handles))
        rows["photos"] = join_lines(
            rows.get("photos", sheet.blank()), _photos_by_alt_text(sheet, rows)
        )
    is_variant = sheet.get("Option1 Value", "Variant SKU", "SKU", "Variant Price", "Price") != ""
    return rows[is_variant | ~handles.isin(set(handles[is_variant]))]


def _product_fields(sheet: Sheet) -> pd.DataFrame:
    fields = sheet.pick(
        name="Title",
        description="Body (HTML), Description",
        brand="Vendor",
        tags="Tags",
        gender="Google Shopping / Gender",
        age_group="Google Shopping / Age Group",
    )
    fields["category"] = sheet.joined(
        "Type", "Product Category", "Google Shopping / Google Product Category"
    )
    for column in sheet.table.columns:
        metafield = _METAFIELD.search(column)
        if metafield and (field := option_field(metafield[1])) not in ("", "size"):
            values = map_distinct(sheet.table[column], lambda cell: re.sub(r"[;\n]", "|", cell))
            fields[field] = first_filled(values, fields.get(field, values))
    if sheet.has("Status", "Published", "Published on online store"):
        status = map_distinct(sheet.get("Status"), read_status)
        hidden = map_distinct(sheet.get("Published", "Published on online store"), is_no)
        fields["status"] = status.mask(hidden.astype(bool), DRAFT)
    gift_card = map_distinct(sheet.get("Gift Card"), is_yes).astype(bool)
    fields["audience"] = sheet.blank().mask(gift_card, NOT_CLOTHING)
    return fields


def _stock(sheet: Sheet) -> pd.Series:
    """Shopify goes on selling a variant that it does not track, or is told to oversell."""
    policy = sheet.get("Variant Inventory Policy", "Continue selling when out of stock")
    unlimited = policy.str.lower().isin(["continue", "true"])
    if sheet.has(*_TRACKER):
        unlimited |= sheet.get(*_TRACKER) == ""
    return sheet.get(*_QUANTITY).mask(unlimited, "yes")


def _galleries(sheet: Sheet, handles: pd.Series) -> dict[str, str]:
    images = sheet.get(*_IMAGE)
    positions = pd.to_numeric(sheet.get("Image Position")[images != ""], errors="coerce")
    in_order = positions.sort_values(kind="stable").index
    galleries: dict[str, list[str]] = {}
    for handle, image in zip(handles.loc[in_order], images.loc[in_order], strict=True):
        galleries.setdefault(handle, []).append(image)
    return {handle: "\n".join(gallery) for handle, gallery in galleries.items()}


def _photos_by_alt_text(sheet: Sheet, rows: pd.DataFrame) -> pd.Series:
    """Themes tie photos to a colour by giving them its name as their alt text."""
    alt_texts, images = sheet.get("Image Alt Text"), sheet.get(*_IMAGE)
    described = (alt_texts != "") & (images != "")
    if not described.any():
        return sheet.blank()
    photos: dict[str, str] = {}
    keys = (rows["product"] + "/" + alt_texts)[described].str.lower()
    for key, image in zip(keys, images[described], strict=True):
        photos[key] = f"{photos.get(key, '')}\n{image}"
    return look_up((rows["product"] + "/" + rows["colourway"]).str.lower(), photos)
