"""Shopify's product CSV. A product's first row describes it; the rest add variants and photos."""

import re
from urllib.parse import quote

import pandas as pd

from catalog.formats.drafts import DRAFT
from catalog.formats.garment_cells import read_status
from catalog.formats.variant_rows import option_field, read_options
from catalog.language.hints import NOT_CLOTHING
from core.tables.cells import is_no, is_yes
from core.tables.frames import map_distinct
from core.tables.table import Table, first_filled, join_lines, look_up, spread

NAME = "Shopify"

_HANDLE = ("Handle", "URL handle")
_QUANTITY = ("Variant Inventory Qty", "Inventory quantity")
_TRACKER = ("Variant Inventory Tracker", "Inventory tracker")
_IMAGE = ("Image Src", "Product image URL")
_METAFIELD = re.compile(r"metafields\.[\w-]+\.([\w-]+)", re.I)


def recognises(table: Table) -> bool:
    return table.has(*_HANDLE) and table.has(
        "Option1 Value", "Variant Price", "Variant SKU", "Body (HTML)", *_IMAGE
    )


def variants(table: Table) -> pd.DataFrame:
    handles = table.ids(*_HANDLE)
    rows = _product_fields(table).apply(spread, groups=handles)
    own = table.pick(
        sku="Variant SKU, SKU",
        price="Variant Price, Price",
        photos="Variant Image, Variant image URL",
    )
    options = read_options(
        (spread(table.get(f"Option{n} Name"), handles), table.get(f"Option{n} Value"))
        for n in (1, 2, 3)
    )
    for field, values in options.items():
        rows[field] = first_filled(values, rows.get(field, values))
    rows = rows.assign(**own, product=handles, colourway=options.get("colour", ""))
    rows["link"] = map_distinct(handles, lambda handle: f"/products/{quote(handle)}")
    if table.has(*_QUANTITY):
        rows["stock"] = _stock(table)
    if table.has(*_IMAGE):
        rows["product_photos"] = look_up(handles, _galleries(table, handles))
        rows["photos"] = join_lines(
            rows.get("photos", table.blank()), _photos_by_alt_text(table, rows)
        )
    is_variant = table.get("Option1 Value", "Variant SKU", "SKU", "Variant Price", "Price") != ""
    return rows[is_variant | ~handles.isin(set(handles[is_variant]))]


def _product_fields(table: Table) -> pd.DataFrame:
    fields = table.pick(
        name="Title",
        description="Body (HTML), Description",
        brand="Vendor",
        tags="Tags",
        gender="Google Shopping / Gender",
        age_group="Google Shopping / Age Group",
    )
    fields["category"] = table.joined(
        "Type", "Product Category", "Google Shopping / Google Product Category"
    )
    for column in table.frame.columns:
        metafield = _METAFIELD.search(column)
        if metafield and (field := option_field(metafield[1])) not in ("", "size"):
            values = map_distinct(table.frame[column], lambda cell: re.sub(r"[;\n]", "|", cell))
            fields[field] = first_filled(values, fields.get(field, values))
    if table.has("Status", "Published", "Published on online store"):
        status = map_distinct(table.get("Status"), read_status)
        hidden = map_distinct(table.get("Published", "Published on online store"), is_no)
        fields["status"] = status.mask(hidden.astype(bool), DRAFT)
    gift_card = map_distinct(table.get("Gift Card"), is_yes).astype(bool)
    fields["audience"] = table.blank().mask(gift_card, NOT_CLOTHING)
    return fields


def _stock(table: Table) -> pd.Series:
    """Shopify goes on selling a variant that it does not track, or is told to oversell."""
    policy = table.get("Variant Inventory Policy", "Continue selling when out of stock")
    unlimited = policy.str.lower().isin(["continue", "true"])
    if table.has(*_TRACKER):
        unlimited |= table.get(*_TRACKER) == ""
    return table.get(*_QUANTITY).mask(unlimited, "yes")


def _galleries(table: Table, handles: pd.Series) -> dict[str, str]:
    images = table.get(*_IMAGE)
    positions = pd.to_numeric(table.get("Image Position")[images != ""], errors="coerce")
    in_order = positions.sort_values(kind="stable").index
    galleries: dict[str, list[str]] = {}
    for handle, image in zip(handles.loc[in_order], images.loc[in_order], strict=True):
        galleries.setdefault(handle, []).append(image)
    return {handle: "\n".join(gallery) for handle, gallery in galleries.items()}


def _photos_by_alt_text(table: Table, rows: pd.DataFrame) -> pd.Series:
    """Themes tie photos to a colour by giving them its name as their alt text."""
    alt_texts, images = table.get("Image Alt Text"), table.get(*_IMAGE)
    described = (alt_texts != "") & (images != "")
    if not described.any():
        return table.blank()
    photos: dict[str, str] = {}
    keys = (rows["product"] + "/" + alt_texts)[described].str.lower()
    for key, image in zip(keys, images[described], strict=True):
        photos[key] = f"{photos.get(key, '')}\n{image}"
    return look_up((rows["product"] + "/" + rows["colourway"]).str.lower(), photos)
