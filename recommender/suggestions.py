"""What to show one shopper."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from catalog.models import Garment
from core.arrays import Floats, Indices, Mask
from recommender.eligibility import Limit, may_suggest
from recommender.engine import Engine, current_engine
from recommender.histories import load_history
from recommender.models import Shopper
from recommender.reasons import Evidence, Point
from recommender.taste.history import PASSED
from recommender.taste.selection import choose_varied, teaching_worth

_PASSED_SETBACK = 1e6  # log-odds: behind everything unseen


class Suggestion(NamedTuple):
    garment: Garment
    reason: str


class Taste:
    """One shopper's view of the catalogue. Arrays have an entry for each row of `snapshot`."""

    def __init__(self, shopper: Shopper, engine: Engine) -> None:
        self.shopper, self.engine, self.snapshot = shopper, engine, engine.snapshot
        self._history = load_history([shopper], self.snapshot, engine.lexicon)
        self._tastes = engine.model.learn(self._history)

    @cached_property
    def scores(self) -> Floats:
        """The log-odds of a like."""
        log_odds, base, _ = self._tastes
        return (self.engine.assortment.matrix @ log_odds[0]).astype(np.float64) + base[0]

    @cached_property
    def within_limits(self) -> Mask:
        return self.engine.limits.within(self.shopper)

    @cached_property
    def allowed(self) -> Mask:
        return may_suggest(self.engine.limits, [self.shopper], self._history, passed_too=True)[0]

    @cached_property
    def passed(self) -> Mask:
        return self._judged(self._history.verdicts == PASSED)

    @cached_property
    def liked(self) -> Mask:
        return self._judged(self._history.liked)

    @property
    def has_likes(self) -> bool:
        return bool(self._history.has_likes[0])

    @cached_property
    def verdicts(self) -> dict[int, int]:
        """By garment id."""
        ids = self.snapshot.ids[self._history.garments]
        return dict(zip(ids.tolist(), self._history.verdicts.tolist(), strict=True))

    def suggest(self, count: int, *, start: int = 0, among: Mask | None = None) -> list[Suggestion]:
        """Part of a varied list, best first. Passed garments come last."""
        allowed = self.allowed if among is None else self.allowed & among
        scores = np.where(allowed, self.scores - _PASSED_SETBACK * self.passed, -np.inf)
        end = min(start + count, int(allowed.sum()))
        if start >= end:
            return []
        rows = choose_varied(scores[None], self.engine.variety, end)[0, start:]
        return self.with_reasons(rows[rows >= 0])

    def ranked(self, among: Mask) -> Indices:
        """These rows in order of taste, with passed garments and then disliked ones last."""
        rows = np.flatnonzero(among)
        disliked = self._judged(self._history.verdicts < PASSED)
        keys = self.scores - _PASSED_SETBACK * (self.passed + 2 * disliked)
        return rows[np.argsort(-keys[rows])]

    def with_reasons(self, rows: Indices) -> list[Suggestion]:
        reasons = dict(zip(self.snapshot.ids[rows].tolist(), self.reasons(rows), strict=True))
        return [Suggestion(g, reasons[g.pk]) for g in self.snapshot.garments(rows)]

    def reasons(self, rows: Indices) -> list[str]:
        return self._evidence.reasons(np.zeros_like(rows), rows)

    def emptied_by(self, among: Mask | None = None, *, shows_rated: bool = False) -> Limit | None:
        """Why a list is empty, or None if something can be shown."""
        left = self.snapshot.on_sale if among is None else self.snapshot.on_sale & among
        if not left.any():
            return Limit.STOCK
        rated = self._judged(self._history.verdicts != PASSED) & (not shows_rated)
        departments, *others = self.engine.limits.each(self.shopper)
        # Ratings come before the limits that a shopper could lift to see something new.
        for limit, hidden in (departments, (Limit.RATED, rated), *others):
            left = left & ~hidden
            if not left.any():
                return limit
        return None

    def next_to_rate(self) -> Garment | None:
        """The garment whose verdict would teach the most. Passed ones wait until the end."""
        model, department = self.engine.model, self._history.profiles.departments[0]
        importance = model.value_weights**2 * np.sqrt(model.assortment.mix[department])
        worth = teaching_worth(
            model.assortment.matrix, self.scores, self._evidence.seen[0], importance
        )
        rated = np.isin(self.snapshot.products, self.snapshot.products[self._history.garments])
        setbacks = 4 * self.passed + 2 * ~self.engine.has_photo + rated
        rows = np.flatnonzero(self.allowed)
        if not len(rows):
            return None
        best = rows[(worth - _PASSED_SETBACK * setbacks)[rows].argmax()]
        return next(iter(self.snapshot.garments([best])), None)

    def leanings(self) -> dict[str, list[Point]]:
        return self._evidence.leanings(0)

    def points(self, garment: Garment) -> list[Point]:
        row = self.snapshot.rows_of([garment.pk])[0]
        return self._evidence.points(0, row) if row >= 0 else []

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.engine, self._history, self._tastes)

    def _judged(self, verdicts: Mask) -> Mask:
        rows = np.zeros(len(self.snapshot), bool)
        rows[self._history.garments[verdicts]] = True
        return rows


def taste_of(shopper: Shopper) -> Taste:
    """Learned afresh from the shopper's feedback, so it reflects their latest verdict."""
    return Taste(shopper, current_engine())
