import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recommender.taste.selection import Groups, Variety, choose_covering, choose_varied
from tests.recommender.taste.arrays import stock_from


def variety_of(products, looks, styles):
    return Variety(*(Groups(np.array(labels)) for labels in (products, looks, styles)))


@given(st.integers(0, 10**6), st.integers(1, 40), st.integers(1, 20))
def test_lists_start_with_the_best_and_hold_each_allowed_product_once(seed, garments, count):
    rng = np.random.default_rng(seed)
    products = rng.integers(25, size=garments)
    variety = variety_of(products, *rng.integers(4, size=(2, garments)))
    scores = np.where(rng.random((5, garments)) < 0.3, -np.inf, rng.normal(size=(5, garments)))

    chosen = choose_varied(scores.copy(), variety, count)
    for own, picks in zip(scores, chosen, strict=True):
        picked = picks[picks >= 0]
        assert np.isfinite(own[picked]).all()
        assert len(picked) == len(set(products[picked]))
        assert len(picked) == min(count, len(set(products[np.isfinite(own)])))
        assert not len(picked) or picks[0] == own.argmax()
    assert (choose_varied(scores.copy(), variety, count + 7)[:, :count] == chosen).all()


def test_a_favourite_look_comes_once_in_each_six():
    looks = [0] * 10 + list(range(1, 11))
    scores = np.array([[9.0] * 10 + [0.0] * 10])
    picks = choose_varied(scores, variety_of(range(20), looks, looks), 12)[0]
    assert np.flatnonzero(picks < 10).tolist() == [0, 6]


def test_a_slight_preference_for_a_style_fills_half_a_list_and_a_strong_one_all_of_it():
    scores = np.array([[0.5] * 6 + [0.0] * 6, [3.0] * 6 + [0.0] * 6])
    variety = variety_of(range(12), range(12), [0] * 6 + list(range(1, 7)))
    assert (choose_varied(scores, variety, 6) < 6).sum(axis=1).tolist() == [3, 6]


def test_covering_reaches_rare_values_that_a_random_choice_would_miss():
    garments = [["T-shirt", "Black"]] * 95 + [[f"Style {n}", f"Colour {n}"] for n in range(5)]
    chosen = choose_covering(stock_from(garments).matrix, np.arange(100), np.ones(100), 10)
    assert len(set(chosen)) == 10
    assert set(chosen) >= {0, 95, 96, 97, 98, 99}
