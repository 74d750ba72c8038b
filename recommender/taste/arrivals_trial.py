"""Choose settings by how well they rank garments that nobody has seen.

Whole products are held out, a fifth at a time. This needs no dates, so it serves a shop that has
only its picking sheets.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from catalog.attributes import ATTRIBUTES
from core.arrays import Floats, Indices, Mask
from recommender.taste.assortment import Assortment
from recommender.taste.bayes import terms_of_pairs
from recommender.taste.cohorts import learn_crowd
from recommender.taste.demand import learn_demand
from recommender.taste.history import History
from recommender.taste.model import TERM_WEIGHTS, Settings, TasteModel
from recommender.taste.scores import named_terms
from recommender.taste.together import Together
from recommender.taste.weights import Choices, fit_weights

_FOLDS = 5
_RECENT_DAYS = 90  # only recent verdicts are predicted, or fading could never pay
_MOST_HELD_OUT = 40  # likes, and others, from one shopper in one fold
_WALKED_PAST = 30  # random garments beside a shopper's own passes, in each fold
_MOST_SHOPPERS = 2000
_MOST_CELLS = 500_000  # shoppers x values: bounds the time and memory of one try

_WEIGHED = ("words", "price", "liked_values", "liked_words", "liked_prices")
_SEARCHED = (
    "like_strength",
    "cohort_power",
    "related_pull",
    "pass_strength",
    "dislike_weight",
    "half_life",
)
_MOST_STEPS = 4
_SETTING_STIFFNESS = 1  # holds a setting near its default until enough shoppers say otherwise


class Fold(NamedTuple):
    model: TasteModel  # both without the held-out products
    known: History
    shoppers: Indices  # the held-out verdicts
    rows: Indices
    liked: Floats


def fit_on_arrivals(history: History, assortment: Assortment, launched: Floats) -> Settings:
    """Shoppers should come in random order: only the first of them are predicted."""
    rng = np.random.default_rng(0)
    fold_of = rng.integers(_FOLDS, size=assortment.product_count)[assortment.products]
    folds = [
        _hold_out(history, assortment, launched, fold_of == fold, rng) for fold in range(_FOLDS)
    ]
    folds = [fold for fold in folds if len(fold.rows)]
    return _search(_Trial(folds)) if folds else Settings()


def _hold_out(
    history: History,
    assortment: Assortment,
    launched: Floats,
    is_new: Mask,
    rng: np.random.Generator,
) -> Fold:
    known = history.where(~is_new[history.garments])
    model = TasteModel(
        assortment,
        Settings(),
        learn_crowd(known, assortment),
        learn_demand(known, assortment, np.where(is_new, np.inf, launched)),
        Together.empty(len(assortment)),
    )
    most = min(_MOST_SHOPPERS, _MOST_CELLS // len(assortment.columns))
    is_recent = (history.days_old <= _RECENT_DAYS) & (history.shoppers < most)
    held = history.where(is_recent & is_new[history.garments])
    given = pd.DataFrame({"shopper": held.shoppers, "row": held.garments, "liked": held.liked})
    wanted = _WALKED_PAST * (held.count(held.liked) > 0)
    verdicts = pd.concat([given, _walked_past(history, assortment.offered & is_new, wanted, rng)])
    verdicts = verdicts.drop_duplicates(["shopper", "row"])
    verdicts = verdicts.groupby(["shopper", "liked"]).head(_MOST_HELD_OUT)
    verdicts = verdicts[verdicts.groupby("shopper")["liked"].transform("nunique") == 2]

    predicted = np.isin(np.arange(len(history)), verdicts["shopper"])
    shoppers = (np.cumsum(predicted) - 1)[verdicts["shopper"]]
    rows, liked = verdicts["row"].to_numpy(), verdicts["liked"].to_numpy(float)
    return Fold(model, known.of_shoppers(predicted), shoppers, rows, liked)


def _walked_past(
    history: History, offered: Mask, wanted: Indices, rng: np.random.Generator
) -> pd.DataFrame:
    """Random garments from their departments, since many shoppers have few passes or none."""
    shoppers = np.repeat(np.arange(len(history)), wanted)
    rows = np.full(len(shoppers), -1)
    for department, garments in enumerate(offered):
        theirs = history.profiles.departments[shoppers] == department
        if garments.any():
            rows[theirs] = rng.choice(np.flatnonzero(garments), theirs.sum())
    return pd.DataFrame({"shopper": shoppers, "row": rows, "liked": False})[rows >= 0]


class _Trial:
    def __init__(self, folds: list[Fold]) -> None:
        self.folds = folds
        terms = [named_terms(f.model, f.model.learn(f.known), f.shoppers, f.rows) for f in folds]
        self._steady = {name: np.concatenate([t[name] for t in terms]) for name in _WEIGHED}
        firsts = np.cumsum([0, *(len(fold.known) for fold in folds)])
        occasions = np.concatenate([f.shoppers + n for f, n in zip(folds, firsts, strict=False)])
        liked = np.concatenate([fold.liked for fold in folds])
        chosen = liked / np.bincount(occasions, liked)[occasions]
        fixed = [sum(t[name] for name in TERM_WEIGHTS if name not in _WEIGHED) for t in terms]
        self._choices = Choices(occasions, chosen, np.concatenate(fixed))

    def try_settings(self, settings: Settings) -> tuple[dict[str, float], float]:
        """The best factors for the default weights under these settings, and the loss."""
        by_attribute = np.concatenate([_attribute_terms(fold, settings) for fold in self.folds])
        terms = dict(zip(ATTRIBUTES, by_attribute.T, strict=True)) | self._steady
        factors, loss = fit_weights(terms, self._choices)
        moved = np.log([getattr(settings, name) / getattr(Settings, name) for name in _SEARCHED])
        return factors, loss + float(_SETTING_STIFFNESS * moved @ moved)


def _attribute_terms(fold: Fold, settings: Settings) -> Floats:
    assortment = fold.model.assortment
    log_odds, _ = replace(fold.model, settings=settings).learn_values(fold.known)
    terms = terms_of_pairs(log_odds, fold.shoppers, assortment.matrix[fold.rows])
    return terms @ assortment.columns.members


def _search(trial: _Trial) -> Settings:
    """Search one setting at a time, by ratios, with the best weights at each point."""
    best = Settings()
    factors, least = trial.try_settings(best)
    for name in _SEARCHED:
        start = best
        for ratio in (2, 1 / 2):
            for _ in range(_MOST_STEPS):
                moved = replace(best, **{name: getattr(best, name) * ratio})
                found, loss = trial.try_settings(moved)
                if loss > least - 0.01:
                    break
                best, factors, least = moved, found, loss
            if best is not start:
                break
    return best.reweighted(factors)
