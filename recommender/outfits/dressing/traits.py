"""What a stylist notices about each garment: what it covers, its season, dressiness and colour."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from catalog.attributes import split_values
from core.arrays import Floats, Indices, Mask
from recommender.outfits.dressing.aspects import EFFECTS, Aspect, aspects_in
from recommender.outfits.dressing.kind_vote import decide_kinds
from recommender.outfits.dressing.kinds import CLOTHES, KIND_NUMBERS, KINDS, NO_SLOT, SLOTS_OF, Slot
from recommender.outfits.dressing.photo_cues import PhotoCues
from recommender.outfits.dressing.shades import SHADES
from recommender.outfits.dressing.wording import GarmentText, Wording, read_wording

EITHER, WOMEN, MEN = 0, 1, -1
NO_SHADE = -1
LIMIT = 2.0  # Warmth and polish run from minus this to plus this.

_DEPARTMENTS: dict[tuple[str, ...], int] = {("Female",): WOMEN, ("Male",): MEN}
_SLEEVES = Aspect.SLEEVELESS | Aspect.SHORT_SLEEVED | Aspect.LONG_SLEEVED
_LENGTHS = Aspect.MINI | Aspect.LONG
_SOFT = Aspect.JERSEY | Aspect.FLEECY | Aspect.KNITTED | Aspect.AIRY | Aspect.GRAPHIC
# Aspects that only some garments can have. A bag's shoulder straps do not make it sleeveless.
_ONLY_FOR = {
    _SLEEVES: ("top", "dress"),
    _LENGTHS: ("dress", "skirt", "pinafore"),
    Aspect.HEELED | Aspect.OPEN: ("shoes",),
    Aspect.REVEALING: ("top", "dress", "shorts"),
    Aspect.BULKY | Aspect.DENIM | _SOFT: ("clothes",),
    Aspect.TAILORED: ("not jeans + not joggers + not leggings",),
}


@dataclass(frozen=True, eq=False)
class Traits:
    """One entry for each garment. Index it like an array to pick or pair garments."""

    kinds: Indices  # places in KINDS
    slots: Indices
    departments: Indices
    aspects: Indices
    shades: Indices  # places in SHADES
    pictured_shades: Indices  # what the photo alone suggests, whatever the words say
    hues: Floats  # degrees, or NaN for a neutral
    warmth: Floats
    polish: Floats

    def __len__(self) -> int:
        return len(self.kinds)

    def __getitem__(self, index: object) -> Self:
        return type(self)(*[array[index] for array in vars(self).values()])

    def __add__(self, more: Self) -> Self:
        pairs = zip(vars(self).values(), vars(more).values(), strict=True)
        return type(self)(*map(np.concatenate, pairs))

    @property
    def wearable(self) -> Mask:
        """Whether each has a place in an outfit, as underwear and slippers do not."""
        return self.slots != NO_SLOT

    def having(self, aspect: Aspect) -> Mask:
        return self.aspects & int(aspect) != 0

    def look_like(self, words: str) -> Mask:
        """The garments that have every aspect in these words, if the words have any."""
        aspects = aspects_in(words)
        return (self.aspects & aspects == aspects) & bool(aspects)

    def any_of(self, groups: Iterable[str]) -> Mask:
        return self.count_of(groups) > 0

    def count_of(self, groups: Iterable[str]) -> Indices:
        """How many of these groups each garment is in. A group reads "white + not shoes"."""
        counts = np.zeros(len(self), np.int8)
        for group in groups:
            counts += np.logical_and.reduce([self._are(word) for word in group.split(" + ")])
        return counts

    def _are(self, word: str) -> Mask:
        if word.startswith("not "):
            return ~self._are(word.removeprefix("not "))
        if word == "clothes":
            return np.logical_or.reduce([self.slots == slot.value for slot in CLOTHES])
        if word in ("womenswear", "menswear"):
            return self.departments == (WOMEN if word == "womenswear" else MEN)
        if word.upper() in Slot.__members__:
            return self.slots == Slot[word.upper()].value
        if word in KIND_NUMBERS:
            return self.kinds == KIND_NUMBERS[word]
        return self.having(Aspect[word.upper()])


def read_traits(texts: Sequence[GarmentText], photos: PhotoCues | None = None) -> Traits:
    photos = photos or PhotoCues.none(len(texts))
    wordings = list(map(cache(read_wording), texts))
    kinds = decide_kinds(wordings, photos)
    shades = _decide_shades(wordings, photos)
    said = np.array([wording.aspects for wording in wordings], np.int64)
    said[(SLOTS_OF[kinds] == Slot.TOP) & (said & int(Aspect.MINI) != 0)] |= int(Aspect.REVEALING)
    traits = Traits(
        kinds=kinds,
        slots=SLOTS_OF[kinds],
        departments=np.array([_department(text.gender) for text in texts], np.int8),
        aspects=_add_seen(said, photos.aspects),
        shades=shades,
        pictured_shades=np.where(photos.seen, photos.shades.argmax(axis=1), NO_SHADE),
        hues=np.array([*(shade.hue for shade in SHADES), np.nan], np.float32)[shades],
        warmth=np.array([kind.warmth for kind in KINDS], np.float32)[kinds],
        polish=np.array([kind.polish for kind in KINDS], np.float32)[kinds],
    )
    _settle_aspects(traits, photos)
    unstated = np.array([not text.gender for text in texts], bool)
    for_women = np.array([kind.is_womenswear for kind in KINDS])[kinds] | traits.having(
        Aspect.HEELED
    )
    traits.departments[unstated & for_women] = WOMEN
    return traits


def _settle_aspects(traits: Traits, photos: PhotoCues) -> None:
    """Drop the aspects that cannot apply, weigh the rest, and add those of its kind and shade."""
    for aspects, groups in _ONLY_FOR.items():
        traits.aspects[~traits.any_of(groups)] &= ~int(aspects)
    of_kind = np.array([kind.aspects for kind in KINDS], np.int64)[traits.kinds]
    of_shade = np.array([*(shade.aspects for shade in SHADES), 0], np.int64)[traits.shades]
    _apply_effects(traits, traits.aspects & ~of_kind, photos)
    traits.aspects[:] |= of_kind | of_shade
    traits.aspects[~np.isnan(traits.hues)] |= int(Aspect.COLOURED)


def _add_seen(said: Indices, seen: Indices) -> Indices:
    """A photo adds aspects, but does not contradict the words about a sleeve or a length."""
    for alternatives in map(int, (_SLEEVES, _LENGTHS)):
        seen = np.where(said & alternatives, seen & ~alternatives, seen)
    return said | seen


def _apply_effects(traits: Traits, aspects: Indices, photos: PhotoCues) -> None:
    for aspect, effect in EFFECTS.items():
        has = aspects & int(aspect) != 0
        traits.warmth[has] += effect.warmth
        traits.polish[has] += effect.polish
    for trait, sway in zip((traits.warmth, traits.polish), photos.sways(traits.kinds), strict=True):
        np.clip(trait + sway, -LIMIT, LIMIT, out=trait)


def _decide_shades(wordings: Sequence[Wording], photos: PhotoCues) -> Indices:
    """The photo chooses among the shades that the words leave open."""
    possible = np.zeros((len(wordings), len(SHADES)), bool)
    for row, wording in zip(possible, wordings, strict=True):
        row[list(wording.shades)] = True
    unsaid = ~np.any(possible, axis=1)
    shades = np.where(possible | unsaid[:, None], photos.shades, -np.inf).argmax(axis=1)
    return np.where(unsaid & ~photos.seen, NO_SHADE, shades).astype(np.int8)


@cache
def _department(gender: str) -> int:
    return _DEPARTMENTS.get(tuple(split_values(gender)), EITHER)
