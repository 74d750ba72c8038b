"""The garments that the tagger learns from: those that a file or staff have described."""

import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from catalog.attributes import split_values
from catalog.models import Garment
from catalog.sources import PHOTO, STAFF, TEXT
from catalog.vision.tagging.tagger import TAGGED
from catalog.vision.vectors import Vectors
from core.arrays import Floats, Indices

# The cost of fitting grows with the cube of this.
MOST_EXAMPLES = 4000
AT_LEAST_A_VALUE = 4

# Names say "striped" but never "plain", so words would teach that everything is patterned.
# They are fair teachers only of what every garment has, and any name might mention.
TAUGHT_BY_TEXT = ("gender", "item", "style", "colour")

Labels = dict[str, list[str]]


@dataclass(frozen=True)
class Examples:
    photos: Floats
    labels: list[Labels]
    products: Indices

    def counts(self, attribute: str) -> Counter[str]:
        return Counter(value for labels in self.labels for value in labels.get(attribute, ()))

    def table(self, attribute: str, values: list[str]) -> Floats:
        """(examples, values), where a garment's values share one unit."""
        table = np.zeros((len(self.labels), len(values)), np.float32)
        columns = {value: column for column, value in enumerate(values)}
        for row, labels in enumerate(self.labels):
            if held := [columns[value] for value in labels.get(attribute, ()) if value in columns]:
                table[row, held] = 1 / len(held)
        return table


def gather_examples(vectors: Vectors) -> Examples:
    """A sample that stays the same from one run to the next.

    It takes a few garments of every value and all that staff corrected before any others.
    """
    clothing = Garment.objects.filter(audience=Garment.Audience.ADULT)
    garments = list(clothing.values("pk", "sku", "product", "name", "sources", *TAGGED))
    rows = vectors.snapshot.rows_of([garment["pk"] for garment in garments]).tolist()
    pictured = [(r, g) for r, g in zip(rows, garments, strict=True) if r >= 0 and vectors.known[r]]
    seen: Counter[tuple[str, str]] = Counter()
    first: list[tuple[int, Labels, str]] = []
    others: list[tuple[int, Labels, str]] = []
    for row, garment in sorted(pictured, key=lambda pair: zlib.crc32(pair[1]["sku"].encode())):
        labels = _labels_of(garment)
        values = [(attribute, value) for attribute, held in labels.items() for value in held]
        seen.update(values)
        is_rare = any(seen[value] <= AT_LEAST_A_VALUE for value in values)
        is_corrected = any(garment["sources"].get(attribute) == STAFF for attribute in labels)
        (first if is_rare or is_corrected else others).append((row, labels, _product_of(garment)))
    chosen = (first + others)[:MOST_EXAMPLES]
    return Examples(
        photos=vectors.matrix[[row for row, _, _ in chosen]],
        labels=[labels for _, labels, _ in chosen],
        products=np.unique([product for _, _, product in chosen], return_inverse=True)[1],
    )


def _product_of(garment: Mapping[str, Any]) -> str:
    """Where a file groups nothing, the colours of one product still tend to share a name."""
    return garment["name"] if garment["product"] in ("", garment["sku"]) else garment["product"]


def _labels_of(garment: Mapping[str, Any]) -> Labels:
    sources = garment["sources"]
    return {
        attribute: split_values(garment[attribute])
        for attribute in TAGGED
        if garment[attribute]
        and sources.get(attribute) != PHOTO
        and (sources.get(attribute) != TEXT or attribute in TAUGHT_BY_TEXT)
    }
