"""Whatever the stock, the taste and the prompt, no outfit breaks the rules of dress."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from recommender.outfits.dressing.beam_search import Budget
from recommender.outfits.dressing.compose import compose
from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.dressing.photo_cues import PROMPTS
from recommender.outfits.dressing.plan import Plan
from recommender.outfits.dressing.rules import FROWNED_AT, NEVER_TOGETHER, Rules
from tests.outfits import basics, index_of, search_in, traits_of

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
    drafts = compose(search_in(INDEX, STOCK, appeal), plan, count=3)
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
    search = search_in(
        INDEX, STOCK, appeal, budget=Budget(most=budget or np.inf), shortlist=shortlist
    )
    drafts = compose(search, plan, count=3)
    assume(drafts)  # Hypothesis fails the test if too few cases give an outfit.
    check_rules(drafts, plan, in_stock=in_stock, budget=budget)


def check_rules(drafts, plan, *, in_stock, budget):
    assert len({frozenset(draft.rows) for draft in drafts}) == len(drafts)
    for draft in drafts:
        pieces = [STOCK[row] for row in draft.rows]
        genders, items, styles = ({p[key] for p in pieces} for key in ("gender", "item", "style"))
        accounted_for = items | {slot.name.title() for slot in draft.missing}
        assert in_stock[list(draft.rows)].all()
        assert not ("Male" in genders and ("Female" in genders or "" in genders))
        assert not ("Coat" in styles and styles & {"Shorts", "Sandals"})
        assert "Slippers" not in styles
        is_layered = "Jumper" in styles and bool(styles & {"Shirt", "T-shirt"})
        assert len(items) + is_layered == len(pieces)
        assert ("Dress" in items) != ({"Top", "Bottom"} <= accounted_for)
        assert "Shoes" in accounted_for or Slot.SHOES in plan.unwanted
        assert budget is None or sum(piece["price"] for piece in pieces) * 100 <= budget


def is_forbidden(rows, pictured=None):
    either_way = Rules.of(traits_of(rows, pictured)).forbidden(np.arange(2), slice(None))
    assert either_way[0, 1] == either_way[1, 0]
    return either_way[0, 1]


@given(st.integers(0, 2**32))
def test_no_photo_can_put_a_winter_coat_with_beach_shorts(seed):
    rows = [{"name": "Puffer coat", "style": "Coat"}, {"name": "Beach shorts", "style": "Shorts"}]
    likeness = np.random.default_rng(seed).normal(0, 0.1, (2, len(PROMPTS)))
    assert is_forbidden(rows, [dict(zip(PROMPTS, own, strict=True)) for own in likeness])


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Wool jumper", "Sandals", True),
        ("Joggers", "Tailored blazer", True),
        ("Running top", "Sequin skirt", True),
        ("Floral blouse", "Striped trousers", True),
        ("Hoodie", "Hooded parka", True),
        ("Jumper", "Cardigan", True),
        ("Jumper", "Sweatshirt", True),
        ("Playsuit", "Blouse", True),
        ("Long coat", "Parka", True),
        ("Shirt", "Jumper", False),
        ("Dress", "Cardigan", False),
        ("Dungarees", "T-shirt", False),
        ("Short-sleeved shirt", "Trench coat", False),
        ("Boot cut jeans", "Flip flops", False),
        ("T-shirt", "Blazer", False),
        ("Sweatshirt", "Jeans", False),
    ],
)
def test_pairs_are_judged_by_whole_phrases(one, other, expected):
    assert is_forbidden([{"name": one}, {"name": other}]) == expected


@pytest.mark.parametrize(("occasion", "expected"), [("Sport", True), ("Casual|Sport", False)])
def test_trainers_for_sport_and_every_day_are_not_kept_for_the_gym(occasion, expected):
    rows = [{"item": "Top", "occasion": "Party"}, {"style": "Trainers", "occasion": occasion}]
    assert is_forbidden(rows) == expected


def test_two_prints_or_two_accents_are_frowned_at():
    bags = [{"colour": "Black"}, {"colour": "Black", "keyword": "Check"}, {"colour": "Green"}]
    rows = [{"item": "Top", "colour": "Burgundy", "keyword": "Floral"}]
    rules = Rules.of(traits_of(rows + [bag | {"item": "Bag"} for bag in bags]))
    assert (rules.discord(np.array([0]), np.arange(1, 4)) > 0).tolist() == [[False, True, True]]


def test_every_rule_has_a_bit_of_its_own():
    assert len(NEVER_TOGETHER) + len(FROWNED_AT) <= 64
