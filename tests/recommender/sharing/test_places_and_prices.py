import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from recommender.sharing.places import PoolTable, choose_within, count_picks
from recommender.sharing.prices import Wishes, beats_empty_slot, fit_prices
from recommender.taste.selection import Groups, Variety, choose_varied

SHOPPERS, GARMENTS = 120, 10
ALONE = Variety(*[Groups(np.arange(GARMENTS))] * 3)


def table_for(sizes):
    """Pools 1 to 10 are garments, and two sizes of each follow. Size 0 is not known."""
    garments = np.arange(1, GARMENTS + 1)
    by_size = np.array([0 * garments, garments + GARMENTS, garments + 2 * GARMENTS])
    return PoolTable(garments, by_size, sizes[:, None], np.zeros(GARMENTS, int))


def choose(scores, table, places, count):
    scores = scores.copy()

    def ask(shoppers):
        chosen = choose_varied(scores[shoppers], ALONE, count)
        return chosen, scores[shoppers[:, None], chosen]

    return choose_within(places, table, scores, ask)


@pytest.mark.parametrize("seed", range(5))
def test_no_pool_is_overfilled_and_nobody_is_kept_from_a_better_garment_with_room(seed):
    rng = np.random.default_rng(seed)
    scores, table = rng.normal(size=(SHOPPERS, GARMENTS)), table_for(rng.integers(3, size=SHOPPERS))
    places = np.array([np.inf, *rng.integers(0, 60, GARMENTS), *rng.integers(0, 12, 2 * GARMENTS)])

    chosen = choose(scores, table, places, count=2)

    left = places - count_picks(table.of(np.nonzero(chosen >= 0)[0], chosen[chosen >= 0]), 31)
    assert left.min() == 0
    is_open = table.total(left == 0) == 0
    for own, picks, opens in zip(scores, chosen, is_open, strict=True):
        opens[picks[picks >= 0]] = False
        assert not (opens & (own > (own[picks].min() if picks.min() >= 0 else -np.inf))).any()


@pytest.mark.parametrize("seed", range(5))
def test_prices_bring_the_total_close_to_the_best_assignment(seed):
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(SHOPPERS, GARMENTS)) + rng.normal(0, 2, GARMENTS)
    scores -= scores.mean(axis=1, keepdims=True)
    table, places = table_for(np.zeros(SHOPPERS, int)), np.array([np.inf] + [20] * 30)
    seats = np.repeat(scores, 20, axis=1)
    best = seats[linear_sum_assignment(seats, maximize=True)].sum()

    prices, _ = fit_prices(Wishes.best_of(scores, table), ALONE, count=1, places=places)
    chosen = choose(scores - table.total(prices), table, places, count=1)

    assert np.take_along_axis(scores, chosen, 1).sum() > 0.98 * best


@pytest.mark.parametrize("seed", range(3))
def test_in_a_general_shortage_prices_alone_leave_places_for_the_last_shoppers(seed):
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(SHOPPERS, GARMENTS)) + rng.normal(size=GARMENTS)
    table, places = table_for(np.zeros(SHOPPERS, int)), np.array([np.inf] + [30] * 30)

    prices, _ = fit_prices(Wishes.best_of(scores, table), ALONE, count=6, places=places)

    best_first = -np.sort(table.total(prices) - scores)[:, :6]
    wanted = beats_empty_slot(best_first).sum(axis=1)
    assert 300 <= wanted.sum() <= 315
    assert (wanted > 0).mean() > 0.95


def test_shoppers_who_are_alike_are_not_priced_out_of_the_best_garments():
    scores = np.tile(np.linspace(3, 0, GARMENTS), (SHOPPERS, 1))
    table, places = table_for(np.zeros(SHOPPERS, int)), np.array([np.inf] + [40] * 30)

    prices, _ = fit_prices(Wishes.best_of(scores, table), ALONE, count=2, places=places)
    chosen = choose(scores - table.total(prices), table, places, count=2)

    assert np.bincount(chosen.ravel()).tolist() == [40] * 6
