"""How well each garment sells and is liked, against how often it had the chance."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, sums_by
from recommender.taste.assortment import Assortment
from recommender.taste.bayes import entries
from recommender.taste.cohorts import PASSES_A_LIKE
from recommender.taste.history import History

_LONG_HALF_LIFE = 730  # days
# The short half-life is the time in which the average garment gains this many likes, within limits.
_RECENT_LIKES = 2
_SHORT_HALF_LIVES = 1.5, 60

_YEAR = 365.25
_SEASON_AHEAD, _SEASON_WIDTH = 30, 40  # days: the middle and the width of a Gaussian

_PSEUDO_LIKES = 0.6
_PSEUDO_SEASON = 10
_PSEUDO_LIKES_A_KIND = {"liked_values": 10, "liked_words": 1, "liked_prices": 10}
# Thinning starts at twice the likes of the fifth best product, and never leaves twice that again.
_LEADERS, _MOST_LEAD, _FEW_LIKES = 5, 2, 10


class Tally(NamedTuple):
    """For each garment: its fading likes, and those that an average garment would have had."""

    likes: Floats
    expected: Floats


@dataclass(frozen=True)
class Demand:
    lasting: Tally
    recent: Tally
    in_season: Tally  # in the coming weeks of earlier years
    unshown_share: float  # of the likes: purchases, and others with no passes beside them

    @classmethod
    def empty(cls, garments: int) -> "Demand":
        nothing = Tally(np.zeros(garments), np.zeros(garments))
        return cls(nothing, nothing, nothing, 0)

    def terms(self, assortment: Assortment) -> dict[str, Floats]:
        """Log lifts for each garment. One with no record gets those of garments like it."""
        kinds = self._kind_terms(assortment)
        usual = np.exp(kinds["liked_values"] / 2 + kinds["liked_words"])
        (likes, expected), products = self.lasting, assortment.products
        known = assortment.on_sale & (expected > 0)

        def from_the_middle(likes: Floats, expected: Floats) -> Floats:
            """Most garments sell below the mean, so a new one starts from the middle instead."""
            if not known.any():
                return usual
            return usual * np.median(_lift(likes, expected, 1)[known]) / np.median(usual[known])

        product_likes = sums_by(products, likes)[products]
        a_colour = _lift(
            product_likes, sums_by(products, expected)[products], from_the_middle(likes, expected)
        )
        lasting = _lift(likes, expected, a_colour)
        longest = np.zeros(assortment.product_count)
        np.maximum.at(longest, products, expected)
        whole = product_likes, longest[products]
        return kinds | {
            "sales": np.log(lasting),
            "product_sales": np.log(_lift(*whole, from_the_middle(*whole))),
            "trend": np.log(_lift(*self.recent, lasting) / lasting),
            "season": self._season_term(assortment, a_colour),
        }

    def _season_term(self, assortment: Assortment, lifts: Floats) -> Floats:
        """How much better than usual each garment's values did at this time of year."""
        likes, usual = self.in_season.likes, self.in_season.expected * lifts
        usual = usual * likes.sum() / max(usual.sum(), 1e-9)
        likes, usual = (counts @ assortment.matrix + _PSEUDO_SEASON for counts in (likes, usual))
        return assortment.matrix @ np.log(likes / usual)

    def _kind_terms(self, assortment: Assortment) -> dict[str, Floats]:
        """How well the other products do that share each garment's values, words and price."""
        wording, products = assortment.wording, assortment.products
        kinds = {
            "liked_values": assortment.matrix,
            "liked_words": wording.matrix[wording.row_of],
            "liked_prices": assortment.price_bands,
        }
        terms = {}
        for name, matrix in kinds.items():
            by_product = [(assortment.colours * counts).tocsr() @ matrix for counts in self.lasting]
            held = matrix.tocoo()
            likes, expected = (
                np.maximum(
                    sums.sum(axis=0)[held.col] - entries(sums, products[held.row], held.col), 0
                )
                + _PSEUDO_LIKES_A_KIND[name]
                for sums in by_product
            )
            terms[name] = sums_by(held.row, held.data * np.log(likes / expected), len(products))
        return terms


def _lift(likes: Floats, expected: Floats, usual: Floats | float) -> Floats:
    return (likes + _PSEUDO_LIKES) / (expected + _PSEUDO_LIKES / usual)


def runaway_shares(history: History, assortment: Assortment) -> Floats:
    """For each verdict, the chance that it should count: below 1 for a product far in the lead."""
    products = assortment.products[history.garments]
    likes = sums_by(products, history.liked, _LEADERS)
    most = max(np.sort(likes)[-_LEADERS] * _MOST_LEAD, _FEW_LIKES)
    shares = most / np.maximum(likes, most)
    return (shares * (2 - shares))[products]


def learn_demand(history: History, assortment: Assortment, launched: Floats) -> Demand:
    """`launched` is the day on which each garment went on sale: minus infinity if long ago."""
    if not history.liked.any():
        return Demand.empty(len(assortment))
    # Time stops at the latest like, since orders may be imported only now and then.
    liked_on = np.sort(history.days[history.liked])
    ages = np.maximum(liked_on[-1] - history.days, 0)
    recent_likes = min(_RECENT_LIKES * int(assortment.on_sale.sum()) + 1, len(liked_on))
    short = np.clip(liked_on[-1] - liked_on[-recent_likes], *_SHORT_HALF_LIVES)
    spells = _spells_on_sale(history, assortment, launched)
    off_season = (ages + _SEASON_AHEAD + _YEAR / 2) % _YEAR - _YEAR / 2
    in_season = np.exp(-0.5 * (off_season / _SEASON_WIDTH) ** 2) * (ages > _YEAR / 2)
    weights = np.exp2(-ages / _LONG_HALF_LIFE), np.exp2(-ages / short), in_season
    rates, unshown = _exposure(history)
    lasting, recent, seasonal = (
        Tally(
            sums_by(history.garments, each * history.liked, len(assortment)),
            sums_by(history.garments, each * rates, len(assortment))
            + _spread(history.days, each * unshown, *spells),
        )
        for each in weights
    )
    return Demand(lasting, recent, seasonal, float(unshown.sum() / history.liked.sum()))


def _spells_on_sale(
    history: History, assortment: Assortment, launched: Floats
) -> tuple[Floats, Floats]:
    """Each garment's first and last day. One that is gone left at its last like."""
    first, last = launched.copy(), np.where(assortment.on_sale, np.inf, -np.inf)
    np.minimum.at(first, history.garments, history.days)
    np.maximum.at(last, history.garments[history.liked], history.days[history.liked])
    return first, np.maximum(first, last)


def _exposure(history: History) -> tuple[Floats, Floats]:
    """For each verdict: the likes expected of its garment, and those expected of the whole shop.

    A garment that was shown should be liked at its shopper's own rate. A purchase could have been
    of anything on sale, and so could most of the likes of someone whose passes are not recorded.
    """
    shown = ~history.bought
    likes, others = history.count(shown & history.liked), history.count(shown & ~history.liked)
    unrecorded = PASSES_A_LIKE * np.maximum(likes - others, 0)
    seen = np.maximum(likes + others + unrecorded, 1)
    rates, unshown = (likes / seen)[history.shoppers], (unrecorded / seen)[history.shoppers]
    return rates * shown, np.where(shown, unshown, 1) * history.liked


def _spread(when: Floats, likes: Floats, first: Floats, last: Floats) -> Floats:
    """Each garment's part, if every like is shared equally among those on sale at the time."""
    days, day_of = np.unique(when, return_inverse=True)
    on_sale = np.searchsorted(np.sort(first), days, "right") - np.searchsorted(np.sort(last), days)
    so_far = np.cumsum(np.append(0, sums_by(day_of, likes) / np.maximum(on_sale, 1)))
    return so_far[np.searchsorted(days, last, "right")] - so_far[np.searchsorted(days, first)]
