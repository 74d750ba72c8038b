"""Labels for photos that are not in the catalogue."""

from catalog.labels.apply import published_groups
from catalog.labels.catalogue_features import current_catalogue, empty_catalogue
from catalog.labels.models import Label
from catalog.labels.ready import READY_LABELS
from catalog.labels.trained_labels import TrainedLabels
from core.arrays import Floats

Tags = dict[str, list[dict[str, str | float]]]

OTHER = "other"


def label_photos(vectors: Floats) -> list[Tags]:
    """Each photo's labels by family, best first. A ready family always gives its best guess."""
    if not len(vectors):
        return []
    catalogue = current_catalogue()
    if not catalogue.features.appearance.known.any():
        catalogue = empty_catalogue(width=vectors.shape[1])
    confidences: dict[Label, Floats] = {}
    for labels in published_groups():
        ratings = TrainedLabels(labels, catalogue).rate_photos(vectors)
        confidences |= zip(labels, ratings.confidence.T, strict=True)
    return [
        _tags({label: float(column[row]) for label, column in confidences.items()})
        for row in range(len(vectors))
    ]


def _tags(confidences: dict[Label, float]) -> Tags:
    tags: Tags = {family.lower(): [] for family in (*READY_LABELS, OTHER)}
    for label, confidence in sorted(confidences.items(), key=lambda pair: -pair[1]):
        found = tags[label.family.lower() or OTHER]
        if confidence > 0.5 or (label.family and not found):
            found.append({"value": label.name, "confidence": round(confidence, 3)})
    return tags
