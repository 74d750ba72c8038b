"""What one garment's own words say about it: its name, its description and its attributes."""

import operator
import re
from functools import lru_cache, reduce
from typing import NamedTuple

from catalog.attributes import split_values
from catalog.language.own_words import without_advice
from catalog.sources import STAFF
from recommender.outfits.dressing.aspects import Aspect, aspects_in
from recommender.outfits.dressing.kinds import BROAD, KIND_WORDS, UNKNOWN, Kind, Slot
from recommender.outfits.dressing.shades import SHADE_WORDS

OPENING_LENGTH = 200

_SENTENCE_END = re.compile(r"[.;!?\n](?:\s|$)")
_AFTER_SUBJECT = re.compile(
    r"[:(|]|\s[-–]\s"
    r"|\b(?:in(?! one)|with|for|to|that|from|under|over|on|at|or|your|when|made|is)\b",
    re.I,
)
_LENGTH = re.compile(r"^(?:(short)|long)\b(?![ -]sleeve)", re.I)
_PACK = re.compile(
    r"\b(?:\d\d?[ -]?(?:pack|pk)|\dp|(?:two|three|five|twin|multi)[ -]?pack|pack of \d\d?)\b", re.I
)


class GarmentText(NamedTuple):
    name: str = ""
    opening: str = ""  # the start of its description
    item: str = ""
    item_source: str = ""
    gender: str = ""
    style: str = ""
    keyword: str = ""
    material: str = ""
    occasion: str = ""
    sleeve: str = ""
    length: str = ""
    fit: str = ""
    colour: str = ""


class Wording(NamedTuple):
    """The kinds that three witnesses give, each UNKNOWN if it is silent, and what else is said."""

    described: Kind
    named: Kind
    filed: Kind
    is_filed_by_staff: bool
    aspects: int
    shades: tuple[int, ...]  # those that its colour could be


def read_wording(text: GarmentText) -> Wording:
    sentence = without_advice(_SENTENCE_END.split(text.opening, maxsplit=1)[0]).strip()
    measured = _LENGTH.sub(lambda found: "mini" if found[1] else "maxi", sentence)
    aspects = aspects_in(f"{text.name}. {measured}") | _aspects_of_attributes(*text[5:-1])
    if _PACK.search(f"{text.name}. {sentence}"):
        aspects |= int(Aspect.MULTIPACK)
    is_staffs = text.item_source == STAFF and bool(text.item)
    filed = _filed(text.item, "" if is_staffs and _is_outdated(text) else text.style)
    said = (_subject(sentence), _subject(text.name))
    # A tunic is a top or a dress according to its length, which only the shop knows.
    described, named = (filed if (k.name, filed.slot) == ("tunic", Slot.DRESS) else k for k in said)
    return Wording(
        described,
        named,
        filed,
        is_staffs,
        aspects,
        _shades(text.colour, text.name),
    )


def _subject(phrase: str) -> Kind:
    """English puts the thing itself last, before any "in" or "with": a shirt dress is a dress."""
    kinds = KIND_WORDS.find(_AFTER_SUBJECT.split(phrase, maxsplit=1)[0])
    # "Polo shirt" is one phrase, and "tank top" too, but "T-shirt top" is still a T-shirt.
    alike = [kind for kind in kinds if kind.slot == kinds[-1].slot]
    return next(
        (kind for kind in reversed(alike) if kind is not BROAD["Top"]), (UNKNOWN, *kinds)[-1]
    )


def _is_outdated(text: GarmentText) -> bool:
    """Whether its style belongs to another item than the one that it has."""
    return _filed(text.item, text.style).item not in split_values(text.item)


@lru_cache(maxsize=4096)
def _filed(item: str, style: str) -> Kind:
    if (kind := _subject(re.split("[/|]", style)[0])) is not UNKNOWN:
        return kind
    return next((BROAD[name] for name in split_values(item) if name in BROAD), UNKNOWN)


@lru_cache(maxsize=4096)
def _aspects_of_attributes(
    style: str, keyword: str, material: str, occasion: str, sleeve: str, length: str, fit: str
) -> int:
    length = {"Short": "mini", "Long": "maxi"}.get(length, length)
    aspects = aspects_in(". ".join((style, keyword, material, f"{sleeve} sleeve", length, fit)))
    # Trainers for sport and for every day are not kept for the gym.
    return aspects | reduce(operator.and_, map(aspects_in, split_values(occasion) or [""]))


def _shades(colour: str, name: str) -> tuple[int, ...]:
    """A name can narrow a colour down, as in "Navy chinos" filed under Blue."""
    possible = set(SHADE_WORDS.find(next(iter(split_values(colour)), "")))
    return tuple(sorted(possible.intersection(SHADE_WORDS.find(name)) or possible))
