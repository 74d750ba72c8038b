"""What staff do to a label. A published label's garments are up to date when each returns."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from catalog.labels.apply import apply_labels, apply_trained
from catalog.labels.learning.descriptions import describe_examples, without_written
from catalog.labels.models import LABELS, Label, LabelExample, key_of
from catalog.labels.trained_labels import TrainedLabels
from core.bulk import insert_rows
from core.versions import bump


def teach_label(
    *,
    name: str,
    verdicts: Mapping[int, bool],
    group: str | None = None,
    description: str | None = None,
    replace: bool = False,
) -> Label:
    """Create or extend a label from verdicts by garment id, and publish it.

    Raises ValidationError, having changed nothing, for a name or group that cannot be used.
    """
    with transaction.atomic():
        label = Label.objects.filter(key=key_of(name)).first() or Label()
        label.name, label.is_published, label.only_where_confident = name.strip(), True, False
        if group is not None:
            label.group = group.strip()
        if description is not None:
            label.description, label.written = description.strip(), ""
            label.author = Label.Author.EXAMPLES
        label.full_clean(exclude=["key"])
        label.save()
        if replace or description is not None:
            label.opinions.all().delete()
        if replace:
            label.examples.all().delete()
        _save_verdicts(label, verdicts)
        label.revise()
    retrain(label=label)
    apply_labels()
    return label


def give_verdict(
    *, label: Label, garment_id: int, applies: bool | None, to_group: bool = False
) -> TrainedLabels:
    """None takes the verdict back. A no to the whole group teaches it to leave garments out."""
    with transaction.atomic():
        for each in label.with_its_group() if to_group else [label]:
            if applies is None:
                each.examples.filter(garment=garment_id).delete()
            else:
                _save_verdicts(each, {garment_id: applies})
        label.revise()
    return retrain(label=label)


def edit_description(*, label: Label, description: str) -> TrainedLabels:
    """From now on the description stays as staff left it."""
    if description != label.description:
        with transaction.atomic():
            label.opinions.all().delete()
            label.revise(description=description, author=Label.Author.STAFF)
    return retrain(label=label)


def rewrite_description(*, label: Label) -> TrainedLabels:
    """Keep staff's own sentences, and let the rest follow the examples again."""
    label.revise(author=Label.Author.EXAMPLES)
    return retrain(label=label)


def set_written(*, label: Label, written: str, author: str) -> bool:
    """Replace the sentences that are not staff's, unless staff have taken the description over."""
    with transaction.atomic():
        label.refresh_from_db(from_queryset=Label.objects.select_for_update())
        description = f"{without_written(label.description, label.written)} {written}".strip()
        is_same = (description, written, author) == (label.description, label.written, label.author)
        if is_same or label.author == Label.Author.STAFF:
            return False
        label.revise(description=description, written=written, author=author)
    return True


def change_label(*, label: Label, **changes: Any) -> None:
    """Publish, withdraw, rename or regroup a label. Its old and new groups are decided afresh."""
    label.revise(**changes)
    apply_labels()


def delete_label(*, label: Label) -> None:
    label.delete()
    bump(LABELS)
    apply_labels()


def retrain(*, label: Label) -> TrainedLabels:
    trained = TrainedLabels.of(label)
    if label.author == Label.Author.EXAMPLES:
        fitting, unfitting = trained.examples(label)
        written = describe_examples(
            trained.catalogue.features, fitting=fitting, unfitting=unfitting
        )
        set_written(label=label, written=written, author=Label.Author.EXAMPLES)
        trained = TrainedLabels.of(label)
    apply_trained(trained)
    return trained


def _save_verdicts(label: Label, verdicts: Mapping[int, bool]) -> None:
    now = timezone.now()
    rows = ((label.pk, garment_id, applies, now) for garment_id, applies in verdicts.items())
    fields = ["label", "garment", "applies", "at"]
    insert_rows(LabelExample, fields, rows, unique=fields[:2], update=fields[2:])
