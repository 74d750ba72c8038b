"""What the encoder saw in each photo, and what the tagger made of it."""

from django.db import models
from django.db.models import Q

from catalog.models import ATTRIBUTE_CHOICES, Garment
from core.jobs import ReportingJob

VECTORS = "vectors"  # the names of version stamps
TAGGER = "tagger"


class PhotoVector(models.Model):
    """One catalogue photo as one model sees it."""

    model = models.CharField(max_length=200)
    digest = models.CharField(max_length=64)
    vector = models.BinaryField()  # float16
    colours = models.BinaryField()  # float16

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["model", "digest"], name="one_vector_a_photo")
        ]

    def __str__(self) -> str:
        return self.digest


class TaggerFit(models.Model):
    """The shop's tagger. There is at most one row."""

    model = models.CharField(max_length=200)
    method = models.PositiveSmallIntegerField(default=0)  # see `tagging.current.METHOD`
    lessons = models.JSONField(default=dict)  # what it was fitted to; see `tagging.lessons`
    changes = models.PositiveIntegerField(default=0)  # to garments, since those were last checked
    arrays = models.BinaryField()
    report = models.JSONField()  # for each attribute, how it did on labels hidden from it

    def __str__(self) -> str:
        return f"Tagger for {self.model}"


class TaggedGarment(models.Model):
    """How a garment stood when it was last tagged."""

    garment = models.OneToOneField(
        Garment, models.CASCADE, primary_key=True, related_name="tagging"
    )
    fingerprint = models.CharField(max_length=32)

    def __str__(self) -> str:
        return self.fingerprint


class Guess(models.Model):
    """A value that the tagger was too unsure of to fill in, waiting for staff."""

    garment = models.ForeignKey(Garment, models.CASCADE, related_name="guesses", db_index=False)
    attribute = models.CharField(max_length=12, choices=ATTRIBUTE_CHOICES)
    value = models.TextField()
    confidence = models.FloatField(db_index=True)

    class Meta:
        verbose_name_plural = "guesses"
        constraints = [
            models.UniqueConstraint(fields=["garment", "attribute"], name="one_guess_an_attribute")
        ]

    def __str__(self) -> str:
        return f"{self.attribute} {self.value}?"


class Indexing(ReportingJob):
    """The shop's one job of fetching the model, encoding photos and filling attributes."""

    error = models.TextField(blank=True)
    failures = models.PositiveIntegerField(default=0)
    retry_at = models.DateTimeField(null=True, blank=True)
    # The state of the catalogue when its attributes were last filled.
    tagged_state = models.TextField(blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_indexing")]

    def __str__(self) -> str:
        return self.step or "Idle"
