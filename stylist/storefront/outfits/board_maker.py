"""From what a shopper asks for to the boards that they see."""

from collections.abc import Sequence
from dataclasses import replace

from catalog.models import Garment
from recommender.models import PhotoLike, Shopper
from recommender.outfits.composer import Composed, OutfitComposer
from recommender.outfits.dressing.prompts import Wish
from recommender.outfits.dressing.traits import MEN, WOMEN
from stylist.shop.models import Shop
from stylist.storefront.outfits.boards import Board, attach_reactions, garments_of, slot_noun
from stylist.storefront.outfits.own_garments import own_garment

_DEPARTMENTS = {WOMEN: "Womenswear", MEN: "Menswear"}


class BoardMaker:
    def __init__(
        self,
        shopper: Shopper,
        *,
        prompt: str = "",
        around: Garment | None = None,
        own: PhotoLike | None = None,
    ) -> None:
        self._shopper = shopper
        self._blank = Board([], prompt=prompt, around=None if own else around, own=own)
        anchor = own_garment(own) if own else around.pk if around else None
        self.composer = OutfitComposer(shopper, prompt=prompt, around=anchor)

    def boards(self, count: int) -> list[Board]:
        return self._lay_out(self.composer.outfits(count))

    def swap(self, board: Board, out: int) -> Board:
        ids = [garment.pk for garment in board.garments]
        found = self.composer.swap(ids, out, seen=board.seen)
        note = "Nothing else that we have goes with the rest."
        return self._after(board, [found] if found else [], [out], note)

    def restyle(self, board: Board) -> Board:
        """Another outfit with the pieces that the shopper has marked to keep."""
        ids = [garment.pk for garment in board.garments]
        found = self.composer.outfits(1, keep=list(board.keep), seen=[*board.seen, *ids])
        changed = [outfit for outfit in found if set(outfit.garment_ids) != set(ids)]
        return self._after(board, changed, ids, "We found no other way to wear these.")

    def understood(self, shop: Shop) -> list[str]:
        """What the prompt was taken to mean, so that a misreading shows."""
        brief, budget = self.composer.brief, self.composer.budget
        parts = [
            *(setting.name for setting in brief.settings),
            _DEPARTMENTS.get(brief.department, ""),
            *map(_describe, brief.wishes),
            *(f"no {_describe(refusal)}" for refusal in brief.refusals),
            f"up to {shop.money(brief.budget)}" if budget else "",
        ]
        return list(dict.fromkeys(filter(None, parts)))

    def not_found(self, boards: Sequence[Board]) -> list[str]:
        shown = [garment.pk for board in boards for garment in board.garments]
        return [_describe(wish) for wish in self.composer.unmet_wishes(shown)]

    def _after(self, board: Board, found: list[Composed], dropped: list[int], note: str) -> Board:
        if not found:
            return replace(board, note=note)
        [changed] = self._lay_out(found)
        return replace(changed, keep=board.keep, seen=[*board.seen, *dropped])

    def _lay_out(self, outfits: Sequence[Composed]) -> list[Board]:
        boards = [
            replace(self._blank, garments=garments, missing=outfit.missing)
            for outfit, garments in zip(outfits, garments_of(outfits), strict=True)
        ]
        attach_reactions(self._shopper, boards)
        return boards


def _describe(wish: Wish) -> str:
    described = [(kind, name) for kind, name in wish.values if kind != "style"]
    words = [f"{name} sleeve" if kind == "sleeve" else name for kind, name in described]
    if wish.slot is not None:
        words.append(wish.called or dict(wish.values).get("style") or slot_noun(wish.slot))
    return " ".join(words).lower()
