"""What a garment's photo says about it, from its likeness to some descriptions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Floats, Indices, Mask
from recommender.outfits.dressing.aspects import Aspect
from recommender.outfits.dressing.shades import SHADES

# The kinds that a photo can tell apart, and how each is described to the encoder.
PICTURED_KINDS = {
    **{name: name for name in ("trousers", "jeans", "leggings", "shorts", "dungarees")},
    **{name: name for name in ("boots", "sandals", "loafers")},
    **{name: f"a {name}" for name in ("t-shirt", "tank top", "shirt", "blouse", "bodysuit")},
    **{name: f"a {name}" for name in ("sweatshirt", "hoodie", "cardigan", "jacket", "blazer")},
    **{name: f"a {name}" for name in ("skirt", "dress", "jumpsuit", "playsuit", "bag")},
    "top": "a long-sleeved top",
    "jumper": "a knitted sweater",
    "joggers": "sweatpants",
    "coat": "a long coat",
    "trenchcoat": "a trench coat",
    "puffer": "a puffer jacket",
    "trainers": "sneakers",
    "heels": "high-heeled pumps",
    "flats": "ballet flats",
    "accessory": "an accessory",
    "underwear": "a bra",
}


class Question(NamedTuple):
    """A photo shows `aspect` if it is more like some `yes` than any other `no`, by `margin`."""

    aspect: Aspect
    yes: tuple[str, ...]
    no: tuple[str, ...]
    margin: float


_DENIM, _LEATHER = "plain denim", "leather clothing"
_FLORAL, _ANIMAL = "floral print clothing", "animal print clothing"
_CAMOUFLAGE = "camouflage print clothing"
_PLAIN = ("plain clothing in one solid colour", _DENIM, "plain knitwear")
_MOTIFS = (_FLORAL, _ANIMAL, "striped clothing", "checked clothing", "polka dot clothing")
_PATTERNS = ("clothing with an all-over pattern", *_MOTIFS)
_CLOTHS = (*_PLAIN, _LEATHER, "satin clothing", "tailored clothing")
_SHORT_SLEEVES, _LONG_SLEEVES = "clothing with short sleeves", "clothing with long sleeves"
_NO_SLEEVES = ("sleeveless clothing", "clothing with thin shoulder straps")
_SLEEVES = (_SHORT_SLEEVES, _LONG_SLEEVES, *_NO_SLEEVES)
_SHORT = ("a short mini dress", "a short mini skirt")
_LONG = ("a long midi dress", "a long midi skirt")
_GRAPHIC = ("a top with a printed slogan, logo or picture",)
_SPARKLY = ("sparkly sequinned clothing", "shiny metallic clothing")
_SKIMPY = ("a crop top", "a strapless bustier", "see-through mesh clothing")
_HEELS = ("high-heeled shoes", "high-heeled boots", "high-heeled sandals")
_FLATS = ("flat shoes", "flat boots", "flat sandals", "trainers")
_MATERNITY = ("maternity trousers with a belly panel",)
_STURDY = ("cowboy boots", "hiking boots")
_QUESTIONS = (
    Question(Aspect.PATTERNED, _PATTERNS, _PLAIN, 0.012),
    Question(Aspect.FLORAL | Aspect.PATTERNED, (_FLORAL,), (*_PLAIN, *_MOTIFS), 0.015),
    Question(Aspect.LOUD | Aspect.PATTERNED, (_ANIMAL, _CAMOUFLAGE), (*_PLAIN, *_MOTIFS), 0.015),
    Question(Aspect.GRAPHIC, _GRAPHIC, (*_PLAIN, *_PATTERNS), 0.025),
    Question(Aspect.SPARKLY | Aspect.EVENING, _SPARKLY, (*_CLOTHS, *_PATTERNS), 0),
    Question(Aspect.DENIM, (_DENIM,), _CLOTHS, 0.01),
    Question(Aspect.LEATHER, (_LEATHER,), _CLOTHS, 0.01),
    Question(Aspect.RIPPED, ("ripped jeans with holes",), ("jeans", *_PLAIN), -0.005),
    Question(
        Aspect.SPORT, ("sportswear for the gym",), (*_PLAIN, "casual everyday clothing"), 0.01
    ),
    Question(Aspect.SLEEVELESS, _NO_SLEEVES, _SLEEVES, 0.005),
    Question(Aspect.SHORT_SLEEVED, (_SHORT_SLEEVES,), _SLEEVES, 0.005),
    Question(Aspect.LONG_SLEEVED, (_LONG_SLEEVES,), _SLEEVES, 0.005),
    Question(Aspect.REVEALING, _SKIMPY, ("a top", "a blouse", "a dress", "a tank top"), 0.012),
    Question(Aspect.MINI, _SHORT, _LONG, 0.003),
    Question(Aspect.LONG, _LONG, _SHORT, 0.015),
    Question(Aspect.RUGGED, _STURDY, (*_HEELS, *_FLATS, *_CLOTHS), 0.01),
    Question(Aspect.MATERNITY, _MATERNITY, tuple(PICTURED_KINDS.values()), 0.01),
    Question(Aspect.HEELED, _HEELS, _FLATS, 0),
)
# A photo leans towards the first of each pair or the second.
_WARMTH = ("warm clothing for winter", "light clothing for summer")
_POLISH = ("formal, elegant clothing", "casual, sporty clothing")
_SWAY = 20  # points for each unit of likeness
_MOST_SWAY = 0.8

_SHADES = [f"{shade.name} clothing" for shade in SHADES]
_ASKED = (prompt for question in _QUESTIONS for prompt in (*question.yes, *question.no))
PROMPTS = list(dict.fromkeys([*PICTURED_KINDS.values(), *_SHADES, *_ASKED, *_WARMTH, *_POLISH]))


@dataclass(frozen=True, eq=False)
class PhotoCues:
    likeness: Floats  # (garments, PROMPTS), and zeros for a garment with no photo

    @classmethod
    def none(cls, count: int) -> Self:
        return cls(np.zeros((count, len(PROMPTS)), np.float32))

    @property
    def seen(self) -> Mask:
        return np.any(self.likeness, axis=1)

    @property
    def kinds(self) -> Floats:
        """(garments, PICTURED_KINDS)"""
        return self._to(PICTURED_KINDS.values())

    @property
    def shades(self) -> Floats:
        """(garments, SHADES)"""
        return self._to(_SHADES)

    @property
    def aspects(self) -> Indices:
        aspects = np.zeros(len(self.likeness), np.int64)
        for aspect, yes, no, margin in _QUESTIONS:
            rivals = self._to(prompt for prompt in no if prompt not in yes)
            aspects[self._to(yes).max(axis=1) - rivals.max(axis=1) > margin] |= int(aspect)
        return aspects * self.seen

    def sways(self, kinds: Indices) -> list[Floats]:
        """How much warmer, and how much smarter, each looks than most garments of its kind."""
        return [self._sway(np.subtract(*self._to(pair).T), kinds) for pair in (_WARMTH, _POLISH)]

    def _sway(self, leanings: Floats, kinds: Indices) -> Floats:
        seen = self.seen
        usual = np.bincount(kinds, leanings) / np.maximum(np.bincount(kinds, seen), 1)
        return np.clip(_SWAY * (leanings - usual[kinds]), -_MOST_SWAY, _MOST_SWAY) * seen

    def _to(self, prompts: Iterable[str]) -> Floats:
        return self.likeness[:, [PROMPTS.index(prompt) for prompt in prompts]]
