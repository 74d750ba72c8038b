"""What a stylist notices about each garment: its slot, season, dressiness and loudness."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, reduce
from statistics import fmean
from typing import Self

import numpy as np

from catalog.attributes import split_values
from core.arrays import Floats, Indices, Mask
from recommender.outfits.dressing import cues
from recommender.outfits.dressing.cues import Mark


class Slot(IntEnum):
    """A place in an outfit. The names are the values of the `item` attribute."""

    TOP = 0
    BOTTOM = 1
    DRESS = 2
    OUTERWEAR = 3
    SHOES = 4
    BAG = 5
    ACCESSORY = 6

    @property
    def label(self) -> str:
        return self.name.title()


NO_SLOT = -1
EITHER, WOMEN, MEN = 0, 1, -1
LIMIT = 2.0  # Warmth and polish run from minus this to plus this.

WORDED = ("name", "style", "keyword", "material", "occasion", "sleeve", "colour")
NEEDED = ("item", "gender", *WORDED)

# A photo leans towards the first of a pair or the second: warmth, then polish.
PHOTO_CONTRASTS = (
    ("warm clothing for winter", "light clothing for summer"),
    ("formal, elegant clothing", "casual, sporty clothing"),
)
_PHOTO_SWAY = 0.5  # points for each standard deviation

_SLOTS = {slot.label: slot for slot in Slot}
_DEPARTMENTS: dict[tuple[str, ...], int] = {("Female",): WOMEN, ("Male",): MEN}


@dataclass(frozen=True, eq=False)
class Traits:
    """One entry for each garment. Index it like an array to pick or pair garments."""

    slots: Indices
    departments: Indices
    warmth: Floats
    polish: Floats
    marks: Indices
    hues: Floats  # degrees, or NaN for a neutral

    def __getitem__(self, index: object) -> Self:
        return type(self)(*[array[index] for array in vars(self).values()])

    def marked(self, mark: Mark) -> Mask:
        return self.marks & int(mark) != 0


def read_traits(cells: Mapping[str, Sequence[str]], leanings: Floats) -> Traits:
    """`cells` has a column for each of NEEDED, `leanings` one for each of PHOTO_CONTRASTS."""
    words = {**cells, "sleeve": [sleeve and f"{sleeve} sleeve" for sleeve in cells["sleeve"]]}
    read = cache(_read_words)
    readers = dict.fromkeys(WORDED, read) | {"occasion": cache(_read_occasions)}
    readings = np.array([list(map(readers[field], words[field])) for field in WORDED], np.float32)
    readings = readings.reshape(len(WORDED), -1, 5)
    # The strongest cue each way counts, so that synonyms do not add up.
    warmth, polish = (readings[..., :2].max(axis=0) + readings[..., 2:4].min(axis=0)).T
    marks = np.bitwise_or.reduce(readings[..., 4].astype(np.intp))
    slots = slots_of(cells["item"])
    departments = np.array(list(map(cache(_department), cells["gender"])), np.intp)
    unstated = np.array([not gender for gender in cells["gender"]], bool)
    departments[unstated & ((slots == Slot.DRESS) | (marks & Mark.WOMENSWEAR != 0))] = WOMEN
    return Traits(
        slots=slots,
        departments=departments,
        warmth=_sway(warmth, leanings[:, 0]),
        polish=_sway(polish, leanings[:, 1]),
        marks=marks,
        hues=np.array(list(map(cache(_hue), cells["colour"])), np.float32),
    )


def slots_of(items: Sequence[str]) -> Indices:
    return np.array(list(map(cache(slot_of), items)), np.intp)


def slot_of(item: str) -> int:
    return next((_SLOTS[name] for name in split_values(item) if name in _SLOTS), NO_SLOT)


def _read_words(text: str) -> tuple[float, ...]:
    warmth, polish = [0, *cues.WARMTH.find(text)], [0, *cues.POLISH.find(text)]
    marks = reduce(operator.or_, map(int, cues.MARKS.find(text)), 0)
    return max(warmth), max(polish), min(warmth), min(polish), marks


def _read_occasions(cell: str) -> tuple[float, ...]:
    """What is worn both for sport and for every day is half way to the gym, and not marked."""
    *cues_by_kind, marks = zip(*map(_read_words, split_values(cell) or [""]), strict=True)
    return *map(fmean, cues_by_kind), reduce(operator.and_, marks)


def _sway(from_words: Floats, leaning: Floats) -> Floats:
    """A photo decides where the words are silent, and cannot move what they are sure of."""
    doubt = 1 - np.abs(from_words) / LIMIT
    return (from_words + doubt * _PHOTO_SWAY * np.clip(leaning, -2.5, 2.5)).astype(np.float32)


def _department(gender: str) -> int:
    return _DEPARTMENTS.get(tuple(split_values(gender)), EITHER)


def _hue(colour: str) -> float:
    return next(iter(cues.HUES.find(colour)), np.nan)
