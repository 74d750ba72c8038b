"""Whatever the stock, the taste and the prompt, no outfit breaks the rules of dress."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from recommender.outfits.dressing.beam_search import Search
from recommender.outfits.dressing.compose import Plan, compose
from recommender.outfits.dressing.rules import discord, forbidden, wearable
from recommender.outfits.dressing.traits import Slot
from tests.outfits import basics, index_of, traits_of

STOCK = [
    *basics(("Black", "Red"), ("Female", "Male", "Unisex")),
    {"item": "Bottom", "name": "Beach shorts", "style": "Shorts", "gender": "Male", "price": 20},
    {"item": "Outerwear", "name": "Winter parka", "style": "Coat", "gender": "Male", "price": 9},
    {"item": "Shoes", "name": "Court shoes", "style": "Heels", "gender": "", "price": 5},
    {"item": "Shoes", "name": "Slippers", "style": "Slippers", "gender": "Unisex", "price": 1},
]
INDEX = index_of(STOCK)
slots = st.frozensets(st.sampled_from(Slot))


@given(seed=st.integers(0, 2**32), plan=st.builds(Plan, slots))
def test_a_full_shop_always_gives_three_outfits_within_the_rules(seed, plan):
    appeal = np.random.default_rng(seed).normal(0, 5, len(STOCK))
    drafts = compose(Search(INDEX, appeal), plan, count=3)
    assert len(drafts) == 3
    check_rules(drafts, plan, in_stock=np.isfinite(appeal), budget=None)


@settings(max_examples=100)
@given(
    seed=st.integers(0, 2**32),
    share_in_stock=st.floats(0.05, 1),
    plan=st.builds(Plan, slots, slots),
    budget=st.none() | st.integers(1, 40_000),
    shortlist=st.integers(1, 20),
)
def test_no_outfit_from_a_thin_shop_breaks_a_rule(seed, share_in_stock, plan, budget, shortlist):
    rng = np.random.default_rng(seed)
    in_stock = rng.random(len(STOCK)) < share_in_stock
    appeal = np.where(in_stock, rng.normal(0, 5, len(STOCK)), -np.inf)
    drafts = compose(Search(INDEX, appeal, budget=budget, shortlist=shortlist), plan, count=3)
    assume(drafts)  # Hypothesis fails the test if too few cases give an outfit.
    check_rules(drafts, plan, in_stock=in_stock, budget=budget)


def check_rules(drafts, plan, *, in_stock, budget):
    assert len({frozenset(draft.rows) for draft in drafts}) == len(drafts)
    for draft in drafts:
        pieces = [STOCK[row] for row in draft.rows]
        genders, items, styles = ({p[key] for p in pieces} for key in ("gender", "item", "style"))
        accounted_for = items | {slot.label for slot in draft.missing}
        assert in_stock[list(draft.rows)].all()
        assert not ("Male" in genders and ("Female" in genders or "" in genders))
        assert not ("Coat" in styles and styles & {"Shorts", "Sandals"})
        assert "Slippers" not in styles
        assert len(items) == len(pieces)
        assert ("Dress" in items) != ({"Top", "Bottom"} <= accounted_for)
        assert "Shoes" in accounted_for or Slot.SHOES in plan.unwanted
        assert budget is None or sum(piece["price"] for piece in pieces) * 100 <= budget


@given(st.lists(st.floats(-50, 50), min_size=4, max_size=4))
def test_no_photo_can_put_a_winter_coat_with_beach_shorts(leanings):
    rows = [{"name": "Puffer coat"}, {"name": "Beach shorts"}]
    traits = traits_of(rows, np.reshape(leanings, (2, 2)))
    assert forbidden(traits[0], traits[1])


@pytest.mark.parametrize(
    ("one", "other", "is_forbidden"),
    [
        ("Wool jumper", "Sandals", True),
        ("Joggers", "Tailored blazer", True),
        ("Running top", "Sequin skirt", True),
        ("Short-sleeved shirt", "Trench coat", False),
        ("Boot cut jeans", "Flip flops", False),
        ("T-shirt", "Blazer", False),
        ("Sweatshirt", "Jeans", False),
    ],
)
def test_pairs_are_judged_by_whole_phrases(one, other, is_forbidden):
    traits = traits_of([{"name": one}, {"name": other}])
    assert forbidden(traits[0], traits[1]) == forbidden(traits[1], traits[0]) == is_forbidden


def test_trainers_for_sport_and_every_day_are_not_kept_for_the_gym():
    traits = traits_of([{"occasion": "Party"}, {"occasion": "Sport"}, {"occasion": "Casual|Sport"}])
    assert forbidden(traits[0], traits[1:]).tolist() == [True, False]


def test_two_prints_or_two_accents_are_frowned_at():
    rows = [
        {"colour": "Red", "keyword": "Floral"},
        {"colour": "Black"},
        {"colour": "Black", "keyword": "Check"},
        {"colour": "Green"},
    ]
    traits = traits_of(rows)
    assert (discord(traits[0], traits[1:]) > 0).tolist() == [False, True, True]


def test_underwear_and_garments_with_no_item_are_not_worn():
    rows = [{"item": "Top", "style": "Bra"}, {"name": "Thing"}, {"item": "Top"}]
    assert wearable(traits_of(rows)).tolist() == [False, False, True]
