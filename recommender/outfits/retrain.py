"""Train the outfit model on this shop's looks."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from django.db import transaction
from django.db.models import Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from catalog.vision.models import VECTORS
from core.arrays import Indices, positions_in
from core.versions import bump, stamps
from recommender.models import Verdict
from recommender.outfits.described_garments import DescribedGarments, current_described_garments
from recommender.outfits.matching.compatibility import Model
from recommender.outfits.matching.pairing import TrainingLook
from recommender.outfits.matching.trained_model import Trained
from recommender.outfits.models import OUTFIT_MODEL, Look, Outfit, OutfitFit, Piece

# The newest are used, which bounds the time and memory that training takes.
MOST_LOOKS = 6000
MOST_SAVED = 2000
MOST_SAVED_A_SHOPPER = 10
# We composed these ourselves, so they would mostly teach the model its own opinions.
SAVED_WEIGHT = 0.25


def retrain_outfits() -> None:
    """Does nothing unless a look, or how some garment is described, has changed."""
    catalogue = current_described_garments()
    training_looks = _training_looks(catalogue.ids)
    fingerprint = _fingerprint(catalogue, training_looks)
    if OutfitFit.objects.filter(fingerprint=fingerprint).exists():
        return
    fit = OutfitFit(
        pk=1,
        arrays=train(catalogue, training_looks).pack(),
        fingerprint=fingerprint,
        look_count=len(training_looks),
        fitted_at=timezone.now(),
    )
    fields = ["arrays", "fingerprint", "look_count", "fitted_at"]
    with transaction.atomic():
        OutfitFit.objects.bulk_create(
            [fit], update_conflicts=True, unique_fields=["pk"], update_fields=fields
        )
        bump(OUTFIT_MODEL)


def train(catalogue: DescribedGarments, training_looks: list[TrainingLook]) -> Trained:
    garments, ids = catalogue.garments, catalogue.ids
    model = Model.fit(garments, ids, training_looks)
    return Trained(model, ids, garments.traits.slots, model.place(garments, ids))


def _training_looks(ids: Indices) -> list[TrainingLook]:
    looks = Look.objects.order_by("-pk").values("pk")[:MOST_LOOKS]
    in_looks = Look.garments.through.objects.filter(look__in=looks).values_list("look", "garment")
    saved = (
        Outfit.objects.filter(is_saved=True)
        .exclude(verdict=Verdict.DISLIKED)
        .annotate(age=Window(RowNumber(), partition_by="shopper", order_by="-pk"))
        .filter(age__lte=MOST_SAVED_A_SHOPPER)
        .order_by("-pk")
    )
    newest = list(saved.values_list("pk", flat=True)[:MOST_SAVED])
    in_saved = Piece.objects.filter(outfit__in=newest).values_list("outfit", "garment")
    return [
        *(TrainingLook(rows, 1.0) for rows in group_rows(ids, in_looks).values()),
        *(TrainingLook(rows, SAVED_WEIGHT) for rows in group_rows(ids, in_saved).values()),
    ]


def group_rows(ids: Indices, pairs: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    """Each group's positions among these sorted ids, from (group, garment id) pairs."""
    table = np.array(sorted(pairs), np.int64).reshape(-1, 2)
    groups = defaultdict(list)
    for group, row in zip(
        table[:, 0].tolist(), positions_in(ids, table[:, 1]).tolist(), strict=True
    ):
        if row >= 0:
            groups[group].append(row)
    return groups


def _fingerprint(catalogue: DescribedGarments, training_looks: list[TrainingLook]) -> str:
    garments = catalogue.garments
    described = (training_looks, garments.values, garments.photos.shape, stamps(VECTORS))
    digest = hashlib.sha256(repr(described).encode())
    matrix = garments.attributes
    for array in (catalogue.ids, matrix.indices, matrix.indptr):
        digest.update(array.tobytes())
    for trait in vars(garments.traits).values():
        digest.update(trait.round(2).tobytes())
    return digest.hexdigest()
