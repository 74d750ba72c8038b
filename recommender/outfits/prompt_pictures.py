"""What the image-text encoder makes of a prompt: the nearest occasion, and the photos like it."""

from functools import cache, lru_cache

import numpy as np
from scipy.special import softmax

from catalog.vision import encoder
from catalog.vision.vectors import current_vectors
from core.arrays import Floats, Indices
from recommender.outfits.dressing import occasions
from recommender.outfits.dressing.brief import NO_GUESS, Brief, Guess
from recommender.outfits.dressing.kinds import NO_SLOT
from recommender.outfits.dressing.occasions import OCCASIONS, PICTURED_SETTINGS, Setting
from recommender.outfits.dressing.phrases import listed
from recommender.outfits.matching.garment_features import slot_spreads, unit
from recommender.outfits.matching.stacked_rows import StackedRows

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


def likeness_to(brief: Brief, to_settings: StackedRows, ids: Indices, slots: Indices) -> Floats:
    """How like the brief each garment's photo is, in standard deviations within its slot.

    `to_settings` has its likeness to each of PICTURED_SETTINGS. No photo is 0.
    """
    scores = to_settings @ np.array([s in brief.settings for s in PICTURED_SETTINGS], np.float32)
    if brief.says_more:
        scores += _likeness_to_words(brief.request.words, ids) * (
            1 if brief.occasion else _WITH_NO_OCCASION
        )
    measured = (scores != 0) & (slots != NO_SLOT)
    means, spreads = slot_spreads(scores[measured, None], slots[measured])
    return measured * (scores - means[slots, 0]) / spreads[slots, 0]


def setting_directions() -> Floats:
    """Where each setting's clothes lie among photos, and its shoes: (2, settings, width)."""
    return np.stack([_directions(setting) for setting in PICTURED_SETTINGS], axis=1)


def prepare_guesses() -> None:
    """Encode the occasions' wording, which is kept on disk, so that no shopper waits for it."""
    if encoder.is_available():
        _occasion_examples()
        _towards_heat()


def _likeness_to_words(words: str, ids: Indices) -> Floats | float:
    vectors = current_vectors()
    if not (encoder.is_available() and vectors.known.any()):
        return 0
    return np.append(vectors.matrix @ _encode(words), 0)[vectors.snapshot.rows_of(ids)]


def _occasion_examples() -> Floats:
    """(occasions, examples, width)"""
    phrases = [words for o in OCCASIONS.values() for words in listed(o.words)[:_EXAMPLES]]
    return _encode_listed(tuple(phrases)).reshape(len(OCCASIONS), _EXAMPLES, -1)


def _towards_heat() -> Floats:
    return unit(_encode_listed(_HOT).mean(axis=0) - _encode_listed(_COLD).mean(axis=0))


@cache
def _encode_listed(phrases: tuple[str, ...]) -> Floats:
    return encoder.encode_prompts([_QUESTION.format(words) for words in phrases])


def _directions(setting: Setting) -> Floats:
    unlike = encoder.encode_prompts([setting.unlike]) / 2 if setting.unlike else 0
    return encoder.encode_prompts([setting.pictured, setting.shoes]) - unlike


@lru_cache(maxsize=512)
def _encode(words: str) -> Floats:
    """Each swap repeats the prompt, and encoding it takes longer than all the rest."""
    return encoder.encode_texts([_QUESTION.format(words)])[0]
