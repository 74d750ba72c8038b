import numpy as np
import pytest

from recommender.taste.arrivals_trial import fit_on_arrivals
from recommender.taste.model import Settings
from tests.recommender.taste.arrays import history_from, stock_from

SHOPPERS, SEEN = 200, 40
CODES = np.random.default_rng(0).integers(4, size=(300, 3))
STOCK = stock_from(CODES)


def fit_taste(history):
    return fit_on_arrivals(history, STOCK, np.full(len(STOCK), -np.inf))


def planted(verdict_of, **extras):
    """Each shopper sees random garments; `verdict_of(shopper, turn, codes, rng)` judges them."""
    rng = np.random.default_rng(1)
    verdicts = [
        {
            row: verdict_of(shopper, turn, CODES[row], rng)
            for turn, row in enumerate(rng.choice(len(CODES), SEEN, replace=False))
        }
        for shopper in range(SHOPPERS)
    ]
    return history_from(STOCK, verdicts, **extras)


def likes_one_value(shopper, turn, codes, rng):
    return int(rng.random() < (0.7 if codes[1] == shopper % 4 else 0.1))


@pytest.mark.parametrize("likes_only", [False, True])
def test_the_attribute_that_decides_gets_the_most_weight(likes_only):
    history = planted(likes_one_value)
    fit = fit_taste(history.where(history.liked) if likes_only else history)
    idle, deciding, also_idle = fit.attribute_weights[:3]
    assert deciding > 2 * max(idle, also_idle)


def test_random_verdicts_lower_every_attributes_weight():
    fit = fit_taste(planted(lambda *args: int(args[-1].random() < 0.3)))
    assert max(fit.attribute_weights) < min(Settings().attribute_weights)


def test_one_taste_for_all_makes_the_prior_stronger_than_private_tastes_do():
    shared = fit_taste(planted(lambda shopper, *rest: likes_one_value(0, *rest)))
    private = fit_taste(planted(likes_one_value))
    assert shared.like_strength > private.like_strength


def test_verdicts_fade_faster_where_tastes_change():
    def changing(shopper, turn, *rest):
        return likes_one_value(shopper if turn < SEEN / 2 else shopper // 4, turn, *rest)

    days = np.tile(np.repeat([0, 400], SEEN // 2), SHOPPERS)
    changed, steady = (fit_taste(planted(f, days=days)) for f in (changing, likes_one_value))
    assert changed.half_life < Settings().half_life / 2 < steady.half_life


def test_dislikes_weigh_more_where_they_say_more():
    def telling(shopper, turn, codes, rng):
        if codes[1] == shopper % 4:
            return -int(rng.random() < 0.3)
        return int(rng.random() < 0.2)

    def careless(shopper, turn, codes, rng):
        return likes_one_value(shopper, turn, codes, rng) or -int(turn % 3 == 0)

    meant, random = (fit_taste(planted(f)) for f in (telling, careless))
    assert meant.dislike_weight / meant.pass_strength > random.dislike_weight / random.pass_strength


def test_with_nothing_to_compare_the_defaults_stand():
    fit = fit_taste(history_from(STOCK, [{}] * 30))
    assert fit == Settings()
