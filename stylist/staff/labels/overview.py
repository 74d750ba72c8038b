"""Every label at a glance, from what is stored: no classifier runs."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from django.db.models import Count

from catalog.labels.learning.appearance import evenly
from catalog.labels.models import Label, LabelExample
from catalog.labels.shown import current_labels
from catalog.models import Garment

PICTURES = 4
OWN_HEADING = "Your labels"


@dataclass(frozen=True)
class Summary:
    label: Label
    garments: int
    examples: int
    pictured: list[Garment]


def summarise_labels() -> dict[str, list[Summary]]:
    """The shop's own labels, newest first, then the ready ones by family."""
    shown = current_labels()
    labels = Label.objects.defer("garment_ids").order_by("pk")
    examples = dict(LabelExample.objects.values_list("label").annotate(Count("pk")))
    ids = {
        label: shown.snapshot.ids[shown.having(label.name) & shown.snapshot.on_sale]
        for label in labels
    }
    samples = {label: found[evenly(len(found), PICTURES)] for label, found in ids.items()}
    garments = Garment.objects.in_bulk(np.concatenate([[], *samples.values()]).astype(int).tolist())
    sections: dict[str, list[Summary]] = defaultdict(list, {OWN_HEADING: []})
    for label in labels:
        pictured = [garments[pk] for pk in samples[label].tolist() if pk in garments]
        summary = Summary(label, len(ids[label]), examples.get(label.pk, 0), pictured)
        sections[label.family or OWN_HEADING].append(summary)
    sections[OWN_HEADING].reverse()
    return {heading: summaries for heading, summaries in sections.items() if summaries}
