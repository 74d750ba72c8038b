"""Reasons that compare a garment with the shopper's own pieces, or tell how it sells."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from django.utils.text import Truncator

from core.arrays import Floats, Indices, Mask, sums_by
from recommender.engine import Engine
from recommender.needs import Needs
from recommender.sizes import distinct_sizes
from recommender.taste.bayes import entries
from recommender.taste.history import History
from recommender.taste.model import OWN_RECORD
from recommender.taste.popularity import BOUGHT_TOGETHER

FAINTEST = 0.01  # log-odds

_WORDS_ALIKE = 6  # of the twelve that are read
_PRICES_ALIKE = 1.25
_LONGEST_NAME = 60
_OWNED, _BOUGHT, _LIKED = "your {}", "the {} that you bought", "the {} that you liked"
# How far a term's log-odds are worth telling, beside an attribute's.
_INTEREST = {"together": 4, "words": 1, "price": 0.3, "sales": 0.2}
_TOGETHER_HEAD_START = 0.5


class Reasons(NamedTuple):
    """One kind of reason, for some pairs of a shopper and a garment."""

    strengths: Floats  # above zero where it holds
    words: Callable[[Indices], list[str]]  # for the pairs at these positions


class Pieces:
    """Each pair's garment beside every piece that its shopper has liked or bought."""

    def __init__(self, engine: Engine, history: History, shoppers: Indices, rows: Indices) -> None:
        self._engine, self._rows, self._shoppers = engine, rows, shoppers
        own = history.where(history.liked | history.bought)
        starts = np.searchsorted(own.shoppers, np.arange(len(own) + 1))
        counts = np.diff(starts)[shoppers]
        self._pair = np.repeat(np.arange(len(rows)), counts)
        verdicts = np.arange(counts.sum()) + np.repeat(
            starts[shoppers + 1] - counts.cumsum(), counts
        )
        self._garment, self._piece = rows[self._pair], own.garments[verdicts]
        products = engine.assortment.products
        self._is_same_product = products[self._piece] == products[self._garment]
        self._bought = own.bought[verdicts]
        self._liked = own.liked[verdicts] & (self._piece != self._garment)

    def reasons(self, terms: Mapping[str, Floats], needs: Sequence[Needs]) -> list[Reasons]:
        """Each holds only where its term is in the garment's favour."""
        sales = np.sum([terms[name] for name in OWN_RECORD], axis=0)
        return [
            self._other_colour(),
            self._together(_INTEREST["together"] * terms["together"] + _TOGETHER_HEAD_START),
            self._worded_alike(_INTEREST["words"] * terms["words"]),
            self._priced_alike(_INTEREST["price"] * terms["price"]),
            self._selling(_INTEREST["sales"] * sales, needs),
        ]

    def _other_colour(self) -> Reasons:
        """This is always said, of a purchase before a like, so that nobody buys a thing twice."""
        closeness = self._is_same_product * (self._piece != self._garment) * (1 + self._bought)
        return self._citing(closeness, np.inf, lambda _: "another colour of", _BOUGHT)

    def _together(self, strengths: Floats) -> Reasons:
        product_of = self._engine.model.together.product_of
        pairs = product_of[self._piece], product_of[self._garment]
        kinds = entries(self._engine.fitted.popularity.pairs, *pairs) * self._liked
        lifts = np.zeros(len(kinds))
        lifts[kinds > 0] = entries(
            self._engine.model.together.lifts, *(p[kinds > 0] for p in pairs)
        )
        return self._citing(
            lifts,
            strengths,
            lambda n: "often bought with" if kinds[n] == BOUGHT_TOGETHER else "often liked with",
        )

    def _worded_alike(self, strengths: Floats) -> Reasons:
        shared = self._engine.assortment.wording.shared_words(self._garment, self._piece)
        closeness = shared * (shared >= _WORDS_ALIKE) * self._liked * ~self._is_same_product
        return self._citing(closeness, strengths, lambda _: "described much like")

    def _priced_alike(self, strengths: Floats) -> Reasons:
        prices = self._engine.snapshot.prices
        its, theirs = prices[self._garment], prices[self._piece]
        is_near = (its <= theirs * _PRICES_ALIKE) & (theirs <= its * _PRICES_ALIKE)
        near, liked = self._count(is_near & self._liked), self._count(self._liked)
        holds = (near >= 2) & (near > liked / 2) & (strengths >= FAINTEST)
        return Reasons(strengths * holds, lambda at: ["close to your usual price"] * len(at))

    def _selling(self, strengths: Floats, needs: Sequence[Needs]) -> Reasons:
        popularity, items = self._engine.fitted.popularity, self._engine.fitted.items

        def word(shopper: int, row: int) -> str:
            if not popularity.selling_fast[row]:
                return "one of our best sellers"
            theirs, selling = needs[shopper].sizes.get(items[row]), popularity.fast_sizes.get(row)
            if theirs and selling and set(distinct_sizes(theirs)) & set(distinct_sizes(selling)):
                return "selling fast in your size"
            return "selling fast"

        holds = popularity.selling_fast[self._rows] | popularity.best_selling[self._rows]
        return Reasons(
            strengths * holds,
            lambda at: list(map(word, self._shoppers[at].tolist(), self._rows[at].tolist())),
        )

    def _count(self, counted: Mask) -> Floats:
        return sums_by(self._pair, counted, len(self._rows))

    def _citing(
        self,
        closeness: np.ndarray,
        strengths: Floats | float,
        link: Callable[[int], str],
        owned: str = _OWNED,
    ) -> Reasons:
        """For each pair, names the piece that is closest, if any is above zero."""
        close = np.flatnonzero(closeness)
        close = close[np.argsort(closeness[close], kind="stable")]
        closest = np.full(len(self._rows), -1)
        closest[self._pair[close]] = close

        def words(at: Indices) -> list[str]:
            cited = closest[at]
            names = [self._engine.fitted.names[row] for row in self._piece[cited].tolist()]
            forms = [owned if is_bought else _LIKED for is_bought in self._bought[cited].tolist()]
            pieces = map(_name_piece, names, forms)
            return [f"{link(n)} {piece}" for n, piece in zip(cited.tolist(), pieces, strict=True)]

        return Reasons(np.where(closest >= 0, strengths, 0), words)


@lru_cache(maxsize=20_000)
def _name_piece(name: str, form: str) -> str:
    name = " ".join(name.split()).removeprefix("The ").rstrip(".")
    return form.format(Truncator(name).chars(_LONGEST_NAME))
