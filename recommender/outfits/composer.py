"""Composing outfits for one shopper and one prompt."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from catalog.vision import encoder
from catalog.vocabulary import current_lexicon
from core.arrays import Floats
from recommender.models import Shopper, Verdict
from recommender.outfits.described_garments import PhotoScale
from recommender.outfits.dressing.appeal import (
    brief_appeal,
    matching,
    outfit_appeal,
    taste_appeal,
)
from recommender.outfits.dressing.beam_search import Draft, Search
from recommender.outfits.dressing.compose import Plan, compose, wearable_together
from recommender.outfits.dressing.prompts import Brief, Wish, read_prompt
from recommender.outfits.dressing.traits import Slot
from recommender.outfits.models import Piece
from recommender.outfits.retrain import group_rows
from recommender.outfits.wardrobe import current_wardrobe
from recommender.suggestions import taste_of

_VERDICTS_REMEMBERED = 1000  # pieces
_ALREADY_SEEN = 2.9  # Better a piece seen before than one that is wrong for the occasion.


class OwnGarment(NamedTuple):
    attributes: Mapping[str, list[str]]
    photo: Floats | None


class Composed(NamedTuple):
    """The shop's garments by id, and the slots that it could not fill."""

    garment_ids: list[int]
    missing: tuple[Slot, ...]


class OutfitComposer:
    def __init__(
        self, shopper: Shopper, *, prompt: str = "", around: int | OwnGarment | None = None
    ) -> None:
        """`around` is a garment id, or the shopper's own garment, for every outfit to include.

        It is their choice, so it alone need not be one that may be suggested.
        """
        self.wardrobe = wardrobe = current_wardrobe()
        self.brief = read_prompt(prompt, current_lexicon())
        self.taste = taste_of(shopper)
        self._snapshot, self.outfit_index = wardrobe.snapshot, wardrobe.outfit_index
        self._verdicts = self._load_verdicts(shopper)
        self.appeal = self._taste_appeal() + self._brief_appeal()

        self.budget = None
        priced = ~np.isnan(self._snapshot.prices)
        if self.brief.budget and priced[np.isfinite(self.appeal)].any():
            self.budget = int(self.brief.budget * 100)
            self.appeal[~priced] = -np.inf

        self._has_anchor, self._anchor = around is not None, []
        if isinstance(around, OwnGarment):
            self._anchor = [len(self.outfit_index)]
            self.outfit_index = wardrobe.index_with(*around)
            self.appeal = np.append(self.appeal, np.float32(-np.inf))
        elif around is not None:
            self._anchor = self._rows([around])
        self._anchor = wearable_together(self.outfit_index, self._anchor)

    def outfits(
        self, count: int, *, keep: Sequence[int] = (), seen: Collection[int] = ()
    ) -> list[Composed]:
        """Different outfits with the garments in `keep`, and if possible none of those `seen`."""
        appeal = self.appeal.copy()
        appeal[self._rows([pk for pk in seen if pk not in keep])] -= _ALREADY_SEEN
        return self._compose(self.brief.plan, count, keep, appeal)

    def swap(
        self, garment_ids: Sequence[int], out: int, *, seen: Collection[int] = ()
    ) -> Composed | None:
        """The outfit with another garment in the place of `out`, if any other will go."""
        rows = self._rows(garment_ids)
        slots = {
            Slot(slot)
            for slot in self.outfit_index.traits.slots[wearable_together(self.outfit_index, rows)]
        }
        plan = Plan(frozenset(slots), frozenset({*Slot} - slots - {Slot.SHOES}))
        keep = [pk for pk in garment_ids if pk != out]
        appeal = self.appeal.copy()
        appeal[self._rows([pk for pk in (out, *seen) if pk not in keep])] = -np.inf
        for found in self._compose(plan, 1, keep, appeal):
            if slots.isdisjoint(found.missing):
                unfilled = (
                    self.brief.plan.wanted - slots - {*self.outfit_index.traits.slots[self._anchor]}
                )
                return found._replace(missing=tuple(sorted({*found.missing, *unfilled})))
        # When every other has been seen, go round again.
        return self.swap(garment_ids, out) if seen else None

    def unmet_wishes(self, garment_ids: Sequence[int]) -> list[Wish]:
        """What the prompt asked for and none of these garments has."""
        rows, traits = self._rows(garment_ids), self.wardrobe.outfit_index.traits
        having = self.wardrobe.catalogue.having
        return [
            wish
            for wish in self.brief.wishes
            if wish.values and not matching(traits, wish, having)[rows].any()
        ]

    def _compose(
        self, plan: Plan, count: int, keep: Sequence[int], appeal: Floats
    ) -> list[Composed]:
        if self._has_anchor and not self._anchor:
            return []
        still_allowed = [row for row in self._rows(keep) if np.isfinite(appeal[row])]
        kept = wearable_together(self.outfit_index, [*self._anchor, *still_allowed])
        own = [row for row in self._anchor if row == len(self._snapshot)]
        refused = [frozenset(rows + own) for rows, v in self._verdicts if v == Verdict.DISLIKED]
        search = Search(self.outfit_index, appeal, budget=self.budget)
        drafts = compose(search, plan, count=count, kept=kept, refused=refused)
        return [self._composed(draft) for draft in drafts if len(draft.rows) > len(self._anchor)]

    def _composed(self, draft: Draft) -> Composed:
        rows = [row for row in draft.rows if row < len(self._snapshot)]
        return Composed(self._snapshot.ids[rows].tolist(), draft.missing)

    def _rows(self, garment_ids: Sequence[int]) -> list[int]:
        return [row for row in self._snapshot.rows_of(garment_ids).tolist() if row >= 0]

    def _load_verdicts(self, shopper: Shopper) -> list[tuple[list[int], int]]:
        """The rows of each outfit that they have judged. Saving one is liking it."""
        pieces = Piece.objects.filter(outfit__shopper=shopper).order_by("-outfit")
        found = pieces.values_list("outfit", "garment", "outfit__verdict")[:_VERDICTS_REMEMBERED]
        verdicts = {outfit: verdict or Verdict.LIKED for outfit, _, verdict in found}
        groups = group_rows(self._snapshot, (piece[:2] for piece in found))
        return [(rows, verdicts[outfit]) for outfit, rows in groups.items()]

    def _taste_appeal(self) -> Floats:
        taste = self.taste
        if not len(taste.snapshot):
            return np.full(len(self._snapshot), -np.inf, np.float32)
        # The two snapshots differ if the catalogue changed between their loading.
        rows = taste.snapshot.rows_of(self._snapshot.ids)
        allowed = taste.allowed[rows] & (rows >= 0)
        appeal = taste_appeal(taste.scores[rows], allowed, taste.passed[rows])
        return (
            appeal + outfit_appeal(self.outfit_index, self._verdicts) if self._verdicts else appeal
        )

    def _brief_appeal(self) -> Floats:
        catalogue = self.wardrobe.catalogue
        pictured = np.zeros(len(self.outfit_index), np.float32)
        if self.brief.words and catalogue.can_see:
            slots = self.outfit_index.traits.slots
            _, readings = PhotoScale.fit(_directions(self.brief), catalogue.garments.photos, slots)
            pictured = np.where(slots == Slot.SHOES, readings[:, 1], readings[:, 0])
        return brief_appeal(self.outfit_index, self.brief, catalogue.having, pictured)


def _directions(brief: Brief) -> Floats:
    """Where the photos of fitting clothes lie, and of fitting shoes, as two columns."""
    directions = np.tile(_encode(brief.words), (2, 1))
    for setting in brief.settings:
        directions += encoder.encode_prompts([setting.pictured, setting.shoes])
        if setting.unlike:
            directions -= encoder.encode_prompts([setting.unlike]) / 2
    return directions.T


@lru_cache(maxsize=512)
def _encode(words: str) -> Floats:
    """Each swap repeats the prompt, and encoding it takes longer than all the rest."""
    return encoder.encode_texts([words])[0]
