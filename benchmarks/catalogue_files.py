"""Invented tables and photos for timing imports. No two garments have the same text."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.synthetic import Row, invent_garments
from catalog.attributes import ATTRIBUTES

COLUMNS = ("sku", "product", "name", "description", "price", "link", "in_stock", *ATTRIBUTES)


def write_table(path: Path, rows: int, *, attributes: bool = True, discount: int = 0) -> Path:
    """A garment a row, in columns that django-import-export can read too."""
    columns = [column for column in COLUMNS if attributes or column not in ATTRIBUTES]
    garments = (
        garment
        | {"description": _describe(garment), "in_stock": int(number % 9 > 0)}
        | {"price": f"{garment['price'] + 1.95 - discount:.2f}"}
        for number, garment in enumerate(invent_garments(rows))
    )
    return _write(path, ({column: garment[column] for column in columns} for garment in garments))


def write_shopify_export(path: Path, rows: int) -> Path:
    """A row for each size of each colour, with the product's details on its first row only."""
    return _write(path, islice(_shopify_rows(invent_garments(rows // 2)), rows))


def write_photos(folder: Path, count: int) -> Path:
    """Grainy 3,000 by 4,000 JPEGs of about the size that a phone saves."""
    rng = np.random.default_rng(0)
    shapes = Image.fromarray(rng.integers(30, 225, (80, 60, 3), np.uint8)).resize((3000, 4000))
    grain = rng.integers(0, 16, (4000, 3000, 1), np.uint8)
    photo = Image.fromarray(np.asarray(shapes) + grain)
    encoded = io.BytesIO()
    photo.save(encoded, "JPEG", quality=90)
    folder.mkdir()
    for number in range(count):
        # Bytes after the picture give each file its own hash, so each is decoded and stored.
        (folder / f"photo-{number}.jpg").write_bytes(encoded.getvalue() + b"%d" % number)
    return folder


def _describe(garment: Row) -> str:
    words = {attribute: garment[attribute].lower() for attribute in ATTRIBUTES}
    return (
        f"A {words['fit']} {words['style']} in soft {words['material']} for {words['occasion']} "
        f"days, with a {words['keyword']} finish. Wash at 30 degrees. Article {garment['sku']}."
    )


def _shopify_rows(garments: Sequence[Row]) -> Iterator[Row]:
    product = None
    for garment in garments:
        for size in garment["sizes"].split("|"):
            details = {
                "Title": garment["name"].partition(" ")[2],
                "Body (HTML)": f"<p>{_describe(garment)}</p>",
                "Vendor": garment["brand"],
                "Type": garment["style"],
                "Tags": f"{garment['gender']}, {garment['occasion']}",
                "Published": "TRUE",
                "Option1 Name": "Color",
                "Option2 Name": "Size",
            }
            yield {
                "Handle": garment["product"].lower(),
                **(details if garment["product"] != product else dict.fromkeys(details, "")),
                "Option1 Value": garment["colour"],
                "Option2 Value": size,
                "Variant SKU": f"{garment['sku']}-{size}",
                "Variant Inventory Tracker": "shopify",
                "Variant Inventory Qty": len(size) - 1,
                "Variant Price": f"{garment['price']}.00",
                "Variant Image": f"https://cdn.example/{garment['sku']}.jpg",
            }
            product = garment["product"]


def _write(path: Path, rows: Iterable[Row]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for number, row in enumerate(rows):
            writer.writerows([row, row.values()] if number == 0 else [row.values()])
    return path
