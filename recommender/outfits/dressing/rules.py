"""The rules of dress: what is never worn together, and what a stylist would only frown at."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Indices, Mask
from recommender.outfits.dressing.aspects import Aspect
from recommender.outfits.dressing.kinds import NO_SLOT, Slot
from recommender.outfits.dressing.phrases import listed
from recommender.outfits.dressing.plan import SEPARATES
from recommender.outfits.dressing.shades import hue_gap
from recommender.outfits.dressing.traits import NO_SHADE, Traits

# Each rule is two lists of garments, named as in `occasions.toml`.
NEVER_TOGETHER = (
    ("womenswear", "menswear"),
    ("dress", "top, bottom"),
    ("sport", "evening, lustrous, velvet, heeled, tailored"),
    ("sport + clothes", "skirt + not sport, blouse, shirt, loafers, flats, brogues, coat"),
    ("joggers, leggings + not leather", "blazer, tuxedo, heeled, brogues, blouse, waistcoat"),
    ("shorts, playsuit, open", "coat, parka, padded, woollen + outerwear"),
    ("open, beach", "woollen + clothes, velvet + clothes, hoodie"),
    ("shorts + menswear", "boots, brogues, blazer"),
    ("layer", "pullover, tunic, overshirt, gilet, poncho, blazer, tuxedo, dungarees, pinafore"),
    ("layer", "knitted + dress, fleecy + dress, woollen + dress, woollen + top, jacket + fleecy"),
    ("jacket + fleecy, jacket + jersey", "pullover, fleecy + dress, shirt, blouse, tailored"),
    ("hooded + not outerwear", "hooded, layer, overshirt"),
    ("tunic", "skirt, shorts"),
    ("rugged + shoes", "lustrous, evening"),
    ("boots + not dark + not sparkly", "evening + clothes, lustrous + dress"),
    ("waistcoat, slipover", "dress, top + not shirt + not t-shirt + not blouse"),
    ("dungarees, pinafore", "hoodie, tunic, blazer, bulky + top"),
    ("suit", "blazer, tuxedo, jacket, overshirt, gilet, top + not shirt + not blouse"),
    ("blazer, tuxedo", "hoodie, sweatshirt, tunic, kaftan, blazer dress, pullover + bulky"),
    ("patterned + clothes", "patterned + clothes"),
)
FROWNED_AT = (
    ("patterned", "patterned, graphic"),
    ("bright", "bright, patterned"),
    ("coloured + not clothes", "patterned, coloured"),
    ("sparkly", "sparkly, patterned, bright"),
    ("denim + clothes", "denim + clothes"),
    ("leather + clothes", "leather + clothes"),
    ("brown + clothes", "brown + clothes"),
    ("navy + clothes", "black + bottom, black + blazer, black + top"),
    ("boots + not dark", "lustrous, evening, velvet, black + dress"),
    ("brown + shoes", "black + bottom, black + bag"),
    ("revealing + top", "mini, shorts"),
    ("boots", "linen, shorts, kaftan, beach, joggers"),
    ("fleecy + top, sport + top", "tailored, skirt, lustrous, heeled, flats, loafers, open"),
    ("joggers", "shirt, lustrous, flats, loafers, sandals, handbag, coat"),
    ("leggings", "top + not pullover + not sport + not tunic + not t-shirt"),
    ("coloured + clothes", "patterned + not dark + not white"),
    ("coloured + clothes + not dark", "brown + clothes + not dark"),
    ("shirt", "pullover + snug, pullover + revealing, pullover + fleecy"),
    ("shirt + bulky, shirt + short_sleeved", "pullover"),
    ("pullover", "shorts, open, linen"),
    ("bulky + top", "outerwear + not coat + not parka + not puffer"),
    ("t-shirt + menswear", "tailored + bottom"),
    ("patterned + bottom", "coloured + outerwear, navy + blazer, coloured + layer"),
    ("coloured + layer", "coloured + bottom, patterned + top"),
    ("trainers", "evening, lustrous, velvet"),
    ("cardigan", "sport, jacket, raincoat, bulky + top"),
)

WIDEST_WARMTH_GAP = 2.9
WIDEST_POLISH_GAP = 2.4

_FROWN = 0.5
_EASY_GAP = 1.0  # in warmth or polish
_FOR_EACH_POINT_BEYOND = 0.3
_ONE_NOTE = 0.4  # a top and a bottom of the very same shade
_TWO_ACCENTS = 0.8
_MATCHING_ACCENTS = 0.3
_NEIGHBOURING_HUES = 20  # degrees

_IS_COVER = np.isin([*Slot, NO_SLOT], (Slot.OUTERWEAR, Slot.LAYER))
_IS_SEPARATE = np.isin([*Slot, NO_SLOT], SEPARATES)
_RULES = (*NEVER_TOGETHER, *FROWNED_AT)
_NEVER = np.uint64(2 ** len(NEVER_TOGETHER) - 1)


@dataclass(frozen=True, eq=False)
class Rules:
    """The rules, applied to some garments. Its methods answer for each of (rows, others)."""

    traits: Traits
    firsts: NDArray[np.uint64]  # a bit for each rule whose first list has the garment
    seconds: NDArray[np.uint64]

    @classmethod
    def of(cls, traits: Traits) -> Self:
        sides = np.zeros((2, len(traits)), np.uint64)
        for bit, rule in enumerate(_RULES):
            for side, groups in zip(sides, rule, strict=True):
                side[traits.any_of(listed(groups))] |= np.uint64(1 << bit)
        return cls(traits, *sides)

    def __add__(self, more: "Rules") -> "Rules":
        firsts, seconds = np.append(self.firsts, more.firsts), np.append(self.seconds, more.seconds)
        return Rules(self.traits + more.traits, firsts, seconds)

    def forbidden(self, rows: Indices, others: Indices | slice) -> Mask:
        """Pairs that break a rule, mix seasons or dress codes, or want the same place."""
        one, other = self.traits[rows[:, None]], self.traits[others]
        layered = (one.having(Aspect.UNDERLAYER) & other.having(Aspect.PULLOVER)) | (
            one.having(Aspect.PULLOVER) & other.having(Aspect.UNDERLAYER)
        )
        return (
            (self._broken(rows, others) & _NEVER != 0)
            | (np.abs(one.warmth - other.warmth) > WIDEST_WARMTH_GAP)
            | (np.abs(one.polish - other.polish) > WIDEST_POLISH_GAP)
            | ((one.slots == other.slots) & ~layered)
        )

    def discord(self, rows: Indices, others: Indices) -> Floats:
        """What a pair loses, on the scale of compatibility."""
        one, other = self.traits[rows[:, None]], self.traits[others]
        apart = hue_gap(one.hues, other.hues)
        gaps = np.abs([one.warmth - other.warmth, one.polish - other.polish])
        # What is worn over an outfit is meant to be warmer than it.
        gaps[0] -= _EASY_GAP * (_IS_COVER[one.slots] | _IS_COVER[other.slots])
        are_separates = _IS_SEPARATE[one.slots] & _IS_SEPARATE[other.slots]
        return (
            _FROWN * np.bitwise_count(self._broken(rows, others))
            + _FOR_EACH_POINT_BEYOND * np.maximum(gaps - _EASY_GAP, 0).sum(axis=0)
            + _ONE_NOTE * (are_separates & (one.shades == other.shades) & (one.shades != NO_SHADE))
            + _TWO_ACCENTS * (apart > _NEIGHBOURING_HUES)
            + _MATCHING_ACCENTS * (apart <= _NEIGHBOURING_HUES)
        ).astype(np.float32)

    def _broken(self, rows: Indices, others: Indices | slice) -> NDArray[np.uint64]:
        firsts, seconds = self.firsts[rows, None], self.seconds[rows, None]
        return (firsts & self.seconds[others]) | (seconds & self.firsts[others])
