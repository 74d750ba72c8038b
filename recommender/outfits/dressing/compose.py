"""Several different outfits: the shop's own looks first, and then ones built on lead garments."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain

import numpy as np

from core.arrays import Indices
from recommender.outfits.dressing.beam_search import Draft, Search, best
from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.dressing.plan import ONE_PIECE, SEPARATES, Plan, slots_worn

NO_LOOKS = np.zeros((0, 1), np.intp)

_LOOKS_TRIED = 4
_LEADS_A_SHAPE = 3
_LEADS_CONSIDERED = 200
_LIKE_ANOTHER_LEAD = 0.5
_WHOLE_BUDGET = 8.0  # what spending it all would cost a thrifty lead, in appeal
# Setbacks in appeal for what an earlier outfit used. They are small, so repeats can happen.
_SAME_PRODUCT = 1.5
_SAME_FINISH = 0.35
_SAME_MOOD = 0.5
_SAME_SHAPE = 0.15


def compose(
    search: Search,
    plan: Plan,
    *,
    count: int,
    kept: Sequence[int] = (),
    looks: Indices = NO_LOOKS,
    refused: Collection[frozenset[int]] = (),
    accepts_look: Callable[[Draft], bool] = lambda draft: True,
) -> list[Draft]:
    """Up to `count` outfits around the kept rows, the fullest first. None is one of `refused`.

    `looks` has the rows of each look that may be offered, padded with -1. This uses the search up:
    it lowers the appeal of each piece that it chooses.
    """
    chosen: list[Draft] = []
    taken = set(refused)
    while len(chosen) < count:
        if chosen:
            _set_back_repeats(search, [row for row in chosen[-1].rows if row not in kept])
        whole = filter(accepts_look, _from_looks(search, plan, looks, chosen))
        best_first = chain(whole, _composed(search, plan, kept, chosen))
        found = next((outfit for outfit in best_first if frozenset(outfit.rows) not in taken), None)
        if found is None:
            break
        chosen.append(found)
        taken.add(frozenset(found.rows))
    chosen.sort(key=lambda outfit: (not outfit.is_look, _gaps(outfit)))
    # Outfits that lack clothes are shown only when there is no other.
    return [outfit for outfit in chosen if _is_dressed(outfit) or not _is_dressed(chosen[0])]


def _finished(
    search: Search, plan: Plan, rows: Sequence[int], *, with_extras: bool
) -> Iterator[Draft]:
    """The best ways to make an outfit of these rows, in each shape that they allow."""
    is_layered = {Slot.TOP, Slot.LAYER} <= plan.wanted
    filled = slots_worn(search.outfit_index.traits[list(rows)], is_layered=is_layered)
    for shape in plan.shapes(filled):
        needed, extras = plan.steps(shape, filled)
        found = search.complete(rows, needed, extras if with_extras else ())
        yield from (outfit for outfit in found if Slot.DRESS not in outfit.missing)


def _from_looks(search: Search, plan: Plan, looks: Indices, chosen: list[Draft]) -> Iterator[Draft]:
    """The most appealing looks that are not yet shown, each with any slot that it lacks filled."""
    is_piece = looks >= 0
    appeals = np.nan_to_num(search.appeal[looks], neginf=0)
    merits = (appeals * is_piece).sum(axis=1) / is_piece.sum(axis=1)
    for outfit in chosen:
        merits[(np.isin(looks, outfit.rows) | ~is_piece).all(axis=1)] = -np.inf
    for look in looks[best(merits, _LOOKS_TRIED)]:
        found = _finished(search, plan, look[look >= 0].tolist(), with_extras=False)
        if dressed := list(filter(_is_dressed, found)):
            yield min(dressed, key=_rank)._replace(is_look=True)


def _composed(
    search: Search, plan: Plan, kept: Sequence[int], chosen: list[Draft]
) -> Iterator[Draft]:
    """Best first. Extras are looked for last, unless it may take them to reach the budget."""
    starts = [kept] if kept else [[lead] for lead in _all_leads(search, plan)]
    at_once = search.budget.least > 0
    found = (o for rows in starts for o in _finished(search, plan, rows, with_extras=at_once))
    for outfit in sorted(found, key=_rank):
        if not any(set(outfit.rows) <= set(earlier.rows) for earlier in chosen):
            yield from _finished(search, plan, outfit.rows, with_extras=True)


def _all_leads(search: Search, plan: Plan) -> Iterator[int]:
    for shape in plan.shapes([]):
        stocked = [slot for slot in shape if len(search.pools[slot].rows)]
        named = [slot for slot in stocked if slot in plan.wanted]
        for slot in (named or stocked)[:1]:
            yield from _leads(search, slot)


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
    # The most appealing may all leave too little for the rest.
    if np.isfinite(search.budget.most) and len(pool):
        shares = search.stock.cents[pool] / search.budget.most
        yield int(pool[(search.appeal[pool] - _WHOLE_BUDGET * shares).argmax()])


def _set_back_repeats(search: Search, rows: list[int]) -> None:
    if not rows:
        return
    vectors, slots = search.outfit_index.vectors, search.outfit_index.traits.slots
    # The right shoes or jacket twice are better than the wrong ones once.
    setbacks = np.where(
        (slots == Slot.SHOES) | (slots == Slot.OUTERWEAR), _SAME_FINISH, _SAME_PRODUCT
    )
    search.appeal -= setbacks * np.isin(search.stock.products, search.stock.products[rows])
    search.appeal -= _SAME_MOOD * np.maximum(vectors @ vectors[rows].mean(axis=0), 0)
    shape = ONE_PIECE if Slot.DRESS in slots[rows] else SEPARATES
    search.appeal -= _SAME_SHAPE * np.isin(slots, shape)


def _is_dressed(outfit: Draft) -> bool:
    return not set(outfit.missing) & set(SEPARATES)


def _rank(outfit: Draft) -> tuple[int, float]:
    return _gaps(outfit), -outfit.score


def _gaps(outfit: Draft) -> int:
    return len(outfit.missing) + len(Slot) * (not _is_dressed(outfit))
