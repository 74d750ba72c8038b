"""Which slots an outfit should have."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from recommender.outfits.dressing.aspects import Aspect
from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.dressing.traits import Traits

SEPARATES = (Slot.TOP, Slot.BOTTOM)
ONE_PIECE = (Slot.DRESS,)
_FINISHING = (Slot.SHOES, Slot.LAYER, Slot.OUTERWEAR, Slot.BAG, Slot.ACCESSORY)


@dataclass(frozen=True)
class Plan:
    """Clothes and shoes are needed unless unwanted. Extras are added where they suit."""

    wanted: frozenset[Slot] = frozenset()
    unwanted: frozenset[Slot] = frozenset()
    extras: frozenset[Slot] = frozenset({Slot.OUTERWEAR, Slot.BAG})

    def shapes(self, filled: Collection[int]) -> list[tuple[Slot, ...]]:
        """A top and a bottom, a dress, or either."""
        either = [SEPARATES, ONE_PIECE]
        for deciding in (filled, self.wanted):
            if shapes := [shape for shape in either if any(slot in deciding for slot in shape)]:
                return shapes
        return [shape for shape in either if self.unwanted.isdisjoint(shape)] or either

    def steps(self, shape: Sequence[Slot], filled: Collection[int]) -> tuple[list[Slot], ...]:
        """The slots still needed, and those to add where they suit."""
        needed = {*shape, *({Slot.SHOES} - self.unwanted), *self.wanted}
        empty = [slot for slot in (*shape, *_FINISHING) if slot not in filled]
        extras = self.extras - self.unwanted - needed
        return [slot for slot in empty if slot in needed], [s for s in empty if s in extras]


def slots_worn(traits: Traits, *, is_layered: bool = False) -> list[int]:
    """The slot that each piece of one outfit fills. Over another top, a jumper is the layer."""
    slots, is_pullover = traits.slots.copy(), traits.having(Aspect.PULLOVER)
    if (is_layered and Slot.LAYER not in slots) or (slots[~is_pullover] == Slot.TOP).any():
        slots[is_pullover] = Slot.LAYER
    return slots.tolist()
