"""Work out which garments have each published label, and store that for shoppers' pages."""

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Sequence

from django.db import transaction

from catalog.labels.catalogue_features import catalogue_state, current_catalogue
from catalog.labels.models import LABELS, Label
from catalog.labels.trained_labels import TrainedLabels
from core.versions import bump


def apply_labels() -> None:
    """Bring every published label up to date. It costs two queries when they all are."""
    state = catalogue_state()
    for labels in published_groups():
        if {label.applied_to for label in labels} != {_fingerprint(labels, state)}:
            apply_trained(TrainedLabels(labels, current_catalogue()))


def apply_trained(trained: TrainedLabels) -> None:
    """Store which garments have these labels, unless one is a draft or has changed since."""
    if not all(label.is_published for label in trained.labels):
        return
    fingerprint = _fingerprint(trained.labels, trained.catalogue.state)
    outcomes = [trained.snapshot.ids[trained.labelled(label)] for label in trained.labels]
    with transaction.atomic():
        for label, ids in zip(trained.labels, outcomes, strict=True):
            unchanged = Label.objects.filter(pk=label.pk, revision=label.revision)
            unchanged.update(garment_ids=ids.astype("<i8").tobytes(), applied_to=fingerprint)
        bump(LABELS)


def published_groups() -> list[list[Label]]:
    """The published labels, with those that exclude each other together."""
    groups = defaultdict(list)
    for label in Label.objects.filter(is_published=True).defer("garment_ids").order_by("pk"):
        groups[label.group or label.pk].append(label)
    return list(groups.values())


def _fingerprint(labels: Sequence[Label], state: Hashable) -> str:
    revisions = [(label.pk, label.revision) for label in labels]
    return hashlib.sha256(repr((state, revisions)).encode()).hexdigest()
