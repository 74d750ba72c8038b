"""Fills blank attributes from photos, and queues for staff those that it is unsure of."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db import transaction

from catalog.attributes import ITEMS, split_values
from catalog.models import Garment
from catalog.sources import PHOTO, may_replace
from catalog.stock import lock_catalogue
from catalog.vision.models import Guess
from catalog.vision.tagging.tagged_garments import FINGERPRINT, mark_tagged, untagged_garments
from catalog.vision.tagging.tagger import TAGGED, Tag, Tagger
from catalog.vision.vectors import COVER, vectors_of
from core.arrays import Mask
from core.bulk import in_chunks, insert_rows, update_rows
from core.progress import Listener

CHUNK_SIZE = 1000
# Each refit moves every confidence a little. Within this, a waiting guess stands.
WOBBLE = 0.05

Row = dict[str, Any]
Tags = dict[str, Tag]


def fill_attributes(*, tagger: Tagger, progress: Listener) -> None:
    """Tag the garments that have changed, or all of them if the tagger has."""
    ids = sorted(untagged_garments().values_list("pk", flat=True))
    for number, chunk in enumerate(in_chunks(ids, CHUNK_SIZE)):
        progress("Filling blank attributes", number * CHUNK_SIZE, len(ids))
        garments = _rows(chunk)
        _save(garments, _tag(garments, tagger))


def _rows(ids: Sequence[int]) -> list[Row]:
    garments = Garment.objects.filter(pk__in=ids).annotate(photo=COVER, fingerprint=FINGERPRINT)
    fields = ("pk", "fingerprint", "photo", "status", "audience", "sources", *TAGGED)
    return list(garments.values(*fields))


def _tag(garments: list[Row], tagger: Tagger) -> dict[int, Tags]:
    """The tags by garment. One whose cover has yet to be encoded is left for a later run."""
    pictured = [g for g in garments if g["photo"] and g["audience"] == Garment.Audience.ADULT]
    vectors = vectors_of([garment["photo"] for garment in pictured])
    ready = [garment for garment in pictured if garment["photo"] in vectors]
    tags: dict[int, Tags] = {
        pk: {} for pk in {g["pk"] for g in garments} - {g["pk"] for g in pictured}
    }
    if ready:
        photos = np.array([vectors[garment["photo"]] for garment in ready])
        items = np.array([_possible_items(garment, tagger) for garment in ready])
        tags.update(zip((g["pk"] for g in ready), tagger.tag(photos, items=items), strict=True))
    return tags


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
def _save(garments: list[Row], tags: dict[int, Tags]) -> None:
    """A garment that was edited meanwhile waits for the next run."""
    lock_catalogue()
    locked = Garment.objects.filter(pk__in=tags).order_by("pk").select_for_update()
    latest = dict(locked.values_list("pk", FINGERPRINT))
    unedited = {g["pk"]: g for g in garments if latest.get(g["pk"]) == g["fingerprint"]}
    updates = []
    guesses: dict[tuple[int, str], Tag] = {}
    for pk, garment in unedited.items():
        filled, unsure = _fill(garment, tags[pk])
        if filled != garment:
            updates.append([*(filled[name] for name in TAGGED), filled["sources"], pk])
        if garment["status"] != Garment.Status.RETIRED:
            guesses |= {(pk, name): tag for name, tag in unsure.items()}
    update_rows(Garment, [*TAGGED, "sources"], updates)
    _replace_guesses(list(unedited), guesses)
    mark_tagged(unedited)


def _fill(garment: Row, found: Tags) -> tuple[Row, Tags]:
    """The garment with its open attributes set from the photo, and the tags too unsure for that."""
    filled, unsure = garment | {"sources": dict(garment["sources"])}, {}
    for name in (name for name in TAGGED if _is_open(garment, name)):
        tag = found.get(name)
        if tag and tag.is_sure:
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
