"""What the image-text encoder makes of a prompt: the nearest occasion, and the photos like it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import softmax

from catalog.vision import encoder
from core.arrays import Floats, Indices
from recommender.outfits.dressing import occasions
from recommender.outfits.dressing.brief import NO_GUESS, Brief, Guess
from recommender.outfits.dressing.kinds import NO_SLOT, Slot
from recommender.outfits.dressing.occasions import OCCASIONS, Setting
from recommender.outfits.dressing.phrases import listed
from recommender.outfits.matching.garment_features import slot_spreads, unit

_QUESTION = "what to wear for {}"
_EXAMPLES = 5  # An occasion lies at the mean of its first phrases.
_NEAR_ENOUGH = 0.32
_SHARPNESS = 10
_HOT, _COLD = ("hot weather", "summer", "a heatwave"), ("cold weather", "winter", "snow")
_CLEAR_WEATHER = 0.075
_WITH_NO_OCCASION = 3  # how much more the shopper's own words then count


def guess_occasion(words: str) -> Guess:
    """Even words that are like no one occasion are more like the smart ones or the casual ones."""
    if not encoder.is_available():
        return NO_GUESS
    examples = _occasion_examples()
    # Every such question is much like every other, so what they share is taken away.
    usual = examples.mean(axis=(0, 1))
    nearness = unit(unit(examples - usual).mean(axis=1)) @ unit(_encode(words) - usual)
    nearest = [*OCCASIONS.values()][nearness.argmax()] if nearness.max() > _NEAR_ENOUGH else None
    ideals = [occasion.polish.ideal if occasion.polish else 0 for occasion in OCCASIONS.values()]
    heat = _towards_heat() @ _encode(words)
    weather = occasions.WEATHERS["Hot weather" if heat > 0 else "Cold weather"]
    polish = float(softmax(_SHARPNESS * nearness) @ ideals)
    return Guess(nearest, polish, weather if abs(heat) > _CLEAR_WEATHER else None)


def likeness_to(brief: Brief, photos: Floats, slots: Indices) -> Floats:
    """How like the brief each photo is, in standard deviations within its slot. None is 0."""
    directions = sum(map(_directions, brief.settings))
    if brief.says_more:
        directions += _encode(brief.request.words) * (1 if brief.occasion else _WITH_NO_OCCASION)
    both = photos @ np.transpose(directions)
    scores = np.where(slots == Slot.SHOES, both[:, 1], both[:, 0])
    measured = (scores != 0) & (slots != NO_SLOT)
    means, spreads = slot_spreads(scores[measured, None], slots[measured])
    return measured * (scores - means[slots, 0]) / spreads[slots, 0]


def prepare_settings() -> None:
    """Encode the settings' wording, which is kept on disk, so that no shopper waits for it."""
    if encoder.is_available():
        _occasion_examples()
        _towards_heat()
        for setting in (*occasions.SETTINGS, occasions.ANY_OCCASION, occasions.PRACTICAL):
            _directions(setting)


def _occasion_examples() -> Floats:
    """(occasions, examples, width)"""
    phrases = [words for o in OCCASIONS.values() for words in listed(o.words)[:_EXAMPLES]]
    return _encode_listed(phrases).reshape(len(OCCASIONS), _EXAMPLES, -1)


def _towards_heat() -> Floats:
    return unit(_encode_listed(_HOT).mean(axis=0) - _encode_listed(_COLD).mean(axis=0))


def _encode_listed(phrases: Sequence[str]) -> Floats:
    return encoder.encode_prompts([_QUESTION.format(words) for words in phrases])


def _directions(setting: Setting) -> Floats | float:
    """Where the photos of its clothes lie, and of its shoes, as two rows."""
    if not setting.pictured:
        return 0
    unlike = encoder.encode_prompts([setting.unlike]) / 2 if setting.unlike else 0
    return encoder.encode_prompts([setting.pictured, setting.shoes]) - unlike


@lru_cache(maxsize=512)
def _encode(words: str) -> Floats:
    """Each swap repeats the prompt, and encoding it takes longer than all the rest."""
    return encoder.encode_texts([_QUESTION.format(words)])[0]
