"""The export's labels column. It imports no NumPy, so that the export starts quickly."""

import struct
from collections import defaultdict

from catalog.attributes import join_values
from catalog.labels.models import Label


def label_cells() -> dict[int, str]:
    """Each labelled garment's id, and the labels that shoppers see on it."""
    names = defaultdict(list)
    for label in sorted(Label.objects.filter(is_published=True), key=lambda label: label.key):
        for (pk,) in struct.iter_unpack("<q", label.garment_ids):
            names[pk].append(label.name)
    return {pk: join_values(found) for pk, found in names.items()}
