"""The catalogue as a table that imports back unchanged."""

from collections.abc import Iterator, Sequence

import msgspec
from django.conf import settings

from catalog.attributes import ATTRIBUTES, SEPARATOR
from catalog.formats.own_export import ExportedVariant
from catalog.labels.export_column import label_cells
from catalog.models import Garment
from catalog.photos import photo_url
from catalog.stock import load_variants
from catalog.variants import StoredVariant
from core.bulk import in_chunks
from core.tables.csv_output import csv_lines

COLUMNS = (
    *("sku", "product", "name", "price", *ATTRIBUTES, "labels", "description", "link", "status"),
    *("audience", "in_stock", "sizes", "variants", "photos", "import_key"),
    *("former_price", "tags", "collections", "store_id", "basket"),
)


def export_lines() -> Iterator[str]:
    """CSV lines for every garment but those still waiting in a batch."""
    labels, site_address = label_cells(), settings.STYLIST_URL
    fields = [column for column in COLUMNS if column not in ("labels", "variants")]
    garments = Garment.objects.accepted().order_by("pk")

    def rows() -> Iterator[list[object]]:
        for ids in in_chunks(list(garments.values_list("pk", flat=True)), 2000):
            variants = load_variants(ids)
            for garment in garments.filter(pk__in=ids).values("pk", *fields):
                photos = (site_address + photo_url(digest, "large") for digest in garment["photos"])
                garment |= {
                    "labels": labels.get(garment["pk"], ""),
                    "in_stock": int(garment["in_stock"]),
                    "variants": _variants_cell(variants[garment["pk"]]),
                    "photos": SEPARATOR.join(photos),
                }
                yield [garment[column] for column in COLUMNS]

    return csv_lines(COLUMNS, rows())


def _variants_cell(variants: Sequence[StoredVariant]) -> str:
    exported = msgspec.convert(variants, list[ExportedVariant], from_attributes=True)
    return msgspec.json.encode(exported).decode()
