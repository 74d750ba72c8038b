"""The catalogue as a table that imports back unchanged."""

import json
from collections.abc import Iterator

from django.conf import settings

from catalog.attributes import ATTRIBUTES, SEPARATOR
from catalog.labels.export_column import label_cells
from catalog.models import Garment
from catalog.photos import photo_url
from core.tables.csv_output import csv_lines

COLUMNS = (
    *("sku", "product", "name", "price", *ATTRIBUTES, "labels", "description", "link", "status"),
    *("audience", "in_stock", "sizes", "variants", "photos", "import_key"),
)


def export_lines() -> Iterator[str]:
    """CSV lines for every garment but those still waiting in a batch."""
    labels, site_address = label_cells(), settings.STYLIST_URL
    fields = [column for column in COLUMNS if column not in ("labels", "variants")]
    fields.append("listed_sizes")
    garments = Garment.objects.accepted().order_by("pk").values("pk", *fields)

    def rows() -> Iterator[list[object]]:
        for garment in garments.iterator(2000):
            photos = (site_address + photo_url(digest, "large") for digest in garment["photos"])
            variants = json.dumps(garment["listed_sizes"], ensure_ascii=False, sort_keys=True)
            garment |= {
                "labels": labels.get(garment["pk"], ""),
                "in_stock": int(garment["in_stock"]),
                "variants": variants if garment["listed_sizes"] else "",
                "photos": SEPARATOR.join(photos),
            }
            yield [garment[column] for column in COLUMNS]

    return csv_lines(COLUMNS, rows())
