"""Some garments on their way into the online shop's basket, each in a size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from catalog.formats.size_cells import in_size_order
from catalog.models import Garment
from catalog.variants import SizeLink
from recommender.sizes import is_one_size
from stylist.shop.links import Sizes, basket_sizes, fitting
from stylist.shop.models import Shop


class Piece(NamedTuple):
    garment: Garment
    sizes: list[SizeLink]  # Empty if it cannot be added.
    store_id: str  # That of the chosen size, or a blank.


@dataclass
class Basket:
    shop: Shop
    pieces: list[Piece]

    @classmethod
    def of(
        cls, garments: Sequence[Garment], shop: Shop, sizes: Sizes, chosen: Mapping[str, str] = {}
    ) -> "Basket":
        """`chosen` has what the shopper has picked, by `size-` and a garment's id."""
        return cls(shop, [_piece(g, sizes, chosen.get(f"size-{g.pk}")) for g in garments])

    @property
    def addable(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.sizes]

    @property
    def link(self) -> str:
        """Blank until every piece that can be added has a size."""
        pieces = self.addable
        if not (pieces and all(piece.store_id for piece in pieces)):
            return ""
        return self.shop.link_to_basket(pieces[0].garment, [piece.store_id for piece in pieces])

    @property
    def is_whole(self) -> bool:
        return len(self.addable) == len(self.pieces)


def _piece(garment: Garment, sizes: Sizes, chosen: str | None) -> Piece:
    """Nobody is sent to pay for a size that was guessed from several, or is merely the last."""
    offered = basket_sizes(garment) if garment.status == Garment.Status.PUBLISHED else []
    order = list(in_size_order(tuple(link.size for link in offered)))
    offered.sort(key=lambda link: order.index(link.size))
    if chosen is not None:
        suited = [link for link in offered if link.store_id == chosen]
    else:
        unsized = [link for link in offered if not link.size or is_one_size(link.size)]
        suited = fitting(garment, offered, sizes) or unsized
    return Piece(garment, offered, suited[0].store_id if len(suited) == 1 else "")
