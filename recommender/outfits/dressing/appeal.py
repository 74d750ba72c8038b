"""How much each garment appeals by itself: to a shopper's taste, and to their brief.

Appeal is on the scale of compatibility, where 0 is indifference and 0.5 a strong liking. Minus
infinity rules a garment out.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Indices, Mask
from recommender.outfits.dressing import occasions
from recommender.outfits.dressing.aspects import NOTHING, Aspect
from recommender.outfits.dressing.beam_search import Budget
from recommender.outfits.dressing.kinds import BROAD, KIND_WORDS
from recommender.outfits.dressing.occasions import Setting
from recommender.outfits.dressing.outfit_index import OutfitIndex
from recommender.outfits.dressing.shades import SHADE_WORDS, SHADES, hue_gap
from recommender.outfits.dressing.traits import Traits

_TASTE = 0.3
_TASTE_SPREAD = 2.0  # log-odds at which taste has three quarters of its full say
_PASSED = 1.0
_LIKED_OUTFITS = 0.3

_SUITS = 0.25  # for each of a setting's lists that has the garment, up to the most
_MOST_SUITS = 3
_AVOIDED = 0.6
_OFF_IDEAL = 0.25  # for each point of polish or warmth
_OUT_OF_RANGE = 3.0
_UNASKED_MATERNITY = 1.5
_MULTIPACK = 0.4
_LIKE_A_REFUSED_THING = 1.5
_OF_A_REFUSED_TONE = 0.6
_SIMILAR_HUES = 50  # degrees
_OVER_ITS_SHARE = 0.35  # for costing twice its share of the budget
_SHARES = np.array([0.2, 0.27, 0.45, 0.4, 0.3, 0.18, 0.1, 0.2], np.float32)  # by slot


class Suitability(NamedTuple):
    """How each garment fares in one setting."""

    appeal: Floats
    objections: Indices  # how many of the `never` lists have it
    out_of_range: Mask

    @property
    def suits(self) -> Mask:
        return (self.objections == 0) & ~self.out_of_range


def suitability(traits: Traits, setting: Setting) -> Suitability:
    appeal = _SUITS * np.minimum(traits.count_of(setting.suits), _MOST_SUITS, dtype=np.float32)
    appeal -= _AVOIDED * traits.count_of(setting.avoid)
    out_of_range = np.zeros(len(traits), bool)
    for trait, span in ((traits.polish, setting.polish), (traits.warmth, setting.warmth)):
        if span:
            appeal += _OFF_IDEAL * (0.7 - np.abs(trait - span.ideal))
            out_of_range |= (trait < span.least) | (trait > span.most)
    out_of_range &= ~traits.any_of(setting.allows)
    # Better plain shoes than none, but nothing out of range is added as an extra.
    appeal -= _OUT_OF_RANGE * out_of_range
    return Suitability(appeal, traits.count_of(setting.never), out_of_range)


def everyday_appeal(traits: Traits) -> Floats:
    """With no prompt, what is only for the gym, the beach or a party ranks lower."""
    settings = (occasions.ANY_OCCASION, occasions.ANY_WEATHER)
    appeal = np.sum([suitability(traits, setting).appeal for setting in settings], axis=0)
    return appeal + niche_appeal(traits, settings)


def niche_appeal(traits: Traits, settings: Sequence[Setting]) -> Floats:
    """A setback for multipacks, and for maternity wear unless it is asked for."""
    is_unasked = occasions.MANNERS["Maternity"] not in settings
    maternity = np.float32(_UNASKED_MATERNITY * is_unasked) * traits.having(Aspect.MATERNITY)
    return -maternity - np.float32(_MULTIPACK) * traits.having(Aspect.MULTIPACK)


def wariness(traits: Traits, refused: str) -> Floats:
    """A setback for what is not the refused thing, but could be taken for it.

    Navy can look black, mauve is close to pink, a print may have any colour in it, and a top
    that is filed under Beige can look brown.
    """
    kinds = [kind.name for kind in KIND_WORDS.find(refused) if kind not in BROAD.values()]
    is_like = traits.look_like(refused) & traits.any_of(["clothes"])
    is_like |= traits.any_of(["heeled"] if "heels" in kinds else kinds)
    for shade in SHADE_WORDS.find(refused):
        is_like |= traits.having(Aspect.PATTERNED) | (traits.shades == shade)
        is_like |= traits.pictured_shades == shade
        is_like |= hue_gap(traits.hues, SHADES[shade].hue) < _SIMILAR_HUES
    tone = {"black": Aspect.DARK, "white": Aspect.PALE}.get(refused, NOTHING)
    return _LIKE_A_REFUSED_THING * is_like + _OF_A_REFUSED_TONE * traits.having(tone)


def price_appeal(traits: Traits, cents: Indices, budget: Budget) -> Floats:
    """A piece that takes more than its share leaves too little for the others."""
    return -_OVER_ITS_SHARE * np.maximum(cents / (budget.most * _SHARES[traits.slots]) - 1, 0)


def liking(log_odds: Floats) -> Floats:
    return _TASTE * np.tanh(log_odds / _TASTE_SPREAD)


def taste_appeal(log_odds: Floats, allowed: Mask, passed: Mask) -> Floats:
    usual = np.median(log_odds[allowed]) if allowed.any() else 0
    appeal = liking(log_odds - usual) - _PASSED * passed
    return np.where(allowed, appeal, -np.inf).astype(np.float32)


def outfit_appeal(outfit_index: OutfitIndex, verdicts: Sequence[tuple[list[int], int]]) -> Floats:
    """A pull towards the rows of liked outfits (1), and away from those of disliked ones (-1)."""
    pull = np.sum(
        [outfit_index.vectors[rows].mean(axis=0) * float(sign) for rows, sign in verdicts], 0
    )
    return outfit_index.vectors @ (_LIKED_OUTFITS * pull / (len(verdicts) + 1))
