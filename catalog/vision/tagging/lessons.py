"""What a tagger was fitted to, and whether that has changed enough to fit it again.

A refit has every garment tagged again, and a few more labels among thousands change nothing.
"""

import zlib
from typing import TypedDict

from catalog.vision.tagging.examples import Examples
from catalog.vision.tagging.heads import UNLABELLED

ENOUGH_CHANGE = 0.1  # of an attribute's labels
ENOUGH_CHANGE_OF_BLANKS = 0.25  # of the unlabelled garments that show where its labels do not reach
# An answer from staff or a new value tells the tagger as much as this many labels from a file.
NEWS = 40


class Lessons(TypedDict):
    """One attribute's, as checksums."""

    labels: dict[str, int]  # each value and each photo's label, with its weight
    blanks: list[str]


def list_lessons(attribute: str, values: list[str], examples: Examples) -> Lessons:
    labels, blanks = {_checksum(value): NEWS for value in values}, []
    for garment in examples.garments:
        if held := garment.labels.get(attribute):
            labels[_checksum(garment.cover, held)] = NEWS if attribute in garment.by_staff else 1
        else:
            blanks.append(garment.cover)
    return Lessons(labels=labels, blanks=list(map(_checksum, blanks[:UNLABELLED])))


def has_enough_changed(old: Lessons, new: Lessons, *, labelled: int) -> bool:
    change = sum(weight for _, weight in old["labels"].items() ^ new["labels"].items())
    if change > ENOUGH_CHANGE * labelled:
        return True
    new_blanks = set(new["blanks"]) - set(old["blanks"])
    return labelled > 0 and len(new_blanks) > ENOUGH_CHANGE_OF_BLANKS * len(new["blanks"])


def _checksum(*parts: object) -> str:
    return f"{zlib.crc32(repr(parts).encode()):x}"
