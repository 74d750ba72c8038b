"""The shop's own looks as arrays, so that one counts from the moment that it is saved."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np

from core.arrays import Indices, Mask
from core.versions import cached_on
from recommender.outfits.dressing.occasions import Setting, settings_in
from recommender.outfits.models import LOOKS, Look
from recommender.outfits.wardrobe import Wardrobe

_NO_PIECE = -1


@dataclass(frozen=True, eq=False)
class LookIndex:
    pieces: Indices  # (looks, the most pieces): garment ids, the newest look first
    named_for: dict[Setting, list[int]]  # the looks whose names have each occasion in them

    def rows_in(self, wardrobe: Wardrobe) -> Indices:
        """Each look's rows, with -1 for padding and for a piece that the wardrobe lacks."""
        return wardrobe.positions(self.pieces)

    def are_whole(self, rows: Indices) -> Mask:
        """Which looks have lost no piece in `rows_in`, as a retired one is lost."""
        return ((rows != _NO_PIECE) == (self.pieces != _NO_PIECE)).all(axis=1)

    def are_named_for(self, occasion: Setting | None) -> Mask:
        is_named = np.zeros(len(self.pieces), bool)
        if occasion:
            is_named[self.named_for.get(occasion, [])] = True
        return is_named


def holding(looks: Indices, rows: Sequence[int]) -> Mask:
    """Which looks have all of these rows."""
    return np.isin(looks, rows).sum(axis=1) == len(rows)


def made_of(looks: Indices, members: Mask) -> Mask:
    """Which looks have two pieces or more, and only these."""
    is_piece = looks != _NO_PIECE
    return (np.append(members, True)[looks]).all(axis=1) & (is_piece.sum(axis=1) > 1)


@cached_on(LOOKS)
def current_looks() -> LookIndex:
    pieces = Look.garments.through.objects.order_by("-look", "garment")
    found = pieces.values_list("look", "look__name", "garment")
    looks = [
        (name, [row[2] for row in rows]) for (_, name), rows in groupby(found, itemgetter(0, 1))
    ]
    table = np.full((len(looks), max((len(ids) for _, ids in looks), default=1)), _NO_PIECE)
    named_for: dict[Setting, list[int]] = {}
    for number, (name, ids) in enumerate(looks):
        table[number, : len(ids)] = ids
        for setting in settings_in(name):
            named_for.setdefault(setting, []).append(number)
    return LookIndex(table, named_for)
