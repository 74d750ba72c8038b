from itertools import product

import numpy as np
import pytest

from recommender.outfits.dressing.beam_search import Search
from recommender.outfits.dressing.compose import Plan, compose, wearable_together
from recommender.outfits.dressing.traits import Slot
from tests.outfits import basics, index_of

NEEDED = [Slot.BOTTOM, Slot.SHOES]


def random_rail(each, seed=0):
    rng = np.random.default_rng(seed)
    items = np.repeat(["Top", "Bottom", "Shoes"], each)
    rows = [{"item": item, "price": int(rng.integers(10, 100))} for item in items]
    return index_of(rows, rng.normal(size=(len(rows), 16))), rng.normal(0, 0.2, len(rows))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("budget", [None, 16_000])
def test_a_full_beam_finds_what_brute_force_finds(seed, budget):
    outfit_index, appeal = random_rail(8, seed)
    outfits = [np.array(rows) for rows in product([0], range(8, 16), range(16, 24))]
    affordable = [
        rows for rows in outfits if not budget or outfit_index.cents[rows].sum() <= budget
    ]
    scores = {tuple(rows): outfit_index.score(rows) + appeal[rows].mean() for rows in affordable}

    found = Search(outfit_index, appeal, budget=budget, width=8).complete([0], NEEDED)[0]

    assert found.rows == max(scores, key=scores.get)
    assert found.score == pytest.approx(scores[found.rows], abs=1e-5)


def test_a_short_list_keeps_most_of_the_exhaustive_answers():
    outfit_index, appeal = random_rail(400)
    short, whole = (Search(outfit_index, appeal, shortlist=size) for size in (30, 400))
    same = [
        short.complete([n], NEEDED)[0].rows == whole.complete([n], NEEDED)[0].rows
        for n in range(40)
    ]
    assert np.mean(same) > 0.85


def test_the_only_affordable_outfit_is_found_outside_the_shortlist():
    outfit_index, appeal = random_rail(200)
    outfit_index.cents[:] = 9000
    outfit_index.cents[[0, 250, 450]] = 100
    appeal[[250, 450]] = -3
    found = Search(outfit_index, appeal, budget=9150, shortlist=5).complete([0], NEEDED)[0]
    assert (found.rows, found.missing) == ((0, 250, 450), ())


def test_three_outfits_share_no_piece_when_the_shop_has_enough():
    stock = basics(genders=["Female"])
    drafts = compose(Search(index_of(stock), np.zeros(len(stock))), Plan(), count=3)
    rows = [row for draft in drafts for row in draft.rows]
    assert len(drafts) == 3
    assert len(rows) == len(set(rows))


def test_the_only_shoes_are_worn_three_times():
    stock = [row for row in basics(genders=["Male"]) if row["item"] != "Shoes"]
    stock.append({"item": "Shoes"})
    drafts = compose(Search(index_of(stock), np.zeros(len(stock))), Plan(), count=3)
    assert [len(stock) - 1 in draft.rows for draft in drafts] == [True] * 3


def test_a_kept_piece_that_cannot_be_worn_with_the_others_is_let_go():
    rows = [("Top", "Male"), ("Top", "Male"), ("Dress", "Male"), ("Bag", "Female"), ("Shoes", "")]
    outfit_index = index_of([{"item": item, "gender": gender} for item, gender in rows])
    assert wearable_together(outfit_index, range(5)) == [0, 4]
