"""How many customers would have bought one of their six picks, in the shop's last weeks."""

from typing import TypedDict

import numpy as np

from core.arrays import Floats, sums_by
from recommender.taste.fit import fit_model
from recommender.taste.history import History
from recommender.taste.past import FEWEST_SHOPPERS, Past, later_choices
from recommender.taste.scores import Scorer
from recommender.taste.selection import RUN, Variety, choose_varied

_USUAL_DAYS = 28
_ENOUGH_PURCHASES = 1000  # a quiet shop looks further back, up to a quarter of its history
_MOST_CUSTOMERS = 5000
_CELLS_A_CHUNK = 5_000_000


class Backtest(TypedDict):
    first_day: int  # counted as `History.days` are
    last_day: int
    customers: int
    stylist: int  # how many of the customers bought one of the six
    best_sellers: int


def run_backtest(past: Past) -> Backtest | None:
    """Nothing from the last weeks is used to choose, not even the weights."""
    history = past.history
    purchases, days = history.liked & history.bought, np.floor(history.days)
    if not purchases.any():
        return None
    first, last = _last_weeks(np.sort(days[purchases]))
    earlier = past.until(first)
    later = later_choices(past, earlier, purchases & (days >= first))
    returned = np.flatnonzero(later.count(later.liked))[:_MOST_CUSTOMERS]
    if len(returned) < FEWEST_SHOPPERS:
        return None

    model, assortment = fit_model(earlier), earlier.assortment
    rows = np.flatnonzero(assortment.on_sale)
    scorer, variety = Scorer(model, rows), Variety.among(assortment, rows)
    sales = _sales(earlier, since=first - 2 * (last + 1 - first))[rows]
    hits = np.zeros(2, int)
    for chunk in np.array_split(returned, 1 + len(returned) * len(rows) // _CELLS_A_CHUNK):
        theirs = np.isin(np.arange(len(history)), chunk)
        known, bought = earlier.of_shoppers(theirs), later.of_shoppers(theirs)
        allowed = _may_be_mailed(known, earlier)[:, rows]
        ours = choose_varied(
            np.where(allowed, scorer.score(model.learn(known)), -np.inf), variety, RUN
        )
        best = choose_varied(np.where(allowed, sales, -np.inf), variety.of_products_only(), RUN)
        wanted = bought.count_products(bought.liked, assortment)[:, assortment.products[rows]]
        for method, picks in enumerate((ours, best)):
            is_hit = np.take_along_axis(wanted.toarray(), picks, axis=1) * (picks >= 0)
            hits[method] += is_hit.any(axis=1).sum()
    stylist, best_sellers = hits.tolist()
    return Backtest(
        first_day=first,
        last_day=last,
        customers=len(returned),
        stylist=stylist,
        best_sellers=best_sellers,
    )


def _last_weeks(days: Floats) -> tuple[int, int]:
    """The first and last day of the test, given the day of every purchase in order."""
    last = int(days[-1])
    wanted = max(_USUAL_DAYS, last - days[-_ENOUGH_PURCHASES:][0])
    return last + 1 - int(max(min(wanted, (last + 1 - days[0]) / 4), 1)), last


def _sales(earlier: Past, since: float) -> Floats:
    """For each garment, its product's purchases. Older ones only break ties."""
    history, products = earlier.history, earlier.assortment.products
    weights = history.bought * np.where(history.days >= since, 1, 1e-6)
    return sums_by(products[history.garments], weights, len(products))[products]


def _may_be_mailed(known: History, earlier: Past) -> np.ndarray:
    """(shoppers, garments). Sizes, budgets and rules are left out: their past is not recorded."""
    assortment = earlier.assortment
    allowed = assortment.in_department[known.profiles.departments]
    allowed[known.shoppers, known.garments] = False
    allowed[known.bought_products(assortment)] = False
    return allowed
