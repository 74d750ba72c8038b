"""Train the outfit model on this shop's looks."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

import numpy as np
from django.db.models import Window
from django.db.models.functions import RowNumber

from catalog.vision import encoder
from catalog.vision.models import VECTORS
from core.versions import cached_on, stamps
from recommender.models import Verdict
from recommender.outfits.described_garments import (
    DESCRIPTIONS,
    EDITS,
    describe_garments,
    descriptions,
    unretired,
)
from recommender.outfits.matching.compatibility import Model
from recommender.outfits.matching.pairing import TrainingLook
from recommender.outfits.models import Look, Outfit, Piece
from recommender.outfits.stored_wardrobe import is_stored, store_wardrobe
from recommender.outfits.wardrobe import Wardrobe

# The newest are used, which bounds the time and memory that training takes.
MOST_LOOKS = 6000
MOST_SAVED = 2000
MOST_SAVED_A_SHOPPER = 10
# We composed these ourselves, so they would mostly teach the model its own opinions.
SAVED_WEIGHT = 0.25


def retrain_outfits() -> None:
    """Does nothing unless a look, or how some garment is described, has changed."""
    looks = _training_looks()
    inputs = (looks, _digest_of_descriptions(), stamps(VECTORS), encoder.why_unavailable())
    fingerprint = hashlib.sha256(repr(inputs).encode()).hexdigest()[:48]
    if not is_stored(fingerprint):
        read_at = stamps(*EDITS)
        store_wardrobe(
            wardrobe=_train(looks), read_at=read_at, fingerprint=fingerprint, look_count=len(looks)
        )


def group_pieces(pairs: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    """Each group's garment ids, from (group, garment id) pairs."""
    groups = defaultdict(list)
    for group, garment_id in sorted(pairs):
        groups[group].append(garment_id)
    return groups


def _train(looks: list[tuple[list[int], float]]) -> Wardrobe:
    """Retired garments in looks still teach, but are not kept."""
    current = list(unretired().values_list("pk", flat=True))
    described = describe_garments(chain(current, *(pieces for pieces, _ in looks)))
    row_of = {pk: row for row, pk in enumerate(described.ids.tolist())}
    lessons = [
        TrainingLook([row_of[pk] for pk in pieces if pk in row_of], weight)
        for pieces, weight in looks
    ]
    model = Model.fit(described.garments, described.ids, lessons)
    return Wardrobe.of(model, described.at(np.flatnonzero(np.isin(described.ids, current))))


def _training_looks() -> list[tuple[list[int], float]]:
    """The garment ids of each, and its weight."""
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
        *((pieces, 1.0) for pieces in group_pieces(in_looks).values()),
        *((pieces, SAVED_WEIGHT) for pieces in group_pieces(in_saved).values()),
    ]


@cached_on(*DESCRIPTIONS)
def _digest_of_descriptions() -> str:
    """An import that writes the same words again changes their versions, but not this."""
    digest = hashlib.sha256()
    for description in descriptions(unretired()):
        digest.update(repr(description).encode())
    return digest.hexdigest()
