"""Three ways to choose from scores: freely, within stock, or only to note what is wanted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Indices, Mask
from recommender.sharing.places import PoolTable, choose_within, count_picks
from recommender.sharing.prices import Fit, Wishes, beats_empty_slot, empty_slots, fit_prices
from recommender.sharing.stock_pools import StockPools
from recommender.shopper_group import ShopperGroup
from recommender.taste.selection import Variety, choose_varied

_ALREADY_THEIRS = 1000  # log-odds: more than variety ever sets a garment back

# Given each shopper's top pick and scores, the garments to wear with it. All are columns, or -1.
Completing = Callable[[Indices, Floats], Indices]


@dataclass(frozen=True, eq=False)
class Offer:
    """Some shoppers' scores for some garments, with minus infinity for what they may not have."""

    group: ShopperGroup
    rows: Indices  # of the snapshot, one for each column
    scores: Floats  # less each shopper's base
    variety: Variety
    count: int
    complete: Completing | None = None

    @property
    def log_odds(self) -> Floats:
        """The scores in full, so that one shopper's can be compared with another's."""
        return np.add(self.scores, self.group.tastes.base[:, None], dtype=np.float32)

    @cached_property
    def lots(self) -> Floats:
        """A tiny number for each shopper, so that a tie does not go to the lowest id."""
        ids = np.array([shopper.pk for shopper in self.group.shoppers])
        return 1e-4 * (ids * np.sqrt(2) % 1)[:, None]

    def pools_in(self, pools: StockPools) -> PoolTable:
        engine = self.group.engine
        items = [engine.fitted.items[row] for row in self.rows.tolist()]
        return pools.table(engine.snapshot.ids[self.rows], items, self.group.needs)

    def strike_out(self, chosen: Indices) -> None:
        self.scores[np.nonzero(chosen >= 0)[0], chosen[chosen >= 0]] = -np.inf


class Chooser:
    """Gives each shopper their best, however many others get the same."""

    def choose(self, offer: Offer) -> tuple[Indices, Indices]:
        """Each shopper's picks and look, as columns or -1. The offer's scores are overwritten."""
        if not offer.complete:
            chosen = choose_varied(offer.scores, offer.variety, offer.count)
            return chosen, chosen[:, :0]
        chosen = choose_varied(offer.scores.copy(), offer.variety, offer.count)
        offer.strike_out(chosen)
        return chosen, offer.complete(chosen[:, 0], offer.scores)

    def copy(self) -> "Chooser":
        """One whose choices leave this one as it is."""
        return self


FREELY = Chooser()


class Survey(Chooser):
    """Gives nothing, and notes what a sample of shoppers would like."""

    def __init__(self, pools: StockPools) -> None:
        self._pools = pools
        self._wishes: list[Wishes] = []
        self._latest: Offer | None = None
        self._asked = 0

    def __len__(self) -> int:
        return sum(len(wishes.scores) for wishes in self._wishes)

    def choose(self, offer: Offer) -> tuple[Indices, Indices]:
        if self._latest and not np.array_equal(self._latest.rows, offer.rows):
            self._wishes.clear()  # The catalogue has changed, and with it the columns.
        self._wishes.append(Wishes.best_of(offer.log_odds, offer.pools_in(self._pools)))
        self._latest, self._asked = offer, self._asked + len(offer.scores)
        nothing = np.empty((len(offer.scores), 0), int)
        return nothing, nothing

    def fit(self, *, places: Floats, share: float) -> Fit:
        """For an audience of which this share was surveyed."""
        if not (offer := self._latest):
            return Fit(*np.zeros((2, len(places)), np.float32))
        share *= len(self) / self._asked
        self._wishes = [Wishes.joined(self._wishes)]
        fit = fit_prices(self._wishes[0], offer.variety, count=offer.count, places=places * share)
        return Fit(fit.prices, fit.demand / share)


@dataclass(eq=False)
class StockChooser(Chooser):
    """Subtracts prices from the scores, and gives out no more places than there are.

    Arrays have an entry for each pool.
    """

    pools: StockPools
    places: Floats  # before this mailing took any
    prices: Floats
    demand: Floats  # what the whole audience's picks are expected to take
    picked: Floats  # what picks have taken so far
    in_looks: Floats  # what looks have taken so far

    @property
    def left(self) -> Floats:
        return np.maximum(self.places - self.picked - self.in_looks, 0)

    def choose(self, offer: Offer) -> tuple[Indices, Indices]:
        table = offer.pools_in(self.pools)
        chosen = self._choose_picks(offer, table)
        self.picked += self._count(table, chosen)
        if not offer.complete:
            return chosen, chosen[:, :0]
        offer.strike_out(chosen)
        look = self._choose_looks(offer, table, chosen[:, 0], offer.complete)
        self.in_looks += self._count(table, look)
        return chosen, look

    def copy(self) -> "StockChooser":
        return replace(self, picked=self.picked.copy(), in_looks=self.in_looks.copy())

    def _choose_picks(self, offer: Offer, table: PoolTable) -> Indices:
        left = self.left
        charges = table.total(np.where(left > 0, self.prices, np.inf))
        chosen = _choose_keenest(offer, table, offer.log_odds - charges, left, charges > 0)
        if (chosen < 0).any():
            chosen = self._fill_empty_slots(offer, table, chosen)
        # A price decides who gets a garment, but not which of their picks leads their mail.
        cells = np.arange(len(chosen))[:, None], chosen
        is_in_order = ((charges[cells] == 0) & (chosen >= 0)).all(axis=1, keepdims=True)
        worth = np.where(chosen >= 0, offer.scores[cells], -np.inf)
        order = np.argsort(np.where(is_in_order, 0, -worth), stable=True)
        return np.take_along_axis(chosen, order, 1)

    def _fill_empty_slots(self, offer: Offer, table: PoolTable, chosen: Indices) -> Indices:
        """Places that a price has left over go free to those who have too few picks."""
        taken = self._count(table, chosen)
        spare = self._spare(taken)
        if not (spare[self.prices > 0] > 0).any():
            return chosen
        scores = offer.log_odds - table.total(np.where(spare > 0, 0, np.inf))
        is_short = (chosen < 0).any(axis=1)
        scores[~is_short] = -np.inf
        cells = np.nonzero(chosen >= 0)[0], chosen[chosen >= 0]
        scores[cells] = offer.scores[cells] + _ALREADY_THEIRS
        return _choose_keenest(offer, table, scores, taken + spare, np.zeros(scores.shape, bool))

    def _choose_looks(
        self, offer: Offer, table: PoolTable, anchors: Indices, complete: Completing
    ) -> Indices:
        spare = self._spare()
        scores = offer.scores - table.total(np.where(spare > 0, 0, np.inf))

        def ask(shoppers: Indices) -> tuple[Indices, Floats]:
            look = complete(anchors[shoppers], scores[shoppers])
            return look, scores[shoppers[:, None], look] + offer.lots[shoppers]

        return choose_within(spare, table, scores, ask)

    def _spare(self, taken: Indices | int = 0) -> Floats:
        """The places, once these are taken too, that no shopper to come is expected to pick."""
        to_come = np.ceil(np.maximum(self.demand - self.picked - taken, 0))
        return np.maximum(self.left - taken - to_come, 0)

    def _count(self, table: PoolTable, chosen: Indices) -> Indices:
        pools = table.of(np.nonzero(chosen >= 0)[0], chosen[chosen >= 0])
        return count_picks(pools, len(self.pools))


def _choose_keenest(
    offer: Offer, table: PoolTable, scores: Floats, places: Floats, is_priced: Mask
) -> Indices:
    """Keenness is a pick's lead over the shopper's next best."""

    def ask(shoppers: Indices) -> tuple[Indices, Floats]:
        rest = scores[shoppers]
        chosen = choose_varied(rest, offer.variety, offer.count)
        np.put_along_axis(rest, chosen[:, -1:], -np.inf, 1)
        next_best = rest.max(axis=1, initial=empty_slots(offer.count)[-1], keepdims=True)
        cells = shoppers[:, None], chosen
        chosen[is_priced[cells] & ~beats_empty_slot(scores[cells])] = -1
        return chosen, scores[cells] - next_best + offer.lots[shoppers]

    return choose_within(places, table, scores, ask)
