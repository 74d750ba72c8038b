"""Explain scores by the counts behind them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from catalog.attributes import ATTRIBUTES
from core.arrays import Floats, Indices, Mask
from recommender.reasons.pieces import FAINTEST, Pieces, Reasons
from recommender.reasons.words import Counts, name_things, word_evidence, word_others_taste
from recommender.shopper_group import ShopperGroup
from recommender.taste.bayes import terms_of_pairs
from recommender.taste.scores import named_terms

NO_REASON = "something different to try"

_CLEAR_PULL_OF_OTHERS = 1.1  # other shoppers are cited only where they move a value by a tenth
_LAST_RESORT = 1e-4  # Their weight, so that they come after every other reason.
_LEANINGS_EACH_WAY = 4
_MOST_IN_FAVOUR, _MOST_AGAINST = 3, 2


class Point(NamedTuple):
    """One value's part in a taste or a score."""

    attribute: str
    name: str
    log_odds: float  # above zero is in favour
    counts: Counts
    text: str


class Case(NamedTuple):
    """The few strongest things to be said of a garment, the strongest first."""

    in_favour: list[str]
    against: list[str]


class Evidence:
    """Plain counts of what some shoppers liked and saw, for explaining their scores."""

    def __init__(self, group: ShopperGroup) -> None:
        engine, history = group.engine, group.history
        self._group, self._tastes = group, group.tastes
        self._assortment, self._values = engine.assortment, engine.snapshot.values
        everything = np.ones_like(history.liked)
        liked, seen, bought = (
            history.count_values(counted, engine.fitted.called_by).toarray()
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
        """For each pair, the point in favour that is most worth telling."""
        kinds = [self._by_values(shoppers, rows), *self._by_other_terms(shoppers, rows)]
        strengths = np.array([kind.strengths for kind in kinds])
        best = np.where(strengths.max(axis=0) > 0, strengths.argmax(axis=0), -1)
        reasons = np.full(len(rows), NO_REASON, object)
        for number, kind in enumerate(kinds):
            pairs = np.flatnonzero(best == number)
            reasons[pairs] = kind.words(pairs)
        return reasons.tolist()

    def case(self, shopper: int, row: int) -> Case:
        pair = np.array([shopper]), np.array([row])
        terms = terms_of_pairs(self._tastes.log_odds, pair[0], self._assortment.matrix[[row]])
        by_words: dict[str, tuple[int, float]] = {}
        for column, term in zip(terms.indices.tolist(), terms.data.tolist(), strict=True):
            if self._is_telling[column]:
                words = name_things(*self._values[column])
                by_words[words] = column, term + by_words.get(words, (column, 0))[1]
        points = [self._point(shopper, *p) for p in by_words.values() if abs(p[1]) >= FAINTEST]
        said = {point.text: point.log_odds for point in points if point.text}
        for kind in self._by_other_terms(*pair):
            if kind.strengths[0] >= FAINTEST:
                said[kind.words(np.zeros(1, int))[0]] = kind.strengths[0]
        ranked = sorted(said, key=lambda text: -abs(said[text]))
        return Case(
            in_favour=[text for text in ranked if said[text] > 0][:_MOST_IN_FAVOUR],
            against=[text for text in ranked if said[text] < 0][:_MOST_AGAINST],
        )

    def leanings(self, shopper: int) -> dict[str, list[Point]]:
        """By attribute, the values that the shopper's own verdicts lean most to and away from."""
        log_odds = self._tastes.log_odds[shopper]
        columns = np.argsort(-log_odds, kind="stable")
        columns = columns[self._is_telling[columns] & (np.abs(log_odds[columns]) >= FAINTEST)]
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

    def _by_values(self, shoppers: Indices, rows: Indices) -> Reasons:
        """Each pair's strongest value in favour: by the shopper's own verdicts, or by others'."""
        terms = terms_of_pairs(
            self._tastes.log_odds, shoppers, self._assortment.matrix[rows]
        ).tocoo()
        owners, columns = shoppers[terms.row], terms.col
        is_own = self._speaks_for(owners, columns)
        # Four dresses out of four make a better reason than one rare print.
        liked, _, _, photos = self._counts[owners, columns].T
        others = _LAST_RESORT * self._others_pick(owners, columns)
        worth = terms.data * np.where(is_own, np.sqrt(liked + photos), others)
        usable = np.flatnonzero((worth > 0) & self._is_telling[columns])
        ranked = usable[np.argsort(worth[usable])]
        best = np.full(len(rows), -1)
        best[terms.row[ranked]] = ranked

        def words(pairs: Indices) -> list[str]:
            theirs, cited = owners[best[pairs]], columns[best[pairs]]
            values = [self._values[column] for column in cited.tolist()]
            facts = (is_own[best[pairs]], self._has_passes[theirs], *self._counts[theirs, cited].T)
            return list(map(_word_reason, values, *(fact.tolist() for fact in facts)))

        return Reasons(np.append(worth, 0)[best], words)

    def _by_other_terms(self, shoppers: Indices, rows: Indices) -> list[Reasons]:
        engine, group = self._group.engine, self._group
        terms = named_terms(engine.model, self._tastes, shoppers, rows)
        return Pieces(engine, group.history, shoppers, rows).reasons(terms, group.needs)

    def _speaks_for(self, shoppers: Indices, columns: Indices) -> Mask:
        """Whether the shopper liked the value at least as often as they like anything."""
        liked, seen, _, photos = self._counts[shoppers, columns].T
        return (photos > liked) | ((liked > 0) & (liked + 1e-3 >= seen * self._like_rate[shoppers]))

    def _others_pick(self, shoppers: Indices, columns: Indices) -> Mask:
        is_pulled = self._tastes.borrowed[shoppers, columns] > _CLEAR_PULL_OF_OTHERS
        return is_pulled & self._group.engine.fitted.popularity.widely_liked[columns]

    def _point(self, shopper: int, column: int, log_odds: float) -> Point:
        """Its text is blank if nothing that can be counted points the same way as its log-odds."""
        attribute, name = self._values[column]
        counts, has_passes = (
            Counts(*self._counts[shopper, column].tolist()),
            self._has_passes[shopper],
        )
        pair, in_favour = (np.array([shopper]), np.array([column])), bool(log_odds > 0)
        if in_favour:
            is_own, is_others = self._speaks_for(*pair)[0], self._others_pick(*pair)[0]
        else:
            is_own = counts.seen > 0 and not self._speaks_for(*pair)[0]
            is_others = self._tastes.borrowed[shopper, column] < 1 / _CLEAR_PULL_OF_OTHERS
        text = ""
        if is_own or not (in_favour or is_others or has_passes or counts.liked or counts.photos):
            text = word_evidence(attribute, name, counts, bool(has_passes))
        elif is_others:
            text = word_others_taste(attribute, name, in_favour=in_favour)
        return Point(attribute, name, float(log_odds), counts, text)


@lru_cache(maxsize=20_000)
def _word_reason(value: tuple[str, str], is_own: bool, has_passes: bool, *counts: int) -> str:
    if is_own:
        return word_evidence(*value, Counts(*counts), has_passes)
    return word_others_taste(*value, in_favour=True)
