"""Choose the model's settings by how well they rank a shop's own held-out feedback.

Whole products are held out, because the model's job is to rank garments that nobody has seen.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypedDict

import numpy as np
import pandas as pd
from scipy import optimize, sparse, special

from catalog.attributes import ATTRIBUTES
from core.arrays import Floats, Indices, Mask
from recommender.taste.assortment import Assortment
from recommender.taste.bayes import terms_of_pairs
from recommender.taste.cohorts import PASSES_A_LIKE, Crowd, learn_crowd
from recommender.taste.history import History
from recommender.taste.model import Settings, TasteModel

_FOLDS = 5
_RECENT_DAYS = 90  # only recent verdicts are predicted, or fading could never pay
_MOST_HELD_OUT = 20  # likes, and others, from one shopper in one fold
_MOST_SHOPPERS = 2000
_MOST_CELLS = 1_000_000  # shoppers x values: bounds the time and memory of one trial

_SEARCHED = (
    "like_strength",
    "cohort_power",
    "related_pull",
    "pass_strength",
    "dislike_weight",
    "half_life",
)
_STEPS = (2, 2**0.5)
_MOST_STEPS = 5
# The loss has one unit for each shopper. These hold settings near their defaults, and attribute
# weights near each other, until enough shoppers say otherwise.
_SETTING_STIFFNESS = 0.1
_WEIGHT_STIFFNESS = 0.3


class Evaluation(TypedDict):
    """Mean chances that a held-out like is ranked above a garment that the shopper did not like."""

    shoppers: int
    model: float
    popularity: float


class Fold(NamedTuple):
    crowd: Crowd  # both learned without the held-out products
    known: History
    shoppers: Indices  # the held-out verdicts
    garments: sparse.csr_array


@dataclass(frozen=True)
class Trial:
    """Held-out verdicts, paired within a shopper and a fold: one liked, one not."""

    assortment: Assortment
    folds: list[Fold]
    better: Indices  # positions in the folds' held-out verdicts, end to end
    worse: Indices
    weights: Floats  # sum to one for each shopper

    def gaps(self, log_odds_of: Callable[[Fold], Floats]) -> Floats:
        """(pairs, attributes): by how much each attribute favours the liked garment."""
        terms = [terms_of_pairs(log_odds_of(f), f.shoppers, f.garments) for f in self.folds]
        by_attribute = np.concatenate([t @ self.assortment.columns.members for t in terms])
        return (by_attribute[self.better] - by_attribute[self.worse]).astype(np.float64)

    def gaps_under(self, settings: Settings) -> Floats:
        return self.gaps(
            lambda f: TasteModel(self.assortment, settings, f.crowd).learn(f.known).log_odds
        )

    def auc(self, gaps: Floats) -> float:
        wins = (np.sign(gaps.sum(axis=1).round(5)) + 1) / 2
        return float(np.average(wins, weights=self.weights))


class Fit(NamedTuple):
    settings: Settings
    crowd: Crowd
    evaluation: Evaluation | None


def fit_taste(history: History, assortment: Assortment) -> Fit:
    """Shoppers should come in random order: the costlier steps use only the first of them."""
    rng = np.random.default_rng(0)
    fold_of = rng.integers(_FOLDS, size=assortment.products.max() + 1)[assortment.products]
    crowds = [
        learn_crowd(history.where(fold_of[history.garments] != fold), assortment)
        for fold in range(_FOLDS)
    ]

    def trial_of(chosen: Mask) -> Trial:
        return _hold_out(history.of_shoppers(chosen), assortment, fold_of, crowds, rng)

    position = np.arange(len(history))
    sample = position < min(_MOST_SHOPPERS, _MOST_CELLS // len(assortment.columns))
    # The figure shown to staff comes from shoppers who had no say in the settings that rank them.
    tuning, testing = (trial_of(sample & (position % 2 == half)) for half in (0, 1))
    evaluation = _evaluate(testing, _tune(tuning))
    return Fit(_tune(trial_of(sample)), learn_crowd(history, assortment), evaluation)


def _hold_out(
    history: History,
    assortment: Assortment,
    fold_of: Indices,
    crowds: list[Crowd],
    rng: np.random.Generator,
) -> Trial:
    recent = history.where(history.days_old <= _RECENT_DAYS)
    targets = pd.concat(
        [
            pd.DataFrame(
                {"shopper": recent.shoppers, "garment": recent.garments, "liked": recent.liked}
            ),
            _walked_past(recent, assortment, rng),
        ]
    ).drop_duplicates(["shopper", "garment"])
    targets["fold"] = fold_of[targets["garment"]]
    targets = targets.groupby(["fold", "shopper", "liked"]).head(_MOST_HELD_OUT)
    targets = targets.sort_values("fold", kind="stable", ignore_index=True).reset_index()

    folds = []
    for fold, crowd in enumerate(crowds):
        held = targets[targets["fold"] == fold]
        known = history.where(fold_of[history.garments] != fold)
        garments = assortment.matrix[held["garment"].to_numpy()]
        folds.append(Fold(crowd, known, held["shopper"].to_numpy(), garments))
    pairs = targets[targets["liked"]].merge(targets[~targets["liked"]], on=["fold", "shopper"])
    weights = 1 / pairs.groupby("shopper")["fold"].transform("size").to_numpy()
    return Trial(
        assortment, folds, pairs["index_x"].to_numpy(), pairs["index_y"].to_numpy(), weights
    )


def _walked_past(
    history: History, assortment: Assortment, rng: np.random.Generator
) -> pd.DataFrame:
    """Random garments from their departments, to rank the likes of shoppers with no passes."""
    wanted = PASSES_A_LIKE * history.count(history.liked) * (history.count(~history.liked) == 0)
    shoppers = np.repeat(np.arange(len(history)), wanted.astype(int))
    garments = np.full(len(shoppers), -1)
    for department, offered in enumerate(assortment.offered):
        theirs = history.profiles.departments[shoppers] == department
        if offered.any():
            garments[theirs] = rng.choice(np.flatnonzero(offered), theirs.sum())
    return pd.DataFrame({"shopper": shoppers, "garment": garments, "liked": False})[garments >= 0]


def _tune(trial: Trial) -> Settings:
    """Search one setting at a time, by ratios, with the best attribute weights at each point."""
    best, least = _with_best_weights(trial, Settings())
    for step in _STEPS:
        for name in _SEARCHED:
            start = best
            for ratio in (step, 1 / step):
                for _ in range(_MOST_STEPS):
                    moved = replace(best, **{name: getattr(best, name) * ratio})
                    settings, loss = _with_best_weights(trial, moved)
                    if loss > least - 0.01:
                        break
                    best, least = settings, loss
                if best is not start:
                    break
    return best


def _with_best_weights(trial: Trial, settings: Settings) -> tuple[Settings, float]:
    """Minimise the pairwise logistic loss, which also puts score differences in true log-odds."""
    gaps = trial.gaps_under(replace(settings, attribute_weights=(1,) * len(ATTRIBUTES)))
    defaults = Settings()
    centre = np.log(defaults.attribute_weights).mean()

    def loss_and_gradient(logs: Floats) -> tuple[float, Floats]:
        margins = gaps @ np.exp(logs)
        apart, adrift = logs - logs.mean(), logs.mean() - centre
        loss = -trial.weights @ special.log_expit(margins)
        loss += _WEIGHT_STIFFNESS * apart @ apart + _SETTING_STIFFNESS * adrift**2
        gradient = -(trial.weights * special.expit(-margins)) @ gaps * np.exp(logs)
        gradient += 2 * _WEIGHT_STIFFNESS * apart + 2 * _SETTING_STIFFNESS * adrift / len(logs)
        return float(loss), gradient

    start = np.log(settings.attribute_weights)
    bounds = [(-5, 2)] * len(start)
    found = optimize.minimize(loss_and_gradient, start, jac=True, bounds=bounds, tol=1e-6)
    if not np.isfinite(found.fun):
        raise FloatingPointError(f"The taste model's loss is not finite under {settings}.")
    moved = np.log([getattr(settings, name) / getattr(defaults, name) for name in _SEARCHED])
    weighted = replace(settings, attribute_weights=tuple(np.exp(found.x).tolist()))
    return weighted, float(found.fun + _SETTING_STIFFNESS * moved @ moved)


def _evaluate(trial: Trial, settings: Settings) -> Evaluation | None:
    if not len(trial.weights):
        return None

    def popularity(fold: Fold) -> Floats:
        return np.log(fold.crowd.lift())[fold.known.profiles.cohorts]

    return Evaluation(
        shoppers=round(trial.weights.sum()),
        model=trial.auc(trial.gaps_under(settings)),
        popularity=trial.auc(trial.gaps(popularity)),
    )
