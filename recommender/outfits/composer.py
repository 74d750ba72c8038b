"""Composing outfits for one prompt, and for one shopper or for anyone."""

from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from catalog.requests import understand
from catalog.snapshot import current_snapshot
from core.arrays import Floats, Indices, Mask
from recommender.models import Shopper, Verdict
from recommender.outfits.demands import Badges, Demands
from recommender.outfits.described_garments import OWN_ID, describe_own
from recommender.outfits.dressing.appeal import outfit_appeal, taste_appeal
from recommender.outfits.dressing.beam_search import Draft, Search
from recommender.outfits.dressing.brief import read_brief
from recommender.outfits.dressing.compose import compose
from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.dressing.plan import slots_worn
from recommender.outfits.look_index import current_looks, holding, made_of
from recommender.outfits.models import Piece
from recommender.outfits.prompt_pictures import guess_occasion, likeness_to
from recommender.outfits.retrain import group_pieces
from recommender.outfits.stored_wardrobe import current_wardrobe
from recommender.outfits.wardrobe import StockedWardrobe
from recommender.suggestions import taste_of

_VERDICTS_REMEMBERED = 1000  # pieces
_PICTURED = 0.2  # for each standard deviation of likeness to the prompt
_ALREADY_SEEN = 2.9  # Better a piece seen before than one that is wrong for the occasion.
_WORN_WITH = 1.5  # for being in a look with a piece that is kept


class OwnGarment(NamedTuple):
    attributes: Mapping[str, list[str]]
    photo: Floats | None


class Composed(NamedTuple):
    """The shop's garments by id, and the slots that it could not fill."""

    garment_ids: list[int]
    missing: tuple[Slot, ...]
    is_look: bool = False  # It holds the whole of one of the shop's own looks.


class OutfitComposer:
    def __init__(
        self,
        shopper: Shopper | None,
        *,
        prompt: str = "",
        around: int | OwnGarment | None = None,
        shown: Sequence[int] = (),
    ) -> None:
        """`around` is a garment id, or the shopper's own garment, for every outfit to include.

        It is their choice, so it alone need not be one that may be suggested. `shown` are the
        garments of an outfit that is to be changed, which may since have been retired.
        """
        chosen = [around] if isinstance(around, int) else []
        self.wardrobe = current_wardrobe().including([*chosen, *shown])
        if isinstance(around, OwnGarment):
            self.wardrobe, around = self.wardrobe.with_described(describe_own(*around)), OWN_ID
        self._has_anchor = around is not None
        self._anchor = self.wardrobe.rows_of([] if around is None else [around])
        self.outfit_index = self.wardrobe.outfit_index
        self.taste = taste_of(shopper) if shopper else None
        snapshot = self.taste.snapshot if self.taste else current_snapshot()
        self.stocked = StockedWardrobe(self.wardrobe, snapshot)
        self._verdicts = self._load_verdicts(shopper) if shopper else []

        liking = self._liking()
        self.brief = read_brief(understand(prompt), guess_occasion)
        self.demands = Demands(self.brief, self.stocked, np.isfinite(liking))
        appeal = liking + self.demands.appeal() + self._pictured()
        self.appeal = np.where(self.demands.within_limits, appeal, -np.inf).astype(np.float32)
        self._look_index = current_looks()
        self._looks = self._look_index.rows_in(self.wardrobe)

    def outfits(
        self, count: int, *, keep: Sequence[int] = (), seen: Collection[int] = ()
    ) -> list[Composed]:
        """Different outfits with the garments in `keep`, and if possible none of those `seen`."""
        if self._has_anchor and not self.outfit_index.traits.wearable[self._anchor].any():
            return []
        still_offered = [r for r in self.wardrobe.rows_of(keep) if self.demands.within_limits[r]]
        kept = list(dict.fromkeys([*self._anchor, *still_offered]))
        seen_rows = [row for row in self.wardrobe.rows_of(seen) if row not in kept]
        drafts = compose(
            self._search(kept, seen_rows),
            self.demands.plan,
            count=count,
            kept=kept,
            looks=self._looks_to_offer(kept, seen_rows),
            refused=self._disliked(),
            accepts_look=lambda draft: self.demands.has_all_wants(draft.rows),
        )
        return [self._composed(draft) for draft in drafts if len(draft.rows) > len(self._anchor)]

    def swap(
        self, garment_ids: Sequence[int], out: int, *, seen: Collection[int] = ()
    ) -> list[int] | None:
        """The outfit's garments with another in the place of `out`, if any other will go."""
        rows = list(dict.fromkeys([*self._anchor, *self.wardrobe.rows_of(garment_ids)]))
        slots = dict(zip(rows, slots_worn(self.outfit_index.traits[rows]), strict=True))
        leaving = next(
            (row for row in self.wardrobe.rows_of([out]) if slots.get(row, -1) >= 0), None
        )
        if leaving is None or len(rows) < 2:
            return None
        rest = [row for row in rows if row != leaving]
        among = self.demands.keeping_promises(rows, leaving)
        among[leaving] = False
        search = self._search(rest, self.wardrobe.rows_of(seen), among)
        disliked = self._disliked()
        for draft in search.complete(rest, [Slot(slots[leaving])]):
            if not draft.missing and frozenset(draft.rows) not in disliked:
                return self.wardrobe.ids_at(draft.rows)
        return None

    def badges(self, outfits: Sequence[Composed], money: Callable[[Decimal], str]) -> Badges:
        drafts = [
            Draft((*self._anchor, *self.wardrobe.rows_of(ids)), 0, missing, is_look)
            for ids, missing, is_look in outfits
        ]
        return self.demands.badges(drafts, chosen=self._anchor, money=money)

    def _search(self, kept: list[int], seen: list[int], among: Mask | bool = True) -> Search:
        appeal = np.where(among, self.appeal, -np.inf).astype(np.float32)
        appeal[seen] -= _ALREADY_SEEN
        companions = self._looks[np.isin(self._looks, kept).any(axis=1)]
        appeal[companions[companions >= 0]] += _WORN_WITH
        return Search(self.outfit_index, self.stocked.stock, appeal, budget=self.demands.budget)

    def _looks_to_offer(self, kept: list[int], seen: list[int]) -> Indices:
        """Those with the kept rows that are within every limit and right for the occasion.

        Staff's word is taken for the occasion that a look is named after.
        """
        looks, demands = self._looks, self.demands
        offered = demands.within_limits.copy()
        offered[seen], offered[kept] = False, True
        is_unobjected = np.isfinite(self.appeal)
        is_unobjected[kept] = True
        unsuited = np.append(~demands.suited, False)[looks].sum(axis=1)
        suits = made_of(looks, is_unobjected) & (unsuited <= 1)
        suits |= self._look_index.are_named_for(self.brief.occasion)
        totals = np.append(self.stocked.stock.cents, 0)[looks].sum(axis=1)
        is_affordable = totals <= demands.budget.most
        is_offered = made_of(looks, offered) & self._look_index.are_whole(looks)
        return looks[holding(looks, kept) & is_offered & suits & is_affordable]

    def _disliked(self) -> set[frozenset[int]]:
        return {
            frozenset([*rows, *self.wardrobe.rows_of([OWN_ID])])
            for rows, verdict in self._verdicts
            if verdict == Verdict.DISLIKED
        }

    def _composed(self, draft: Draft) -> Composed:
        return Composed(self.wardrobe.ids_at(draft.rows), draft.missing, draft.is_look)

    def _load_verdicts(self, shopper: Shopper) -> list[tuple[list[int], int]]:
        """The rows of each outfit that they have judged. Saving one is liking it."""
        pieces = Piece.objects.filter(outfit__shopper=shopper).order_by("-outfit")
        found = pieces.values_list("outfit", "garment", "outfit__verdict")[:_VERDICTS_REMEMBERED]
        verdicts = {outfit: verdict or Verdict.LIKED for outfit, _, verdict in found}
        groups = group_pieces(piece[:2] for piece in found).items()
        judged = ((self.wardrobe.rows_of(ids), verdicts[outfit]) for outfit, ids in groups)
        return [(rows, verdict) for rows, verdict in judged if rows]

    def _liking(self) -> Floats:
        """Minus infinity for what may not be suggested."""
        taste, align = self.taste, self.stocked.align
        if not (taste and len(taste.snapshot)):
            return np.where(align(self.stocked.snapshot.on_sale), 0, -np.inf)
        appeal = align(taste_appeal(taste.scores, taste.allowed, taste.passed), -np.inf)
        return (
            appeal + outfit_appeal(self.outfit_index, self._verdicts) if self._verdicts else appeal
        )

    def _pictured(self) -> Floats:
        wardrobe, slots = self.wardrobe, self.outfit_index.traits.slots
        likeness = likeness_to(self.brief, wardrobe.setting_likeness, wardrobe.ids, slots)
        return _PICTURED * np.clip(likeness, -2.5, 2.5)
