import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.naive_bayes import CategoricalNB

from recommender.taste.cohorts import Crowd, cohort_of, learn_crowd
from recommender.taste.model import PAPER, Settings, TasteModel
from tests.recommender.taste.arrays import history_from, scores_of, stock_from

TABLE_2 = """Top Casual Tshirt Grey, Bottom Casual Jeans Blue, Bottom Smart Chinos Black,
    Dress Casual Twill Green, Dress Casual Jumper Nude, Top Casual Jumper Pink,
    Top Casual Jumper Nude, Dress Casual Skater Grey, Top Casual Tshirt White,
    Dress Casual Bodycon Black,
    Top Casual Tshirt White, Bottom Sport Leggings Black, Top Smart Tshirt Red,
    Bottom Sport Leggings Pink, Top Sport Tshirt Pink, Dress Smart Wrap Blue,
    Top Sport Tshirt White, Dress Casual Wrap Red, Top Casual Tshirt Red, Top Smart Shirt White"""
TABLE_4 = "Top Casual Jumper Green"

seeds = st.integers(0, 10**6)


def paper_model(assortment):
    return TasteModel.unfitted(assortment, PAPER, crowd=None)


def new_shop_model(assortment):
    return TasteModel.unfitted(assortment, Settings(), Crowd.empty(len(assortment.columns)))


def crowd_model(assortment, history):
    settings = Settings(attribute_weights=(0.6,) * 11)
    return TasteModel.unfitted(assortment, settings, learn_crowd(history, assortment))


both_priors = pytest.mark.parametrize("model_of", [paper_model, new_shop_model])


def test_the_papers_example_is_yes_at_400_to_28():
    assortment = stock_from([row.split() for row in (*TABLE_2.split(","), TABLE_4)])
    history = history_from(assortment, [{row: int(row < 10) for row in range(20)}])
    log_odds = scores_of(paper_model(assortment), history)[0, -1]
    assert np.exp(log_odds) == pytest.approx(400 / 28, rel=1e-6)
    assert expit(log_odds) == pytest.approx(0.9346, abs=5e-5)


@given(seeds, st.integers(1, 11), st.integers(1, 14))
def test_the_even_prior_agrees_with_scikit_learn(seed, attributes, likes):
    rng = np.random.default_rng(seed)
    drawn = rng.integers(rng.integers(1, 9, attributes), size=(60, attributes))
    codes = np.column_stack([np.unique(column, return_inverse=True)[1] for column in drawn.T])
    liked = np.arange(30) < likes
    reference = CategoricalNB(alpha=1, min_categories=codes.max(axis=0) + 1).fit(codes[:30], liked)

    assortment = stock_from(codes)
    scores = scores_of(paper_model(assortment), history_from(assortment, [dict(enumerate(liked))]))[
        0
    ]
    assert expit(scores) == pytest.approx(reference.predict_proba(codes)[:, 1], abs=1e-6)


@both_priors
def test_a_blank_attribute_adds_no_evidence(model_of):
    assortment = stock_from([["Top", "Red"], ["Dress", "Blue"], ["Top", ""], ["", "Red"], ["", ""]])
    both, _, top, red, blank = scores_of(
        model_of(assortment), history_from(assortment, [{0: 1, 1: 0}])
    )[0]
    assert blank == 0
    assert both == pytest.approx(top + red)


@both_priors
def test_several_values_share_one_unit_of_evidence(model_of):
    assortment = stock_from([["Red"], ["Blue"], ["Red|Blue"]])
    red, blue, mixed = scores_of(model_of(assortment), history_from(assortment, [{0: 1, 1: 0}]))[0]
    assert red > blue
    assert mixed == pytest.approx((red + blue) / 2, abs=1e-6)


@given(seeds, st.sampled_from([[1], [0], [-1], [1, 0, -1]]), st.integers(0, 12))
def test_scores_are_finite_whatever_was_ticked(seed, verdicts, seen):
    rng = np.random.default_rng(seed)
    assortment = stock_from([["a"] * 4, *rng.choice(["", "a", "b", "a|c", "d"], (15, 4))])
    history = history_from(assortment, [dict(enumerate(rng.choice(verdicts, seen))), {}])
    for model in (
        paper_model(assortment),
        new_shop_model(assortment),
        crowd_model(assortment, history),
    ):
        assert np.isfinite(scores_of(model, history)).all()


@given(seeds)
def test_shoppers_score_the_same_alone_as_together(seed):
    rng = np.random.default_rng(seed)
    assortment = stock_from(rng.integers(4, size=(20, 3)))
    verdicts = [dict(enumerate(rng.integers(-1, 2, rng.integers(15)))) for _ in range(4)]
    model = crowd_model(assortment, history_from(assortment, verdicts))
    alone = np.vstack([scores_of(model, history_from(assortment, [own])) for own in verdicts])
    assert scores_of(model, history_from(assortment, verdicts)) == pytest.approx(alone, abs=1e-5)


def test_a_rare_value_gains_nothing_by_being_rare():
    assortment = stock_from([["Black"]] * 30 + [["Lime"]])
    history = history_from(assortment, [{row: int(row < 5) for row in range(20)}])
    add_one, ours = (scores_of(of(assortment), history)[0] for of in (paper_model, new_shop_model))
    assert add_one[-1] > add_one[0]
    assert ours[-1] <= ours[0]


def test_a_newcomer_borrows_from_their_own_gender_and_age():
    assortment = stock_from([["Red"], ["Blue"], ["Green"]])
    people = [("Female", 20), ("Female", 65), ("Male", 20)]
    crowd = history_from(
        assortment,
        [{row: int(row == n % 3) for row in range(3)} for n in range(90)],
        cohorts=[cohort_of(*people[n % 3]) for n in range(90)],
    )
    newcomers = [cohort_of(gender, age + 4) for gender, age in people]
    scores = scores_of(
        crowd_model(assortment, crowd), history_from(assortment, [{}] * 3, cohorts=newcomers)
    )
    assert scores.argmax(axis=1).tolist() == [0, 1, 2]


def test_a_like_speaks_for_what_the_same_people_also_like():
    assortment = stock_from([["Boots"], ["Parka"], ["Heels"], ["Gown"]])
    crowd = history_from(assortment, [{0: 1, 1: 1, 2: 0, 3: 0}, {0: 0, 1: 0, 2: 1, 3: 1}] * 50)
    _, parka, _, gown = scores_of(
        crowd_model(assortment, crowd), history_from(assortment, [{0: 1}])
    )[0]
    assert parka > gown + 0.05


def test_a_dislike_counts_for_more_than_a_pass():
    assortment = stock_from([["Red"], ["Blue"], ["Green"]])
    history = history_from(assortment, [{0: 1, 1: 0, 2: -1}])
    liked, passed, disliked = scores_of(new_shop_model(assortment), history)[0]
    assert liked > passed > disliked


def test_older_verdicts_fade_but_absence_alone_changes_nothing():
    assortment = stock_from([["Red"], ["Blue"]])
    scores, later = (
        scores_of(new_shop_model(assortment), history_from(assortment, [{0: 1, 1: 1}], days=days))[
            0
        ]
        for days in ([0, 700], [5000, 5700])
    )
    assert scores[1] > scores[0]
    assert later == pytest.approx(scores)
