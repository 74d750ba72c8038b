"""Explain scores by the counts behind them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from catalog.attributes import ATTRIBUTES
from core.arrays import Floats, Indices
from recommender.engine import Engine
from recommender.reason_words import Counts, word_evidence, word_others_taste
from recommender.taste.bayes import terms_of_pairs
from recommender.taste.history import History
from recommender.taste.model import Tastes

NO_REASON = "something different to try"

_CLEAR_PULL_OF_OTHERS = 1.1  # other shoppers are cited only where they move a value by a tenth
_FAINTEST = 0.02  # log-odds
_LEANINGS_EACH_WAY = 4


class Point(NamedTuple):
    """One value's part in a taste or a score."""

    attribute: str
    name: str
    log_odds: float  # above zero is in favour
    counts: Counts
    text: str


class Evidence:
    """Plain counts of what some shoppers liked and saw, for explaining their scores."""

    def __init__(self, engine: Engine, history: History, tastes: Tastes) -> None:
        self._assortment, self._values, self._tastes = (
            engine.assortment,
            engine.snapshot.values,
            tastes,
        )
        everything = np.ones_like(history.liked)
        liked, seen, bought = (
            history.count_values(counted, self._assortment.presence).toarray()
            for counted in (history.liked, everything, history.liked & history.bought)
        )
        # A photo with two colours gives each a half. Rounding down never overstates.
        photos = np.floor(history.profiles.photo_values.toarray() + 0.01)
        self._counts = np.stack([liked, seen, bought, photos], axis=-1).astype(np.int32)
        self._like_rate = history.count(history.liked) / np.maximum(history.count(everything), 1)
        self._has_passes = history.count(~history.liked) > 0
        # Departments already account for gender.
        self._is_telling = self._assortment.columns.attribute_of != ATTRIBUTES.index("gender")
        self.seen: Floats = seen

    def reasons(self, shoppers: Indices, rows: Indices) -> list[str]:
        """For each pair, the strongest point in favour: the shopper's own, failing that others'."""
        if not self._values:
            return [NO_REASON] * len(rows)
        terms = terms_of_pairs(
            self._tastes.log_odds, shoppers, self._assortment.matrix[rows]
        ).tocoo()
        owners, columns = shoppers[terms.row], terms.col
        is_own = self._speaks_for(owners, columns)
        is_others_taste = self._tastes.borrowed[owners, columns] > _CLEAR_PULL_OF_OTHERS
        usable = np.flatnonzero(
            (is_own | is_others_taste) & self._is_telling[columns] & (terms.data > 0)
        )
        # Four dresses out of four make a better reason than one rare print.
        liked, _, _, photos = self._counts[owners, columns].T
        strength = np.where(is_own, 1000 + terms.data * np.sqrt(liked + photos), terms.data)
        ranked = usable[np.argsort(-strength[usable])]
        best = ranked[np.unique(terms.row[ranked], return_index=True)[1]]

        owners, columns = owners[best], columns[best]
        values = [self._values[column] for column in columns.tolist()]
        facts = (is_own[best], self._has_passes[owners], *self._counts[owners, columns].T)
        reasons = np.full(len(rows), NO_REASON, object)
        reasons[terms.row[best]] = list(map(_word_reason, values, *(f.tolist() for f in facts)))
        return reasons.tolist()

    def points(self, shopper: int, row: int) -> list[Point]:
        """What counts for and against a garment, from the most in favour to the most against."""
        garment = self._assortment.matrix[[row]]
        terms = terms_of_pairs(self._tastes.log_odds, np.array([shopper]), garment)
        points = [
            self._point(shopper, column, term)
            for column, term in zip(terms.indices.tolist(), terms.data, strict=True)
            if self._is_telling[column] and abs(term) >= _FAINTEST
        ]
        return sorted(points, key=lambda point: -point.log_odds)

    def leanings(self, shopper: int) -> dict[str, list[Point]]:
        """By attribute, the values that the shopper's own verdicts lean most to and away from."""
        log_odds = self._tastes.log_odds[shopper]
        columns = np.argsort(-log_odds, kind="stable")
        columns = columns[self._is_telling[columns] & (np.abs(log_odds[columns]) >= _FAINTEST)]
        is_for = self._speaks_for(np.full_like(columns, shopper), columns)
        towards = columns[is_for & (log_odds[columns] > 0)]
        away = columns[~is_for & (log_odds[columns] < 0) & (self.seen[shopper, columns] > 0)]
        leanings = {}
        for index, attribute in enumerate(ATTRIBUTES):
            liked, unliked = (
                c[self._assortment.columns.attribute_of[c] == index] for c in (towards, away)
            )
            if shown := [*liked[:_LEANINGS_EACH_WAY], *unliked[-_LEANINGS_EACH_WAY:]]:
                leanings[attribute] = [self._point(shopper, c, log_odds[c]) for c in shown]
        return leanings

    def _speaks_for(self, shoppers: Indices, columns: Indices) -> np.ndarray:
        """Whether the shopper liked the value at least as often as they like anything."""
        liked, seen, _, photos = self._counts[shoppers, columns].T
        return (photos > liked) | ((liked > 0) & (liked + 1e-3 >= seen * self._like_rate[shoppers]))

    def _point(self, shopper: int, column: int, log_odds: float) -> Point:
        attribute, name = self._values[column]
        counts = Counts(*self._counts[shopper, column].tolist())
        in_favour = bool(log_odds > 0)
        is_for = self._speaks_for(np.array([shopper]), np.array([column]))[0]
        is_own = is_for if in_favour else counts.seen > 0 and not is_for
        borrowed = self._tastes.borrowed[shopper, column] ** (1 if in_favour else -1)
        if not is_own and borrowed > _CLEAR_PULL_OF_OTHERS:
            text = word_others_taste(attribute, name, in_favour=in_favour)
        else:
            text = word_evidence(attribute, name, counts, bool(self._has_passes[shopper]))
        return Point(attribute, name, float(log_odds), counts, text)


@lru_cache(maxsize=20_000)
def _word_reason(value: tuple[str, str], is_own: bool, has_passes: bool, *counts: int) -> str:
    if is_own:
        return word_evidence(*value, Counts(*counts), has_passes)
    return word_others_taste(*value, in_favour=True)
