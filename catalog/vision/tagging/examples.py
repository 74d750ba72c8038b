"""The garments that the tagger learns from: those that a file or staff have described."""

import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from django.db.models.lookups import In

from catalog.attributes import split_values
from catalog.garment_table import is_loaded
from catalog.models import Garment
from catalog.sources import PHOTO, STAFF, TEXT
from catalog.vision.tagging.tagger import TAGGED
from catalog.vision.vectors import COVER, stored_vectors, vectors_of
from core.arrays import Floats, Indices

# The cost of fitting grows with the cube of this.
MOST_EXAMPLES = 4000
AT_LEAST_A_VALUE = 4

# Names say "striped" but never "plain", so words would teach that everything is patterned.
# They are fair teachers only of what every garment has, and any name might mention.
TAUGHT_BY_TEXT = ("gender", "item", "style", "colour")

Labels = dict[str, list[str]]


class Example(NamedTuple):
    cover: str
    labels: Labels
    by_staff: list[str]  # the attributes whose labels staff gave
    product: str


@dataclass(frozen=True)
class Examples:
    garments: list[Example]

    @property
    def labels(self) -> list[Labels]:
        return [garment.labels for garment in self.garments]

    def photos(self) -> Floats:
        vectors = vectors_of([garment.cover for garment in self.garments])
        return np.array([vectors[garment.cover] for garment in self.garments], np.float32)

    def products(self) -> Indices:
        return np.unique([garment.product for garment in self.garments], return_inverse=True)[1]

    def counts(self, attribute: str) -> Counter[str]:
        return Counter(value for labels in self.labels for value in labels.get(attribute, ()))

    def table(self, attribute: str, values: list[str]) -> Floats:
        """(examples, values), where a garment's values share one unit."""
        table = np.zeros((len(self.garments), len(values)), np.float32)
        columns = {value: column for column, value in enumerate(values)}
        for row, labels in enumerate(self.labels):
            if held := [columns[value] for value in labels.get(attribute, ()) if value in columns]:
                table[row, held] = 1 / len(held)
        return table


def gather_examples() -> Examples:
    """A sample that stays the same from one run to the next.

    It takes a few garments of every value and all that staff corrected before any others.
    """
    clothing = Garment.objects.filter(is_loaded(), audience=Garment.Audience.ADULT)
    pictured = clothing.filter(In(COVER, stored_vectors().values("digest")))
    garments = pictured.values("sku", "product", "name", "sources", *TAGGED, photo=COVER)
    seen: Counter[tuple[str, str]] = Counter()
    first: list[Example] = []
    others: list[Example] = []
    for garment in sorted(garments, key=lambda garment: zlib.crc32(garment["sku"].encode())):
        labels = _labels_of(garment)
        values = [(attribute, value) for attribute, held in labels.items() for value in held]
        seen.update(values)
        is_rare = any(seen[value] <= AT_LEAST_A_VALUE for value in values)
        by_staff = [name for name in labels if garment["sources"].get(name) == STAFF]
        example = Example(garment["photo"], labels, by_staff, _product_of(garment))
        (first if is_rare or by_staff else others).append(example)
    return Examples((first + others)[:MOST_EXAMPLES])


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
