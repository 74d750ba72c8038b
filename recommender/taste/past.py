"""The shop's record, which can be wound back to see what would have been suggested."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from core.arrays import Floats, Mask
from recommender.taste.assortment import Assortment
from recommender.taste.cohorts import Crowd, learn_crowd
from recommender.taste.demand import learn_demand, runaway_shares
from recommender.taste.history import History
from recommender.taste.model import Settings, TasteModel
from recommender.taste.together import learn_together

# With fewer, "shoppers like you" would mostly be the shopper.
FEWEST_SHOPPERS = 20
# More would cost time and memory, and change the crowd's sums next to nothing.
_MOST_IN_A_CROWD = 10_000
_LEAST_SHELF_LIFE = 28  # days


@dataclass(frozen=True, eq=False)
class Past:
    history: History  # of shoppers in random order, with their departments as they stated them
    assortment: Assortment
    launched: Floats  # the day on which each garment went on sale: minus infinity if long ago
    similar_products: sparse.csr_array

    def until(self, day: float) -> "Past":
        """As things stood before this day.

        Past stock is not recorded, and today's would give away what went on to sell. So what was
        lately launched or judged is taken to have been on sale.
        """
        history = self.history.where(self.history.days < day)
        latest = np.where(self.launched < day, self.launched, -np.inf)
        np.maximum.at(latest, history.garments, history.days)
        assortment = replace(self.assortment, on_sale=latest >= day - self._shelf_life)
        launched = np.where(np.isfinite(latest), self.launched, np.inf)
        return Past(history, assortment, launched, self.similar_products)

    @cached_property
    def _shelf_life(self) -> float:
        """The days back to a verdict on as many garments as are now on sale and have one."""
        latest = np.full(len(self.assortment), -np.inf)
        np.maximum.at(latest, self.history.garments, self.history.days)
        on_sale = np.count_nonzero(self.assortment.on_sale & np.isfinite(latest))
        days = np.ptp(np.sort(latest)[-on_sale:]) if on_sale else 0
        return max(float(days) + 1, _LEAST_SHELF_LIFE)

    def of_shoppers(self, chosen: Mask) -> History:
        return self.history.of_shoppers(chosen).with_departments(self.assortment)

    @cached_property
    def unprompted(self) -> History:
        """What the shop may learn from. Likes of its own suggestions would only echo them."""
        return self.history.where(~self.history.prompted).with_departments(self.assortment)

    @cached_property
    def sample(self) -> History:
        """Enough of the shoppers with a like to stand for all of them.

        A runaway success is left out: that everyone buys it says nothing of their tastes.
        """
        history = self.unprompted.where(self._runaway_shares == 1)
        has_likes = history.has_likes
        return history.of_shoppers(has_likes & (np.cumsum(has_likes) <= _MOST_IN_A_CROWD))

    @property
    def has_a_crowd(self) -> bool:
        return len(self.sample) >= FEWEST_SHOPPERS and len(self.assortment.columns) > 0

    def model(self, settings: Settings) -> TasteModel:
        assortment = self.assortment
        crowd = Crowd.empty(len(assortment.columns))
        if self.has_a_crowd:
            crowd = learn_crowd(self.sample, assortment)
        draws = np.random.default_rng(0).random(len(self._runaway_shares))
        demand = learn_demand(
            self.unprompted.where(draws < self._runaway_shares), assortment, self.launched
        )
        together = learn_together(self.unprompted, assortment, self.similar_products)
        return TasteModel(assortment, settings, crowd, demand, together)

    @cached_property
    def _runaway_shares(self) -> Floats:
        return runaway_shares(self.unprompted, self.assortment)


def later_choices(past: Past, earlier: Past, chosen: Mask) -> History:
    """Those of the `chosen` verdicts that suggestions made from `earlier` could have foreseen.

    They are by shoppers who had a like by then, of products on sale that were new to them.
    """
    later, products = past.history.where(chosen), past.assortment.products
    before, width = earlier.history, past.assortment.product_count
    had = (before.shoppers * width + products[before.garments])[before.liked | before.bought]
    is_new = ~np.isin(later.shoppers * width + products[later.garments], had)
    is_sold = np.bincount(products, earlier.assortment.on_sale)[products] > 0
    return later.where(is_new & is_sold[later.garments] & before.has_likes[later.shoppers])
