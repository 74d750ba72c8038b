"""From shoppers' verdicts to their rows of log-odds."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from catalog.attributes import ATTRIBUTES
from core.arrays import Floats
from recommender.taste.assortment import Assortment
from recommender.taste.bayes import class_log_odds, value_log_odds
from recommender.taste.cohorts import Crowd
from recommender.taste.history import DISLIKED, History, Profiles

_LIKES_TO_TRUST = 20
_STEEPEST_TILT = 3
_USUAL_BREADTH = 8
# A floor for rare values. Without it, one liked check coat outweighs six liked black pieces.
_LEAST_PSEUDO_LIKES = np.float32(0.5)


@dataclass(frozen=True)
class Settings:
    """The numbers that a refit chooses. These defaults serve a shop with too little feedback."""

    like_strength: float = 10  # pseudo-counts among likes, for an attribute of usual breadth
    pass_strength: float = 200  # and among passes, which say much less
    cohort_power: float = 1.5  # how far pseudo-counts follow the cohort's likes
    related_pull: float = 1.5  # and the likes of shoppers with related tastes
    dislike_weight: float = 8  # in passes
    half_life: float = 730  # days
    attribute_weights: tuple[float, ...] = (0.6,) * len(ATTRIBUTES)


PAPER = Settings(dislike_weight=1, half_life=np.inf, attribute_weights=(1,) * len(ATTRIBUTES))


class Tastes(NamedTuple):
    """A garment's score is `base` plus its row times `log_odds`."""

    log_odds: Floats  # (shoppers, values)
    base: Floats  # (shoppers,)
    borrowed: Floats  # (shoppers, values): above 1 where others' likes speak for the value


@dataclass(frozen=True, eq=False)
class TasteModel:
    """With no crowd at all, every value gets one pseudo-count, as in the paper."""

    assortment: Assortment
    settings: Settings
    crowd: Crowd | None

    def learn(self, history: History) -> Tastes:
        settings, matrix, profiles = self.settings, self.assortment.matrix, history.profiles
        weights = np.exp2(-history.days_old / settings.half_life)
        weights[history.verdicts == DISLIKED] *= settings.dislike_weight
        like_weights, unlike_weights = weights * history.liked, weights * ~history.liked
        liked = history.count_values(like_weights, matrix).toarray()
        liked += profiles.photo_values.toarray()
        unliked = history.count_values(unlike_weights, matrix).toarray()
        likes = history.count(like_weights) + profiles.photo_counts.astype(np.float32)

        if self.crowd is None:
            borrowed = like_prior = unlike_prior = np.ones_like(liked)
        else:
            wanted, baseline = self._shares(self.crowd, profiles, liked, likes)
            like_prior = self._like_strengths * wanted
            caution = np.maximum(_LEAST_PSEUDO_LIKES * (liked > 0) / like_prior, 1)
            like_prior *= caution
            unlike_prior = settings.pass_strength * baseline * caution
            borrowed = wanted / baseline
        log_odds = value_log_odds(
            liked + like_prior, unliked + unlike_prior, self.assortment.columns
        )
        return Tastes(
            log_odds * self.value_weights,
            class_log_odds(likes, history.count(~history.liked)),
            borrowed,
        )

    @cached_property
    def value_weights(self) -> Floats:
        weights = np.array(self.settings.attribute_weights, np.float32)
        return weights[self.assortment.columns.attribute_of]

    @cached_property
    def _like_strengths(self) -> Floats:
        """Sixty brands need more pseudo-counts than three sleeves, or one like decides too much."""
        return self.settings.like_strength * (self.assortment.breadth / _USUAL_BREADTH) ** 0.4

    def _shares(
        self, crowd: Crowd, profiles: Profiles, liked: Floats, likes: Floats
    ) -> tuple[Floats, Floats]:
        """How to spread the pseudo-counts of each shopper's likes, and of their passes."""
        columns = self.assortment.columns
        group = profiles.departments, profiles.cohorts
        baseline, usual, favoured = (table[group] for table in self._tables)
        surprise = liked - columns.spread(columns.totals(liked)) * usual
        pull = self.settings.related_pull / (likes[:, None] + _LIKES_TO_TRUST)
        tilt = (surprise @ crowd.directions.T * pull) @ crowd.directions
        tilt.clip(-_STEEPEST_TILT, _STEEPEST_TILT, out=tilt)
        return columns.shares(favoured * np.exp(tilt)), baseline

    @cached_property
    def _tables(self) -> tuple[Floats, Floats, Floats]:
        """By department and cohort: shares of passes, of likes, and of likes with their power."""
        assert self.crowd is not None
        baseline, lift = self.crowd.baseline(self.assortment), self.crowd.lift()
        power = np.clip(np.log(lift) * self.settings.cohort_power, -_STEEPEST_TILT, _STEEPEST_TILT)
        return baseline, self.assortment.columns.shares(baseline * lift), baseline * np.exp(power)
