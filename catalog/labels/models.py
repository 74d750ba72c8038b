"""Labels, staff's verdicts on them, and what a language model added."""

import uuid
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils import timezone

from catalog.attributes import SEPARATOR
from catalog.models import Garment
from core.jobs import Job
from core.versions import bump

LABELS = "labels"  # the version stamp of what shoppers see
LONGEST_DESCRIPTION = 2000


def key_of(name: str) -> str:
    return " ".join(name.casefold().split())


def validate_name(name: str) -> None:
    if SEPARATOR in name:
        raise ValidationError(f"A name cannot contain “{SEPARATOR}”, which parts labels in files.")
    if not name.isprintable() or not any(map(str.isalnum, name)):
        raise ValidationError("A name is one line, with at least one letter or digit.")


class Label(models.Model):
    """A name such as Boho, which a classifier gives to garments."""

    class Author(models.TextChoices):
        EXAMPLES = "examples", "Follows the examples"
        MODEL = "model", "Written by the language model"
        STAFF = "staff", "Edited by staff"

    name = models.CharField(max_length=40, validators=[validate_name])
    key = models.TextField(unique=True, editable=False)
    family = models.CharField(max_length=12, blank=True, editable=False)  # of a ready label
    group = models.CharField(max_length=40, blank=True, validators=[validate_name])
    is_published = models.BooleanField("published", default=False)
    only_where_confident = models.BooleanField(default=False)

    description = models.TextField(blank=True, max_length=LONGEST_DESCRIPTION)
    written = models.TextField(blank=True, editable=False)  # the sentences that are not staff's
    author = models.CharField(max_length=12, choices=Author, default=Author.EXAMPLES)
    revision = models.UUIDField(default=uuid.uuid4, editable=False)

    # The outcome, as one array of int64, so that labelling a whole catalogue writes one row.
    garment_ids = models.BinaryField(default=b"")
    applied_to = models.CharField(max_length=64, blank=True, editable=False)

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.name, self.key = " ".join(self.name.split()), key_of(self.name)
        others = Label.objects.exclude(pk=self.pk)
        if twin := others.filter(key=self.key).first():
            raise ValidationError({"name": f"There is already a label called {twin}."})
        groups = {key_of(group): group for group in others.values_list("group", flat=True)}
        self.group = groups.get(key_of(self.group), " ".join(self.group.split()))

    def with_its_group(self) -> list["Label"]:
        """This label and the published labels of its group, of which a garment has only one."""
        rivals = Label.objects.filter(group=self.group, is_published=True).exclude(group="")
        labels = [self, *rivals.exclude(pk=self.pk).defer("garment_ids")]
        return sorted(labels, key=lambda label: label.pk)

    def revise(self, **changes: Any) -> None:
        """Save changes under a new revision, so that work on the old one is not stored."""
        group = Q(group=self.group) & ~Q(group="")
        changes["revision"] = uuid.uuid4()
        Label.objects.filter(group).update(revision=changes["revision"])
        Label.objects.filter(pk=self.pk).update(**changes)
        for field, value in changes.items():
            setattr(self, field, value)
        if self.is_published or "is_published" in changes:
            bump(LABELS)


class Judgement(models.Model):
    garment = models.ForeignKey(Garment, models.CASCADE, related_name="+")
    applies = models.BooleanField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class LabelExample(Judgement):
    """Staff's word on one garment. It is an example to learn from, and it always stands."""

    label = models.ForeignKey(Label, models.CASCADE, related_name="examples", db_index=False)

    class Meta:
        db_table = "labels_verdict"
        constraints = [
            models.UniqueConstraint(fields=["label", "garment"], name="one_verdict_a_label")
        ]

    def __str__(self) -> str:
        return f"{self.garment} is {'' if self.applies else 'not '}{self.label}"


class Opinion(Judgement):
    """The language model's word on a garment that the classifier was unsure of."""

    label = models.ForeignKey(Label, models.CASCADE, related_name="opinions", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["label", "garment"], name="one_opinion_a_label")
        ]

    def __str__(self) -> str:
        return f"{self.garment} is {'' if self.applies else 'not '}{self.label}"


class Consultation(Job):
    """A label's latest turn with the language model."""

    LEASE = timedelta(minutes=10)

    label = models.OneToOneField(Label, models.CASCADE, primary_key=True)
    requested_at = models.DateTimeField(default=timezone.now)
    # Set when the turn is only for garments that went on sale after this time.
    arrivals_since = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    calls = models.PositiveIntegerField(default=0)
    answered = models.PositiveIntegerField(default=0)
    problems = models.JSONField(default=list, blank=True)

    def __str__(self) -> str:
        return f"Consultation on {self.label}"


class Answer(models.Model):
    """A valid reply of the language model, kept so that no question is paid for twice."""

    question_digest = models.CharField(max_length=64, primary_key=True)
    text = models.TextField()

    def __str__(self) -> str:
        return self.text
