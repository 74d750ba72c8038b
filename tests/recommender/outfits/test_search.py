from itertools import product

import numpy as np
import pytest

from recommender.outfits.dressing.beam_search import Budget
from recommender.outfits.dressing.compose import compose
from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.dressing.plan import Plan
from tests.outfits import basics, index_of, search_in

NEEDED = [Slot.BOTTOM, Slot.SHOES]


def random_rail(each, seed=0):
    rng = np.random.default_rng(seed)
    items = np.repeat(["Top", "Bottom", "Shoes"], each)
    rows = [{"item": item, "price": int(rng.integers(10, 100))} for item in items]
    return rows, index_of(rows, rng.normal(size=(len(rows), 16))), rng.normal(0, 0.2, len(rows))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "budget", [Budget(), Budget(most=16_000), Budget(20_000), Budget(15_000, 19_000)]
)
def test_a_full_beam_finds_what_brute_force_finds(seed, budget):
    stock, outfit_index, appeal = random_rail(8, seed)
    outfits = [np.array(rows) for rows in product([0], range(8, 16), range(16, 24))]
    totals = [100 * sum(stock[row]["price"] for row in rows) for rows in outfits]
    affordable = [
        rows
        for rows, total in zip(outfits, totals, strict=True)
        if budget.least <= total <= budget.most
    ]
    scores = {tuple(rows): outfit_index.score(rows) + appeal[rows].mean() for rows in affordable}

    found = search_in(outfit_index, stock, appeal, budget=budget, width=8).complete([0], NEEDED)[0]

    assert found.rows == max(scores, key=scores.get)
    assert found.score == pytest.approx(scores[found.rows], abs=1e-5)


def test_a_short_list_keeps_most_of_the_exhaustive_answers():
    stock, outfit_index, appeal = random_rail(400)
    short, whole = (search_in(outfit_index, stock, appeal, shortlist=size) for size in (30, 400))
    same = [
        short.complete([n], NEEDED)[0].rows == whole.complete([n], NEEDED)[0].rows
        for n in range(40)
    ]
    assert np.mean(same) > 0.85


def test_the_only_affordable_outfit_is_found_outside_the_shortlist():
    stock, outfit_index, appeal = random_rail(200)
    stock = [{"price": 1 if row in (0, 250, 450) else 90} for row in range(len(stock))]
    appeal[[250, 450]] = -3
    search = search_in(outfit_index, stock, appeal, budget=Budget(most=9150), shortlist=5)
    found = search.complete([0], NEEDED)[0]
    assert (found.rows, found.missing) == ((0, 250, 450), ())


def test_three_outfits_share_no_piece_when_the_shop_has_enough():
    stock = basics(genders=["Female"])
    drafts = compose(search_in(index_of(stock), stock, np.zeros(len(stock))), Plan(), count=3)
    rows = [row for draft in drafts for row in draft.rows]
    assert len(drafts) == 3
    assert len(rows) == len(set(rows))


def test_the_only_shoes_are_worn_three_times():
    stock = [row for row in basics(genders=["Male"]) if row["item"] != "Shoes"]
    stock.append({"item": "Shoes"})
    drafts = compose(search_in(index_of(stock), stock, np.zeros(len(stock))), Plan(), count=3)
    assert [len(stock) - 1 in draft.rows for draft in drafts] == [True] * 3
