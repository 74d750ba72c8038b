"""Outfits as the pages lay them out."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from catalog.models import Garment
from recommender.models import PhotoLike, Shopper
from recommender.outfits.composer import Composed
from recommender.outfits.described_garments import text_of, text_of_attributes
from recommender.outfits.dressing.aspects import Aspect, aspects_in
from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.dressing.plan import ONE_PIECE, SEPARATES, slots_worn
from recommender.outfits.dressing.traits import read_traits
from recommender.outfits.models import Outfit, signature_of
from recommender.outfits.reactions import noun_for

_LISTED_AS: dict[int, float] = {Slot.LAYER: Slot.OUTERWEAR - 0.5}
_NOUNS = {
    Slot.BOTTOM: "trousers or skirt",
    Slot.OUTERWEAR: "coat or jacket",
    Slot.LAYER: "cardigan or jumper",
}


class Tile(NamedTuple):
    """One place on a board. It holds a garment of the shop's, or else the shopper's own."""

    slot: int
    garment: Garment | None


@dataclass
class Board:
    garments: Sequence[Garment]
    missing: Sequence[Slot] = ()
    own: PhotoLike | None = None
    prompt: str = ""
    around: Garment | None = None
    reaction: Outfit | None = None
    keep: Collection[int] = ()
    seen: Sequence[int] = ()
    note: str = ""
    is_look: bool = False

    @cached_property
    def tiles(self) -> list[Tile]:
        texts = [text_of(garment) for garment in self.garments]
        texts += [text_of_attributes(self.own.attributes)] if self.own else []
        tiles = map(Tile, slots_worn(read_traits(texts)), [*self.garments, None])
        return sorted(tiles, key=lambda tile: _LISTED_AS.get(tile.slot, tile.slot))

    @property
    def columns(self) -> list[list[Tile]]:
        """The clothes, as they are worn, and beside them what goes over and with them."""
        clothes = [tile for tile in self.tiles if tile.slot in (*SEPARATES, *ONE_PIECE)]
        rest = [tile for tile in self.tiles if tile not in clothes]
        rest.sort(key=lambda tile: tile.slot == Slot.SHOES)
        return [column for column in (clothes, rest) if column]

    @property
    def title(self) -> str:
        """Its first two prints or colours, such as "Leopard and black"."""
        garments = (tile.garment for tile in self.tiles if tile.garment)
        worn = (_prints(garment) or garment.values_of("colour") for garment in garments)
        colours = list(dict.fromkeys(names[0].lower() for names in worn if names))
        if len(colours) == 1 and not self.own:
            return f"All in {colours[0]}"
        return " and ".join(colours[:2]).capitalize() or "An outfit"

    @property
    def total(self) -> Decimal | None:
        prices = [garment.price for garment in self.garments if garment.price is not None]
        return sum(prices, Decimal(0)) if prices else None

    @property
    def is_total_exact(self) -> bool:
        return all(g.price is not None and not g.has_dearer_sizes for g in self.garments)

    @property
    def own_noun(self) -> str:
        return noun_for(self.own) if self.own else ""

    @property
    def deleted_own_noun(self) -> str:
        """What the outfit was built on, if the shopper has since deleted its photo."""
        kept = self.reaction
        return kept.own_noun if kept and not (self.own or kept.own_garment_id) else ""

    @property
    def gaps(self) -> str:
        return ", and no ".join(map(_slot_noun, self.missing))

    @property
    def signature(self) -> str:
        return signature_of(garment.pk for garment in self.garments)


def _prints(garment: Garment) -> list[str]:
    words = garment.values_of("keyword")
    return [word for word in words if " " not in word and aspects_in(word) & Aspect.PATTERNED]


def _slot_noun(slot: Slot) -> str:
    return _NOUNS.get(slot, slot.name.lower())


def garments_of(outfits: Iterable[Composed]) -> list[list[Garment]]:
    """Each outfit's garments, by one query."""
    ids = [outfit.garment_ids for outfit in outfits]
    found = Garment.objects.in_bulk([pk for pieces in ids for pk in pieces])
    return [[found[pk] for pk in pieces if pk in found] for pieces in ids]


def attach_reactions(shopper: Shopper, boards: Sequence[Board]) -> None:
    outfits = shopper.outfits.filter(signature__in=[board.signature for board in boards])
    by_signature = {outfit.signature: outfit for outfit in outfits}
    for board in boards:
        board.reaction = by_signature.get(board.signature)
