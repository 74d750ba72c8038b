"""The terms beside the attributes, on planted histories."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.taste.cohorts import Crowd
from recommender.taste.fit import fit_model
from recommender.taste.model import PAPER, Settings, TasteModel
from recommender.taste.scores import DepartmentScorer, named_terms
from recommender.taste.time_trial import fit_over_time
from tests.recommender.taste.arrays import history_from, past_from, scores_of, stock_from

WORDS = ["quay", "linen", "wrap", "pleated", "corduroy", "belted"]


def orders_in(stock, baskets, launched=None):
    """Each basket is one shopper's {row: day}."""
    days = [day for basket in baskets for day in basket.values()]
    history = history_from(stock, [dict.fromkeys(b, 1) for b in baskets], days=days, bought=True)
    return past_from(stock, history, launched)


def scores_after(past, verdicts=None):
    return scores_of(past.model(Settings()), history_from(past.assortment, [verdicts or {}]))[0]


def random_shop(rng):
    stock = stock_from(
        rng.choice(["", "a", "b", "a|c"], (30, 9)),
        names=[" ".join(rng.choice(WORDS, rng.integers(4))) for _ in range(30)],
        prices=rng.choice([np.nan, 0, 9, 40, 41, 300], 30),
        products=np.unique(rng.integers(18, size=30), return_inverse=True)[1],
    )
    sides = rng.integers(3, size=30)
    stock = replace(stock, in_department=np.array([sides != 0, sides != 1, sides < 3]))
    verdicts = [
        dict(zip(rng.choice(30, 6), rng.choice([1, 1, 0, -1], 6), strict=True)) for _ in range(30)
    ]
    count = sum(map(len, verdicts))
    days, bought = rng.uniform(0, 800, count), rng.random(count) < 0.5
    return past_from(stock, history_from(stock, verdicts, days=days, bought=bought))


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_a_score_in_bulk_is_the_sum_of_its_named_terms(seed):
    rng = np.random.default_rng(seed)
    past = random_shop(rng)
    model, departments = past.model(Settings()), rng.integers(3, size=30)
    tastes, scorer = model.learn(past.history), DepartmentScorer(model, rng.permutation(30)[:20])
    shoppers, rows = np.repeat(np.arange(30), 20), np.tile(scorer.rows, 30)
    sums = sum(named_terms(model, tastes, shoppers, rows).values())
    assert np.isfinite(sums).all()
    expected = np.where(past.assortment.in_department[departments[shoppers], rows], sums, -np.inf)
    assert scorer.score(tastes, departments).ravel() == pytest.approx(expected, abs=1e-4)


def test_the_papers_model_has_no_term_but_the_attributes():
    past = random_shop(np.random.default_rng(0))
    stock = past.assortment
    bare = replace(stock_from([["a"]] * 30), matrix=stock.matrix, columns=stock.columns)
    full, plain = (
        scores_of(TasteModel.unfitted(each, PAPER, crowd=None), past.history)
        for each in (stock, bare)
    )
    assert full == pytest.approx(plain, abs=1e-6)


def test_a_words_term_is_its_smoothed_lift():
    stock = stock_from([["a"]] * 4, names=["linen wrap", "linen", "wool", "wool"])
    model = TasteModel.unfitted(stock, Settings(), Crowd.empty(1))
    _, linen, wool, _ = scores_of(model, history_from(stock, [{0: 1}]))[0]
    # Linen is 1.5 of the shop's 4 units of words, and half of the shopper's one.
    lift = (0.5 + 5 * 1.5 / 4) / (1.5 / 4) / 5
    assert linen - wool == pytest.approx(Settings().term_weights["words"] * np.log(lift), rel=1e-4)


def test_prices_near_the_usual_one_score_higher():
    stock = stock_from([["a"]] * 6, prices=[20, 22, 21, 35, 200, np.nan])
    model = TasteModel.unfitted(stock, Settings(), Crowd.empty(1))
    near, dearer, dearest, unpriced = scores_of(model, history_from(stock, [{0: 1, 1: 1}]))[0, 2:]
    assert near > dearer > dearest
    assert near > unpriced > dearest


def test_recent_sales_count_for_more_than_old_ones_and_those_for_more_than_none():
    baskets = [{0: 400}] * 8 + [{1: 100}] * 8
    recent, old, unsold = scores_after(orders_in(stock_from([["a"]] * 3), baskets))
    assert recent > old > unsold


def test_a_new_garment_starts_from_its_product_and_its_kind():
    kinds = [["Coat"]] * 4 + [["Vest"]] * 4 + [["Coat"], ["Coat"], ["Vest"]]
    stock = stock_from(kinds, products=[*range(8), 0, 8, 9])
    sales = {0: 20, 1: 10, 2: 10, 4: 1, 5: 1, 6: 1}
    baskets = [{row: 10} for row, count in sales.items() for _ in range(count)]
    scores = scores_after(orders_in(stock, baskets, launched=[-np.inf] * 8 + [11] * 3))
    new_colour, new_coat, new_vest = scores[8:]
    assert new_colour > new_coat > new_vest
    assert new_coat > scores[3] and new_vest > scores[7]


@pytest.mark.parametrize("bought", [True, False])
def test_a_new_product_beats_the_middle_garment_as_often_as_its_older_twin(bought):
    rng = np.random.default_rng(0)
    kinds, products = rng.choice(list("abcd"), (240, 4)), np.arange(240) // 3
    stock = stock_from([*kinds, *kinds], products=[*products, *(products + 80)])
    given = [1] * 8 if bought else [1, 0, 0] * 10
    verdicts = [dict(zip(rng.permutation(240), given, strict=False)) for _ in range(150)]
    history = history_from(stock, verdicts, bought=bought)
    model = past_from(stock, history, launched=[-np.inf] * 240 + [1] * 240).model(Settings())
    old, new = np.hsplit(scores_of(model, history), 2)
    assert (new > np.median(old, axis=1, keepdims=True)).mean() == pytest.approx(0.5, abs=0.07)


def test_a_garment_gains_nothing_by_being_shown_often():
    stock = stock_from([["a"]] * 12)
    shown_often = [{0: int(n % 4 == 0), 2 + n % 10: 1, 2 + (n + 1) % 10: 0} for n in range(32)]
    liked_when_shown = [{1: 1, 2 + n: 0} for n in range(6)]
    often, seldom, *_ = scores_after(
        past_from(stock, history_from(stock, shown_often + liked_when_shown))
    )
    assert seldom > often


def test_what_sold_at_this_time_last_year_gains():
    stock = stock_from([["Coat"], ["Shorts"], ["Socks"], ["Coat"], ["Shorts"]])
    baskets = [{0: 30}] * 9 + [{1: 210}] * 9 + [{2: 365}] * 9 + [{2: 30}] * 9
    season = orders_in(stock, baskets).model(Settings()).garment_terms["season"]
    assert season[3] > 0 > season[4]


def test_a_piece_speaks_for_what_its_buyers_buy_and_for_what_theirs_do():
    baskets = [{0: 1, 1: 1}, {1: 1, 2: 1}, {3: 1, 4: 1}, {4: 1, 5: 1}] * 4
    scores = scores_after(orders_in(stock_from([["a"]] * 6), baskets), {0: 1})
    assert scores[1] > scores[4] + 0.1
    assert scores[2] > scores[5] + 0.1


@pytest.mark.parametrize(("buyers", "hit_colours"), [(30, 1), (3000, 1), (300, 8)])
@pytest.mark.parametrize("passes", [0, 2])
def test_clear_ticks_lead_however_well_one_product_sells(buyers, hit_colours, passes):
    colours, rng = np.tile(np.arange(5), 20), np.random.default_rng(0)
    hits = np.flatnonzero(colours == 4)[-hit_colours:]
    is_hit = np.isin(np.arange(100), hits)
    stock = stock_from(
        [[colour, row % 3] for row, colour in enumerate(colours)],
        names=np.where(is_hit, "runaway hit", "top").tolist(),
        products=np.unique(np.where(is_hit, -1, np.arange(100)), return_inverse=True)[1],
    )
    baskets = [{rng.integers(100): rng.integers(30), rng.choice(hits): 30} for _ in range(buyers)]
    model = fit_model(orders_in(stock, baskets))

    ticks = [
        {
            row: int(colours[row] == own)
            for row in range(25)
            if colours[row] == own or row < 5 * passes
        }
        for own in range(4)
    ]
    scores = scores_of(model, history_from(stock, [*ticks, {}]))
    assert colours[25 + scores[:, 25:].argmax(axis=1)][:4].tolist() == [0, 1, 2, 3]
    assert scores[4].argmax() in hits


def test_the_term_that_foretold_later_orders_gains_weight():
    stock, rng = (
        stock_from([["a"]] * 60, prices=np.repeat([10, 50, 250], 20)),
        np.random.default_rng(0),
    )

    def fitted(second_of):
        firsts, days = rng.integers(60, size=400), rng.integers(100, size=400)
        baskets = [{a: day, second_of(a): day + 10} for a, day in zip(firsts, days, strict=True)]
        return fit_over_time(orders_in(stock, baskets), Settings()).term_weights

    in_pairs = fitted(lambda first: (first + 30) % 60)
    by_price = fitted(lambda first: first // 20 * 20 + rng.integers(20))
    assert in_pairs["together"] > 2 * by_price["together"]
    assert by_price["price"] > 2 * in_pairs["price"]


def test_one_days_orders_leave_the_weights_alone():
    past = orders_in(stock_from([["a"]] * 4), [{0: 5.1, 1: 5.2}, {2: 5.3, 3: 5.9}] * 20)
    assert fit_over_time(past, Settings()) == Settings()


def test_winding_back_shows_nothing_of_what_came_later():
    stock = stock_from([["a"]] * 4)
    before = [{0: 1}, {1: 95}, {2: 96}]
    quiet, revived = (
        orders_in(replace(stock, on_sale=np.array(on_sale)), before + later).until(100)
        for on_sale, later in [
            ([False, True, True, False], [{1: 110, 2: 111}]),
            ([True, False, False, True], [{0: 110, 3: 111}]),
        ]
    )
    assert quiet.assortment.on_sale.tolist() == [False, True, True, False]
    assert scores_after(quiet) == pytest.approx(scores_after(revived))
