"""How much each garment appeals by itself: to a shopper's taste, and to their brief.

Appeal is on the scale of compatibility, where 0 is indifference and 0.5 a strong liking. Minus
infinity rules a garment out.
"""

from collections.abc import Callable, Sequence

import numpy as np

from core.arrays import Floats, Mask
from recommender.outfits.dressing import cues
from recommender.outfits.dressing.cues import Mark
from recommender.outfits.dressing.occasions import Setting
from recommender.outfits.dressing.outfit_index import OutfitIndex
from recommender.outfits.dressing.prompts import Brief, Wish
from recommender.outfits.dressing.traits import Slot, Traits

# Which garments have a value of an attribute or, for "name", are called by some words.
Having = Callable[[str, str], Mask]

_TASTE = 0.3
_TASTE_SPREAD = 2.0  # log-odds at which taste has three quarters of its full say
_PASSED = 1.0
_LIKED_OUTFITS = 0.3

_PICTURED = 0.2  # for each standard deviation of likeness to the words
_OFF_IDEAL = 0.22  # for each point of polish or warmth
_FAVOURED = 0.6
_TAGGED = 0.35
_UNSUITABLE = 3.0
_UNASKED_EXTREME = 0.3
_OUTER_LEEWAY = 0.8  # A shirt will do in the snow, but not a denim jacket over it.
_WINTER = 1.7  # warmth
_NAMED_STYLE = 4.0
_NAMED_EXACTLY = 2.0
_NAMED_VALUE = 2.0
_THEME = 0.35
_OVER_ITS_SHARE = 0.35  # for costing twice its share of the budget

_FOCAL_SLOTS = (Slot.TOP, Slot.DRESS)
_SHARES = np.array([0.2, 0.27, 0.45, 0.4, 0.3, 0.18, 0.1], np.float32)  # by slot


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


def everyday_appeal(traits: Traits) -> Floats:
    """With no occasion named, sportswear and evening wear rank lower."""
    return np.float32(-_UNASKED_EXTREME) * traits.marked(Mark.SPORT | Mark.EVENING)


def brief_appeal(
    outfit_index: OutfitIndex, brief: Brief, having: Having, pictured: Floats
) -> Floats:
    """`pictured` is each photo's likeness to the brief, in standard deviations within its slot."""
    traits = outfit_index.traits
    appeal = _PICTURED * np.clip(pictured, -2.5, 2.5)
    unsuitable = np.zeros(len(outfit_index), bool)
    for setting in brief.settings:
        appeal += _setting_appeal(traits, setting, having)
        unsuitable |= _unsuitable(traits, setting)
    if not brief.settings:
        appeal += everyday_appeal(traits)
    if all(setting.ideal_warmth is None for setting in brief.settings):
        appeal -= _UNASKED_EXTREME * (traits.warmth > _WINTER)
    for wish in brief.wishes:
        appeal += _wish_appeal(traits, wish, having)
        if wish.slot is not None and wish.values:
            unsuitable &= ~matching(traits, wish, having)
    # Better plain trainers than no shoes, but nothing unsuitable is added as an extra.
    appeal -= _UNSUITABLE * unsuitable
    if brief.budget:
        share = float(brief.budget) * 100 * _SHARES[traits.slots]
        appeal -= _OVER_ITS_SHARE * np.maximum(outfit_index.cents / share - 1, 0)
    refused = traits.departments * brief.department < 0
    for refusal in brief.refusals:
        refused |= matching(traits, refusal, having)
    return np.where(refused, -np.inf, appeal).astype(np.float32)


def matching(traits: Traits, wish: Wish, having: Having) -> Mask:
    """The garments that have the wish's slot and all of its values."""
    found = np.ones(len(traits.slots), bool) if wish.slot is None else traits.slots == wish.slot
    for attribute, name in wish.values:
        if not (attribute == "style" and wish.called):
            found &= _holding(attribute, name, wish, having)
    return found & _called(wish, having) if wish.called else found


def _setting_appeal(traits: Traits, setting: Setting, having: Having) -> Floats:
    appeal = _FAVOURED * traits.marked(setting.favoured)
    appeal += _TAGGED * having("occasion", setting.tagged)
    for trait, ideal in (
        (traits.polish, setting.ideal_polish),
        (traits.warmth, setting.ideal_warmth),
    ):
        if ideal is not None:
            appeal += _OFF_IDEAL * (0.7 - np.abs(trait - ideal))
    return appeal.astype(np.float32)


def _unsuitable(traits: Traits, setting: Setting) -> Mask:
    outside = traits.marked(setting.shunned)
    for trait, (least, most) in ((traits.polish, setting.polish), (traits.warmth, setting.warmth)):
        outside |= (trait < least) | (trait > most)
    if setting.ideal_warmth is not None:
        too_thin = traits.warmth < setting.ideal_warmth - _OUTER_LEEWAY
        outside |= too_thin & (traits.slots == Slot.OUTERWEAR)
    return outside


def _wish_appeal(traits: Traits, wish: Wish, having: Having) -> Floats:
    appeal = np.zeros(len(traits.slots), np.float32)
    for attribute, name in wish.values:
        found = _holding(attribute, name, wish, having)
        if wish.slot is not None:
            worth = _NAMED_STYLE if attribute == "style" else _NAMED_VALUE
            appeal += worth * (found & (traits.slots == wish.slot))
        elif attribute == "keyword" or cues.HUES.find(name):
            # "Something red" wants one red piece, where "in black" may mean them all.
            appeal += _NAMED_VALUE * (found & np.isin(traits.slots, _FOCAL_SLOTS))
        elif found.any():
            appeal += np.where(found, _THEME, -_THEME)
    if wish.called:
        appeal += _NAMED_EXACTLY * (_called(wish, having) & (traits.slots == wish.slot))
    return appeal


def _holding(attribute: str, name: str, wish: Wish, having: Having) -> Mask:
    """Jeans are jeans, even in a shop that files them under trousers."""
    if attribute != "style":
        return having(attribute, name)
    return having(attribute, name) | (
        _called(wish, having) if wish.called else having("name", name)
    )


def _called(wish: Wish, having: Having) -> Mask:
    return having("name", wish.called.removesuffix("s"))
