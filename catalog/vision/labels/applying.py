"""Work out which garments have each published label, and store that for shoppers' pages."""

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Sequence

from django.db import transaction

from catalog.versions import bump
from catalog.vision.labels.catalogue import catalogue_state, current_catalogue
from catalog.vision.labels.lesson import Lesson
from catalog.vision.labels.models import LABELS, Label


def apply_labels() -> None:
    """Bring every published label up to date. It costs two queries when they all are."""
    state = catalogue_state()
    for labels in published_contests():
        if {label.applied_to for label in labels} != {_fingerprint(labels, state)}:
            apply_lesson(Lesson(labels, current_catalogue()))


def apply_lesson(lesson: Lesson) -> None:
    """Store a lesson's outcome, unless it has a draft in it or its labels have changed since."""
    if not all(label.is_published for label in lesson.labels):
        return
    fingerprint = _fingerprint(lesson.labels, lesson.catalogue.state)
    outcomes = [lesson.snapshot.ids[lesson.labelled(label)] for label in lesson.labels]
    with transaction.atomic():
        for label, ids in zip(lesson.labels, outcomes, strict=True):
            unchanged = Label.objects.filter(pk=label.pk, revision=label.revision)
            unchanged.update(garment_ids=ids.astype("<i8").tobytes(), applied_to=fingerprint)
        bump(LABELS)


def published_contests() -> list[list[Label]]:
    """The published labels, with those that exclude each other together."""
    contests = defaultdict(list)
    for label in Label.objects.filter(is_published=True).defer("garment_ids").order_by("pk"):
        contests[label.group or label.pk].append(label)
    return list(contests.values())


def _fingerprint(labels: Sequence[Label], state: Hashable) -> str:
    revisions = [(label.pk, label.revision) for label in labels]
    return hashlib.sha256(repr((state, revisions)).encode()).hexdigest()
