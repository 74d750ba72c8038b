"""Deciding what kind of garment each is, when its category, words and photo may disagree."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from core.arrays import Floats, Indices
from recommender.outfits.dressing.kinds import (
    BROAD,
    CLOTHES,
    KIND_NUMBERS,
    KINDS,
    SLOTS_OF,
    UNKNOWN,
    Slot,
)
from recommender.outfits.dressing.photo_cues import PICTURED_KINDS, PhotoCues
from recommender.outfits.dressing.wording import Wording

# The description, the name, the category and the photo are witnesses, and each votes for a slot.
# Any other outweighs the category, and any two outweigh one.
_DESCRIBED, _NAMED, _FILED, _PICTURED = 1.3, 1.2, 1.0, 1.1
# A photo has no scale, and a model wears other clothes too. So with no words on its side, it may
# only find these kinds, and only among garments filed in these slots.
_OFTEN_MISFILED = {
    "jumpsuit": (Slot.BOTTOM,),
    "playsuit": (Slot.BOTTOM,),
    "dungarees": (Slot.DRESS,),
    "cardigan": (Slot.TOP,),
    "coat": (Slot.TOP,),
    "trenchcoat": (Slot.TOP,),
    "puffer": (Slot.TOP,),
    "blazer": (Slot.TOP,),
}
_SURE_OF_SLOT = 0.8
_SURE_OF_KIND = 0.6  # among those of its slot
_SHARPNESS = 100  # turns the encoder's likeness into log-odds

_SILENT = KIND_NUMBERS[UNKNOWN.name]
_IS_BROAD = np.array([kind in BROAD.values() for kind in KINDS])
_PICTURED_KINDS = np.array([KIND_NUMBERS[name] for name in PICTURED_KINDS])
_IS_CLOTHES = np.isin(SLOTS_OF, CLOTHES)


def decide_kinds(wordings: Sequence[Wording], photos: PhotoCues) -> Indices:
    """Places in KINDS. The slot goes by vote, and then the most exact name for it wins."""
    said = [[KIND_NUMBERS[kind.name] for kind in wording[:3]] for wording in wordings]
    in_words = np.array(said, np.intp).reshape(-1, 3)
    filed = in_words[:, 2]
    witnesses = np.column_stack([in_words, _pictured(photos.kinds, in_words)])
    slots = SLOTS_OF[witnesses]

    # "Belt for jeans" and "Sock" trainers are what they are filed as, and staff have the last word.
    is_settled = ~_IS_CLOTHES[filed] & (filed != _SILENT)
    is_settled |= np.array([wording.is_filed_by_staff for wording in wordings], bool)
    heard = (witnesses != _SILENT) & (~is_settled[:, None] | (slots == slots[:, 2:3]))
    weights = heard * np.array([_DESCRIBED, _NAMED, _FILED, _PICTURED])
    votes = np.einsum("gw,gvw->gv", weights, slots[:, :, None] == slots[:, None, :]) * heard
    chosen = heard & (votes == votes.max(axis=1, keepdims=True))
    exactness = chosen * (2 - _IS_BROAD[witnesses])
    return np.take_along_axis(witnesses * chosen, exactness.argmax(axis=1)[:, None], axis=1)[:, 0]


def _pictured(likeness: Floats, in_words: Indices) -> Indices:
    """The kind that each photo shows, where it is sure and may be believed."""
    chances = softmax(_SHARPNESS * likeness, axis=1)
    kinds = _PICTURED_KINDS[chances.argmax(axis=1)]
    slots, filed = SLOTS_OF[kinds], in_words[:, 2]
    of_slot = (chances * (slots[:, None] == SLOTS_OF[_PICTURED_KINDS])).sum(axis=1)
    is_sure = (of_slot > _SURE_OF_SLOT) & (chances.max(axis=1) > _SURE_OF_KIND * of_slot)
    is_believed = ((SLOTS_OF[in_words] == slots[:, None]) & (in_words != _SILENT)).any(axis=1)
    for name, filed_in in _OFTEN_MISFILED.items():
        is_believed |= (kinds == KIND_NUMBERS[name]) & np.isin(SLOTS_OF[filed], filed_in)
    return np.where(is_sure & is_believed, kinds, _SILENT)
