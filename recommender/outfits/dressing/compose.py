"""Several different outfits: choose lead garments, complete each, keep the best, and go again."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from recommender.outfits.dressing.beam_search import Draft, Search, best
from recommender.outfits.dressing.outfit_index import OutfitIndex
from recommender.outfits.dressing.rules import wearable
from recommender.outfits.dressing.traits import Slot

SEPARATES = (Slot.TOP, Slot.BOTTOM)
ONE_PIECE = (Slot.DRESS,)
_FINISHING = (Slot.SHOES, Slot.OUTERWEAR, Slot.BAG, Slot.ACCESSORY)

_LEADS_A_SHAPE = 3
_LEADS_CONSIDERED = 200
_LIKE_ANOTHER_LEAD = 0.5
# Setbacks in appeal for what an earlier outfit used. They are small, so repeats can happen.
_SAME_PRODUCT = 1.2
_SAME_MOOD = 0.5
_SAME_SHAPE = 0.15


@dataclass(frozen=True)
class Plan:
    """Which slots an outfit should have. Without a word on them, shoes and clothes are needed."""

    wanted: frozenset[Slot] = frozenset()
    unwanted: frozenset[Slot] = frozenset()

    def shapes(self, filled: Collection[int]) -> list[tuple[Slot, ...]]:
        """A top and a bottom, a dress, or either."""
        either = [SEPARATES, ONE_PIECE]
        for deciding in (filled, self.wanted):
            if shapes := [shape for shape in either if any(slot in deciding for slot in shape)]:
                return shapes
        return [shape for shape in either if self.unwanted.isdisjoint(shape)] or either

    def steps(self, shape: Sequence[Slot], filled: Collection[int]) -> tuple[list[Slot], ...]:
        """The slots still needed, and those to add where they suit."""
        left_out = {*self.unwanted, Slot.ACCESSORY} - self.wanted
        rest = [slot for slot in _FINISHING if slot not in left_out]
        empty = [slot for slot in (*shape, *rest) if slot not in filled]
        needed = [slot for slot in empty if slot in (*shape, Slot.SHOES, *self.wanted)]
        return needed, [slot for slot in empty if slot not in needed]


def compose(
    search: Search,
    plan: Plan,
    *,
    count: int,
    kept: Sequence[int] = (),
    refused: Collection[frozenset[int]] = (),
) -> list[Draft]:
    """Up to `count` outfits around the kept rows, the fullest first. None is one of `refused`.

    This uses the search up: it lowers the appeal of each piece that it chooses.
    """
    chosen: list[Draft] = []
    while len(chosen) < count:
        if chosen:
            _tire_of(search, [row for row in chosen[-1].rows if row not in kept])
        taken = {*refused, *(frozenset(outfit.rows) for outfit in chosen)}
        found = [o for o in _attempts(search, plan, kept) if frozenset(o.rows) not in taken]
        if not found:
            break
        chosen.append(max(found, key=lambda outfit: (-_gaps(outfit), outfit.score)))
    # Incomplete outfits are shown only when there is no complete one.
    return [outfit for outfit in chosen if _is_dressed(outfit) or not _is_dressed(chosen[0])]


def wearable_together(outfit_index: OutfitIndex, rows: Sequence[int]) -> list[int]:
    """These rows, less any that cannot be worn with one before it."""
    kept: list[int] = []
    for row in rows:
        slots = set(outfit_index.traits.slots[[*kept, row]].tolist())
        overdressed = Slot.DRESS in slots and not slots.isdisjoint(SEPARATES)
        conflicts = outfit_index.conflicts(np.array(kept, np.intp), np.array([row])).any()
        if wearable(outfit_index.traits[row]) and not overdressed and not conflicts:
            kept.append(row)
    return kept


def _attempts(search: Search, plan: Plan, kept: Sequence[int]) -> Iterator[Draft]:
    filled = search.outfit_index.traits.slots[list(kept)].tolist()
    for shape in plan.shapes(filled):
        if kept:
            found = search.complete(kept, *plan.steps(shape, filled))
            yield from (outfit for outfit in found if Slot.DRESS not in outfit.missing)
            continue
        stocked = [slot for slot in shape if len(search.pools[slot].rows)]
        named = [slot for slot in stocked if slot in plan.wanted]
        for slot in (named or stocked)[:1]:
            for lead in _leads(search, slot):
                yield from search.complete([lead], *plan.steps(shape, [slot]))


def _leads(search: Search, slot: Slot) -> Iterator[int]:
    """The most appealing garments of a slot, each unlike those before it."""
    pool = search.pools[slot].rows
    rows = pool[best(search.appeal[pool], _LEADS_CONSIDERED)]
    appeal, vectors = search.appeal[rows], search.outfit_index.vectors[rows]
    for _ in range(min(_LEADS_A_SHAPE, len(rows))):
        lead = appeal.argmax()
        yield int(rows[lead])
        appeal -= _LIKE_ANOTHER_LEAD * np.maximum(vectors @ vectors[lead], 0) ** 2
        appeal[lead] = -np.inf


def _tire_of(search: Search, rows: list[int]) -> None:
    if not rows:
        return
    outfit_index = search.outfit_index
    search.appeal -= _SAME_PRODUCT * np.isin(outfit_index.products, outfit_index.products[rows])
    search.appeal -= _SAME_MOOD * np.maximum(
        outfit_index.vectors @ outfit_index.vectors[rows].mean(axis=0), 0
    )
    shape = ONE_PIECE if Slot.DRESS in outfit_index.traits.slots[rows] else SEPARATES
    search.appeal -= _SAME_SHAPE * np.isin(outfit_index.traits.slots, shape)


def _is_dressed(outfit: Draft) -> bool:
    return not set(outfit.missing) & set(SEPARATES)


def _gaps(outfit: Draft) -> int:
    return len(outfit.missing) + len(Slot) * (not _is_dressed(outfit))
