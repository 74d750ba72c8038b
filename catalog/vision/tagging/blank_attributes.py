"""Fills blank attributes from photos, and queues for staff those that it is unsure of."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from catalog.attributes import ITEMS, split_values
from catalog.models import Garment
from catalog.sources import PHOTO, may_replace
from catalog.vision.models import Guess
from catalog.vision.tagging.tagger import SURE, TAGGED, Tag, Tagger
from catalog.vision.vectors import current_vectors
from core.arrays import Mask
from core.bulk import in_chunks, insert_rows, update_rows
from core.progress import Listener
from core.versions import bumping_at_the_end

CHUNK_SIZE = 1000
# Each refit moves every confidence a little. Within this, a filled value or a guess stands.
WOBBLE = 0.05

Row = dict[str, Any]
Tags = dict[str, Tag]


@bumping_at_the_end()
def fill_attributes(*, tagger: Tagger, progress: Listener) -> None:
    vectors = current_vectors()
    wanted = Garment.objects.filter(audience=Garment.Audience.ADULT).exclude(
        status=Garment.Status.RETIRED
    )
    Guess.objects.exclude(garment__in=wanted).delete()
    wanted_ids = list(wanted.values_list("pk", flat=True))
    ids = np.intersect1d(vectors.snapshot.ids[vectors.known], wanted_ids)
    for number, chunk in enumerate(in_chunks(ids.tolist(), CHUNK_SIZE)):
        progress("Filling blank attributes", number * CHUNK_SIZE, len(ids))
        garments = list(_rows(chunk))
        photos = vectors.matrix[vectors.snapshot.rows_of([row["pk"] for row in garments])]
        items = np.array([_possible_items(garment, tagger) for garment in garments])
        _save(garments, tagger.tag(photos, items=items))


def _rows(ids: Sequence[int]) -> QuerySet[Garment, Row]:
    return Garment.objects.filter(pk__in=ids).order_by("pk").values("pk", "sources", *TAGGED)


def _is_open(garment: Row, attribute: str) -> bool:
    source = garment["sources"].get(attribute)
    return source == PHOTO or (not garment[attribute] and may_replace(source, PHOTO))


def _possible_items(garment: Row, tagger: Tagger) -> Mask:
    """What the garment can be, going by everything but its photo."""
    if not _is_open(garment, "item") and garment["item"]:
        possible = np.array([item in garment["item"] for item in ITEMS])
    elif not _is_open(garment, "style"):
        styles = np.isin(tagger.heads["style"].values, split_values(garment["style"]))
        possible = styles @ tagger.style_items
    else:
        possible = np.ones(len(ITEMS), bool)
    return possible if possible.any() else ~possible


@transaction.atomic
def _save(garments: list[Row], tags: list[Tags]) -> None:
    """A garment that was edited meanwhile waits for the next run."""
    latest = {row["pk"]: row for row in _rows([row["pk"] for row in garments]).select_for_update()}
    updates = []
    guesses: dict[tuple[int, str], Tag] = {}
    for garment, found in zip(garments, tags, strict=True):
        if latest.get(garment["pk"]) != garment:
            continue
        filled, unsure = _fill(garment, found)
        if filled != garment:
            updates.append([*(filled[name] for name in TAGGED), filled["sources"], garment["pk"]])
        guesses |= {(garment["pk"], name): tag for name, tag in unsure.items()}
    update_rows(Garment, [*TAGGED, "sources"], updates)
    _replace_guesses(list(latest), guesses)


def _fill(garment: Row, found: Tags) -> tuple[Row, Tags]:
    """The garment with its open attributes set from the photo, and the tags too unsure for that."""
    filled, unsure = garment | {"sources": dict(garment["sources"])}, {}
    for name in (name for name in TAGGED if _is_open(garment, name)):
        tag = found.get(name)
        if tag and tag.confidence >= SURE - WOBBLE * (tag.value == garment[name]):
            filled[name], filled["sources"][name] = tag.value, PHOTO
            continue
        filled[name] = ""
        filled["sources"].pop(name, None)
        if tag:
            unsure[name] = tag
    return filled, unsure


def _replace_guesses(garment_ids: list[int], guesses: dict[tuple[int, str], Tag]) -> None:
    """A guess that has changed gets a new row, by which the review queue knows to show it."""
    fields = ["garment", "attribute", "value", "confidence"]
    stored = Guess.objects.filter(garment__in=garment_ids).values_list("pk", *fields)
    gone = []
    for pk, garment, attribute, value, confidence in stored:
        tag = guesses.get((garment, attribute))
        if tag and tag.value == value and abs(tag.confidence - confidence) < WOBBLE:
            del guesses[garment, attribute]
        else:
            gone.append(pk)
    Guess.objects.filter(pk__in=gone).delete()
    insert_rows(Guess, fields, ((*key, tag.value, tag.confidence) for key, tag in guesses.items()))
