"""From what a shopper asks for to the boards that they see."""

from collections.abc import Sequence
from dataclasses import replace

from catalog.models import Garment
from recommender.models import PhotoLike, Shopper
from recommender.outfits.composer import Composed, OutfitComposer
from recommender.outfits.demands import Badges
from stylist.shop.models import Shop
from stylist.storefront.outfits.boards import Board, attach_reactions, garments_of
from stylist.storefront.outfits.own_garments import own_garment

OUTFITS_A_PAGE = 3


class BoardMaker:
    def __init__(
        self,
        shopper: Shopper | None,
        *,
        prompt: str = "",
        around: Garment | None = None,
        own: PhotoLike | None = None,
        shown: Sequence[int] = (),
    ) -> None:
        self._shopper = shopper
        self._blank = Board([], prompt=prompt, around=None if own else around, own=own)
        anchor = own_garment(own) if own else around.pk if around else None
        self.composer = OutfitComposer(shopper, prompt=prompt, around=anchor, shown=shown)

    def boards(self, count: int) -> list[Board]:
        return self._lay_out(self.composer.outfits(count))

    def boards_and_badges(self, count: int, shop: Shop) -> tuple[list[Board], Badges]:
        outfits = self.composer.outfits(count)
        return self._lay_out(outfits), self.composer.badges(outfits, shop.money)

    def swap(self, board: Board, out: int) -> Board:
        ids = self.composer.swap([garment.pk for garment in board.garments], out, seen=board.seen)
        found = [Composed(ids, tuple(board.missing))] if ids else []
        return self._after(board, found, [out], "Nothing else that we have goes with the rest.")

    def restyle(self, board: Board) -> Board:
        """Another outfit with the pieces that the shopper has marked to keep."""
        ids = [garment.pk for garment in board.garments]
        found = self.composer.outfits(1, keep=list(board.keep), seen=[*board.seen, *ids])
        changed = [outfit for outfit in found if set(outfit.garment_ids) != set(ids)]
        return self._after(board, changed, ids, "We found no other way to wear these.")

    def _after(self, board: Board, found: list[Composed], dropped: list[int], note: str) -> Board:
        if not found:
            return replace(board, note=note)
        [changed] = self._lay_out(found)
        return replace(changed, keep=board.keep, seen=[*board.seen, *dropped])

    def _lay_out(self, outfits: Sequence[Composed]) -> list[Board]:
        boards = [
            replace(self._blank, garments=garments, missing=outfit.missing, is_look=outfit.is_look)
            for outfit, garments in zip(outfits, garments_of(outfits), strict=True)
        ]
        if self._shopper:
            attach_reactions(self._shopper, boards)
        return boards
