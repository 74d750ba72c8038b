"""The rules of dress: what is never worn together, and what a stylist would only frown at.

Each takes two sets of traits that broadcast against each other, and answers for every pair.
"""

import numpy as np

from core.arrays import Floats, Mask
from recommender.outfits.dressing.cues import Mark
from recommender.outfits.dressing.traits import NO_SLOT, Slot, Traits

WIDEST_WARMTH_GAP = 2.4
WIDEST_POLISH_GAP = 2.9

_TWO_PRINTS = 0.5
_TWO_ACCENTS = 0.4
_MATCHING_ACCENTS = 0.1
_HEAD_TO_TOE = 0.2  # in denim, or in brown
_NEIGHBOURING_HUES = 20  # degrees


def wearable(traits: Traits) -> Mask:
    """Garments that have a slot and are worn in public, unlike underwear or slippers."""
    return (traits.slots != NO_SLOT) & ~traits.marked(Mark.INDOORS)


def forbidden(one: Traits, other: Traits) -> Mask:
    """Pairs that mix departments, mix seasons, or put sportswear with evening wear."""
    return (
        (one.departments * other.departments < 0)
        | (np.abs(one.warmth - other.warmth) > WIDEST_WARMTH_GAP)
        | (np.abs(one.polish - other.polish) > WIDEST_POLISH_GAP)
        | (one.marked(Mark.SPORT) & other.marked(Mark.EVENING))
        | (one.marked(Mark.EVENING) & other.marked(Mark.SPORT))
    )


def discord(one: Traits, other: Traits) -> Floats:
    """What a pair loses, on the scale of compatibility, for competing prints or colours."""
    shared = one.marks & other.marks
    apart = np.abs((one.hues - other.hues + 180) % 360 - 180)
    are_clothes = (one.slots < Slot.SHOES) & (other.slots < Slot.SHOES)
    return (
        _TWO_PRINTS * (shared & int(Mark.PRINT) != 0)
        + _HEAD_TO_TOE * ((shared & int(Mark.DENIM | Mark.BROWN) != 0) & are_clothes)
        + _TWO_ACCENTS * (apart > _NEIGHBOURING_HUES)
        + _MATCHING_ACCENTS * (apart <= _NEIGHBOURING_HUES)
    ).astype(np.float32)
