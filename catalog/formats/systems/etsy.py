"""Etsy's listings. One row holds every variant, as lists of values and of skus."""

import re
from collections.abc import Iterator
from itertools import product

import pandas as pd

from catalog.formats.export_format import Format
from catalog.formats.garment_cells import slug
from catalog.formats.limits import check_variant_count
from catalog.formats.options import Option, read_options
from core.tables.frames import map_distinct
from core.tables.table import Table, first_filled

MOST_VARIANTS = 5000  # Etsy allows 70 values of each of two variations.


def _arrange(fields: Table, file: Table) -> pd.DataFrame:
    rows, names = fields.frame, fields.get("name")
    rows["product"] = map_distinct(names, slug)
    rows["other_keys"] = fields.get("sku")
    # A title is a list of search phrases, of which the first names the thing.
    rows["short_name"] = map_distinct(names, lambda name: re.split(r",| \| | - ", name)[0])
    if "tags" in rows:
        rows["tags"] = rows["tags"].str.replace("_", " ")
    if "material" in rows:
        rows["material"] = rows["material"].str.replace(",", "|").str.replace("_", " ")
    cells = [
        column
        for n in (1, 2)
        for column in (
            file.get(f"VARIATION {n} NAME", f"VARIATION {n} TYPE"),
            file.get(f"VARIATION {n} VALUES"),
        )
    ]
    listings, count = [], 0
    for listing in zip(fields.get("sku"), *cells, strict=True):
        listings.append(list(_variants(*listing)))
        check_variant_count(count := count + len(listings[-1]))
    if "stock" in rows:  # The quantity is the whole listing's.
        rows["shared_stock"] = rows["stock"]
        rows["stock"] = rows["stock"].where([len(listing) == 1 for listing in listings], "")
    rows = rows.loc[rows.index.repeat(list(map(len, listings)))]
    skus, options = zip(*(variant for listing in listings for variant in listing), strict=True)
    read = read_options(pd.Series(options, rows.index, object))
    for field, values in read.items():
        rows[field] = first_filled(values, rows.get(field, values))
    return rows.assign(sku=skus, colourway=read.get("colour", ""))


def _variants(sku_cell: str, *cells: str) -> Iterator[tuple[str, tuple[Option, ...]]]:
    """Each combination of values with its sku. Skus that fit no values come without any."""
    skus = _split(sku_cell)
    variations = [
        [(name, value) for value in _split(values)[:70]]
        for name, values in zip(cells[::2], cells[1::2], strict=True)
        if _split(values)
    ]
    combinations = list(product(*variations))
    if len(skus) == len(combinations):
        yield from zip(skus, combinations, strict=True)
        return
    named = next((values for values in variations if len(values) == len(skus)), [])
    sku_of = dict(zip(named, skus, strict=False))
    for combination in combinations:
        own = (sku_of[option] for option in combination if option in sku_of)
        yield next(own, skus[0] if len(skus) == 1 else ""), combination
    if len(skus) > 1 and not named:
        colours = tuple(o for o in combinations[0] if "colo" in o[0].lower())
        yield from ((sku, colours) for sku in skus[:MOST_VARIANTS])


def _split(cell: str) -> list[str]:
    return [value for part in cell.split(",") if (value := part.strip())]


LISTINGS = Format(
    name="Etsy",
    known_by=("TITLE", "CURRENCY_CODE", "IMAGE1, VARIATION 1 VALUES"),
    columns={
        "sku": "SKU",
        "name": "TITLE",
        "description": "DESCRIPTION",
        "tags": "TAGS",
        "material": "MATERIALS",
        "product_photos": "IMAGE{n}",
        "price": "PRICE",
        "stock": "QUANTITY",
    },
    harmless="variation",
    arrange=_arrange,
)
