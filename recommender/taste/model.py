"""From shoppers' verdicts to their log-odds for values, words, prices and products."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from catalog.attributes import ATTRIBUTES
from core.arrays import Floats, Indices
from recommender.taste.assortment import Assortment
from recommender.taste.bayes import class_log_odds, value_log_odds
from recommender.taste.cohorts import Crowd
from recommender.taste.demand import Demand
from recommender.taste.history import DISLIKED, History, Profiles
from recommender.taste.together import Together

_LIKES_TO_TRUST = 20
_STEEPEST_TILT = 3
_USUAL_BREADTH = 8
# A floor for rare values. Without it, one liked check coat outweighs six liked black pieces.
_LEAST_PSEUDO_LIKES = np.float32(0.5)
_WORD_STRENGTH = 5  # pseudo-counts, in garments
_PRICE_STRENGTH = 5
# With N likes, a piece's neighbours count N ** -_PIECES_POWER, and sales about N ** -_SALES_POWER.
_PIECES_POWER, _SALES_POWER = 0.75, 0.4
_LEAD_AT_ONE_TICK = 3  # log-odds
_LEAD_BESIDE_TASTE = 0.7

# The terms beside the attributes, with their weights until a refit.
TERM_WEIGHTS = {
    "words": 0.7,
    "price": 0.5,
    "together": 0.25,
    "sales": 0.3,
    "product_sales": 0.6,
    "trend": 0.6,
    "season": 0.4,
    "liked_values": 0.1,
    "liked_words": 1.0,
    "liked_prices": 0.5,
}
OWN_RECORD = ("sales", "product_sales", "trend")


@dataclass(frozen=True)
class Settings:
    """The numbers that a refit chooses. These defaults serve a shop with too little feedback."""

    like_strength: float = 10  # pseudo-counts among likes, for an attribute of usual breadth
    pass_strength: float = 200  # and among passes, which say much less
    cohort_power: float = 1.5  # how far pseudo-counts follow the cohort's likes
    related_pull: float = 1.5  # and the likes of shoppers with related tastes
    dislike_weight: float = 8  # in passes
    half_life: float = 365  # days
    attribute_weights: tuple[float, ...] = (0.35,) * len(ATTRIBUTES)
    term_weights: Mapping[str, float] = field(default_factory=TERM_WEIGHTS.copy)

    def reweighted(self, factors: Mapping[str, float]) -> "Settings":
        """With the weights of some attributes and terms multiplied."""
        by_attribute = zip(ATTRIBUTES, self.attribute_weights, strict=True)
        return replace(
            self,
            attribute_weights=tuple(w * factors.get(name, 1) for name, w in by_attribute),
            term_weights={name: w * factors.get(name, 1) for name, w in self.term_weights.items()},
        )


PAPER = Settings(
    dislike_weight=1,
    half_life=np.inf,
    attribute_weights=(1,) * len(ATTRIBUTES),
    term_weights=dict.fromkeys(TERM_WEIGHTS, 0),
)


class Tastes(NamedTuple):
    """Weighted log-odds, a row for each shopper. `scores.py` adds them up for garments."""

    base: Floats
    log_odds: Floats  # (shoppers, values)
    borrowed: Floats  # (shoppers, values): above 1 where others' likes speak for the value
    prices: Floats  # (shoppers, price bands)
    words: sparse.csr_array  # (shoppers, words)
    pieces: sparse.csr_array  # (shoppers, products): how much each one's `Together.lifts` count
    sales_weight: Floats  # from 0 to 1, how much `from_sales` counts for each

    def take(self, shoppers: Indices) -> "Tastes":
        return Tastes(*(part[shoppers] for part in self))


@dataclass(frozen=True, eq=False)
class TasteModel:
    """With no crowd at all, every value gets one pseudo-count, as in the paper."""

    assortment: Assortment
    settings: Settings
    crowd: Crowd | None
    demand: Demand
    together: Together

    @classmethod
    def unfitted(
        cls, assortment: Assortment, settings: Settings, crowd: Crowd | None
    ) -> "TasteModel":
        """A model that knows nothing of any one garment's record."""
        size = len(assortment)
        return cls(assortment, settings, crowd, Demand.empty(size), Together.empty(size))

    def learn(self, history: History) -> Tastes:
        fading = self._fading(history)
        like_weights = fading * history.liked
        likes = history.count(like_weights)
        log_odds, borrowed = self.learn_values(history)
        return Tastes(
            base=class_log_odds(
                likes + history.profiles.other_likes, history.count(~history.liked)
            ),
            log_odds=log_odds,
            borrowed=borrowed,
            prices=self._learn_prices(history, like_weights),
            words=self._learn_words(history, like_weights),
            pieces=self._weigh_pieces(history, like_weights, likes),
            sales_weight=self._sales_weight(history, log_odds),
        )

    def learn_values(self, history: History) -> tuple[Floats, Floats]:
        """The attributes' part of `Tastes`: its `log_odds` and `borrowed`."""
        settings, matrix, profiles = self.settings, self.assortment.matrix, history.profiles
        weights = self._fading(history)
        weights[history.verdicts == DISLIKED] *= settings.dislike_weight
        like_weights, unlike_weights = weights * history.liked, weights * ~history.liked
        liked = history.count_values(like_weights, matrix).toarray()
        liked += profiles.photo_values.toarray() + profiles.retired.values.toarray()
        unliked = history.count_values(unlike_weights, matrix).toarray()
        likes = history.count(like_weights) + profiles.other_likes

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
        return log_odds * self.value_weights, borrowed

    @cached_property
    def garment_terms(self) -> dict[str, Floats]:
        """The weighted terms that depend on the garment alone."""
        weights = self.settings.term_weights
        return {
            name: (weights[name] * term).astype(np.float32)
            for name, term in self.demand.terms(self.assortment).items()
        }

    @cached_property
    def sales_shares(self) -> dict[str, float]:
        """How much of each garment term tells what sells, and so gives way to a shopper's ticks."""
        of_kinds = self.demand.unshown_share
        return {name: 1 if name in OWN_RECORD else of_kinds for name in self.garment_terms}

    @cached_property
    def from_sales(self) -> Floats:
        """What sales add to each garment's score, for a shopper who has told us nothing."""
        parts = [share * self.garment_terms[name] for name, share in self.sales_shares.items()]
        return np.sum(parts, axis=0)

    def _fading(self, history: History) -> Floats:
        return np.exp2(-history.days_old / self.settings.half_life)

    def _learn_words(self, history: History, like_weights: Floats) -> sparse.csr_array:
        """log P(word | liked) / P(word), for the words of their likes.

        log((n + k p) / (N + k) / p) is log(1 + n / (k p)) less log(1 + N / k). The second part is
        left out: a garment's words share one unit, so it is the same for all of them.
        """
        wording, weight = self.assortment.wording, self.settings.term_weights["words"]
        counts = history.count_groups(like_weights, wording.row_of, wording.matrix.shape[0])
        counts = counts @ wording.matrix
        counts.data = weight * np.log1p(
            counts.data / (_WORD_STRENGTH * wording.shares[counts.indices])
        )
        return counts

    def _learn_prices(self, history: History, like_weights: Floats) -> Floats:
        counts = history.count_values(like_weights, self.assortment.price_bands).toarray()
        lifts = (counts / self._price_shares + _PRICE_STRENGTH) / (
            counts.sum(axis=1, keepdims=True) + _PRICE_STRENGTH
        )
        return self.settings.term_weights["price"] * np.log(lifts)

    @cached_property
    def _price_shares(self) -> Floats:
        """Each band's share of the shop's likes; in a new shop, of its garments."""
        totals = (self.demand.lasting.likes + 0.1) @ self.assortment.price_bands + 0.1
        return (totals / totals.sum()).astype(np.float32)

    def _weigh_pieces(
        self, history: History, like_weights: Floats, likes: Floats
    ) -> sparse.csr_array:
        """A shopper's pieces are not independent evidence, so each counts less as they mount up."""
        each = self.settings.term_weights["together"] / np.maximum(likes, 1) ** _PIECES_POWER
        weights, together = like_weights * each[history.shoppers], self.together
        return history.count_groups(weights, together.product_of, together.lifts.shape[0])

    def _sales_weight(self, history: History, log_odds: Floats) -> Floats:
        """What sells matters less the better we know someone, and never outweighs their ticks.

        After a few ticks, the best seller's lead over the worst is less than the worth of the value
        that the shopper favours most.
        """
        likes = history.count(history.liked) + history.profiles.retired.counts
        known = (2 / np.maximum(likes + 1, 2)) ** _SALES_POWER
        ticks = history.count(history.liked & ~history.bought) + history.profiles.photo_counts
        lead = np.maximum(
            _LEAD_BESIDE_TASTE * log_odds.max(axis=1, initial=0),
            _LEAD_AT_ONE_TICK / (ticks**3 + 1e-6),
        )
        return np.minimum(known, lead / self._sales_range, dtype=np.float32)

    @cached_property
    def _sales_range(self) -> float:
        on_sale = self.from_sales[self.assortment.on_sale]
        return max(float(np.ptp(on_sale)) if len(on_sale) else 0, 1e-6)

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
