"""Looks that people put together, outfits that shoppers kept, and the model trained on them."""

import hashlib
from collections.abc import Iterable

from django.db import models
from django.utils import timezone

from catalog.models import Garment
from core.versions import Versioned, VersionedQuerySet
from recommender.models import PhotoLike, Shopper, Verdict

LOOKS = "looks"
OUTFIT_MODEL = "outfit-model"  # the version that changes with each training

FEWEST_PIECES, MOST_PIECES = 2, 12
PROMPT_LENGTH = 200


def signature_of(garment_ids: Iterable[int]) -> str:
    """The same for the same garments in any order."""
    return hashlib.sha256(repr(sorted(set(garment_ids))).encode()).hexdigest()[:32]


class Look(Versioned):
    """Garments that a person at the shop put together."""

    VERSION = LOOKS

    class Origin(models.TextChoices):
        STAFF = "staff", "Built here"
        IMPORT = "import", "Imported"

    name = models.CharField(max_length=100, blank=True)
    origin = models.CharField(max_length=6, choices=Origin)
    garments = models.ManyToManyField(Garment, related_name="looks")
    signature = models.CharField(max_length=32, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = VersionedQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name or f"Look {self.pk}"


class Outfit(models.Model):
    """An outfit that we composed and a shopper saved, liked or disliked."""

    shopper = models.ForeignKey(Shopper, models.CASCADE, related_name="outfits")
    garments = models.ManyToManyField(Garment, through="Piece", related_name="+")
    own_garment = models.ForeignKey(PhotoLike, models.SET_NULL, null=True, blank=True)
    # Such as "green skirt". It still says what the outfit was built on once the photo is deleted.
    own_noun = models.TextField(blank=True)
    signature = models.CharField(max_length=32, editable=False)
    prompt = models.CharField(max_length=PROMPT_LENGTH, blank=True)
    is_saved = models.BooleanField(default=False)
    verdict = models.SmallIntegerField(choices=Verdict, null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["shopper", "signature"], name="one_row_an_outfit")
        ]

    def __str__(self) -> str:
        return f"An outfit for {self.shopper}"


class Piece(models.Model):
    outfit = models.ForeignKey(Outfit, models.CASCADE, related_name="pieces")
    garment = models.ForeignKey(Garment, models.CASCADE, related_name="+")

    class Meta:
        verbose_name = "outfit piece"

    def __str__(self) -> str:
        return str(self.garment)


class OutfitFit(models.Model):
    """The latest training. There is at most one row."""

    fitted_at = models.DateTimeField(default=timezone.now)
    look_count = models.PositiveIntegerField()
    # A hash of all the training data, so that a change of price does not retrain it.
    fingerprint = models.CharField(max_length=64)
    arrays = models.BinaryField()

    def __str__(self) -> str:
        return f"Fitted at {self.fitted_at:%Y-%m-%d %H:%M}"
