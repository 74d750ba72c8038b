"""What to show one shopper."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from catalog.models import Garment
from core.arrays import Floats, Indices, Mask
from recommender.collection_rules import Rules, current_rules
from recommender.eligibility import Limit
from recommender.engine import Engine, current_engine
from recommender.models import Shopper
from recommender.needs import Needs, sizes_bought
from recommender.reasons.evidence import Case, Evidence, Point
from recommender.shopper_group import ShopperGroup
from recommender.taste.history import PASSED, History
from recommender.taste.selection import choose_varied, teaching_worth

_PASSED_SETBACK = 1e6  # log-odds: behind everything unseen
_OTHER_COLOURS_SHOWN = 1


class Suggestion(NamedTuple):
    garment: Garment
    reason: str


class Taste:
    """One shopper's view of the catalogue. Arrays have an entry for each row of `snapshot`."""

    def __init__(self, shopper: Shopper, engine: Engine, history: History | None = None) -> None:
        self.shopper, self.engine, self.snapshot = shopper, engine, engine.snapshot
        self._group = ShopperGroup([shopper], engine, history)
        self._history = self._group.history

    @property
    def needs(self) -> Needs:
        return self._group.needs[0]

    @property
    def sizes_bought(self) -> dict[str, list[str]]:
        """What their purchases suggest, whether or not they have chosen otherwise."""
        return sizes_bought(self._history, self.engine.fitted.items)[0]

    @cached_property
    def scores(self) -> Floats:
        """The log-odds of a like."""
        tastes = self._group.tastes
        return self.engine.fitted.scorer.score(tastes)[0].astype(np.float64) + tastes.base[0]

    @cached_property
    def within_limits(self) -> Mask:
        return self.engine.limits.within(self.needs)

    @cached_property
    def within_choices(self) -> Mask:
        """As `within_limits`, without the departments that are only taken from their likes."""
        stated = self.needs._replace(departments=self.shopper.stated_departments)
        return self.within_limits | self.engine.limits.within(stated)

    @cached_property
    def allowed(self) -> Mask:
        return self._group.may_suggest(self.engine.limits, in_mail=False)[0]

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
        scores[self._surplus_colours] -= _PASSED_SETBACK / 2
        end = min(start + count, int(allowed.sum()))
        if start >= end:
            return []
        self._rules.steer(scores[None], self.engine.fitted.variety)
        rows = choose_varied(scores[None], self.engine.fitted.variety, end)[0, start:]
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
        return self._rules.explain(rows, self._evidence.reasons(np.zeros_like(rows), rows))

    def emptied_by(self, among: Mask | None = None, *, shows_rated: bool = False) -> Limit | None:
        """Why a list is empty, or None if something can be shown."""
        left = self.snapshot.on_sale if among is None else self.snapshot.on_sale & among
        if not left.any():
            return Limit.STOCK
        rated = self._judged((self._history.verdicts != PASSED) | self._history.bought) & (
            not shows_rated
        )
        departments, *others = self.engine.limits.each(self.needs)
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
        setbacks = 4 * self.passed + 2 * ~self.snapshot.has_photo + rated
        rows = np.flatnonzero(self.allowed)
        if not len(rows):
            return None
        best = rows[(worth - _PASSED_SETBACK * setbacks)[rows].argmax()]
        return next(iter(self.snapshot.garments([best])), None)

    def leanings(self) -> dict[str, list[Point]]:
        return self._evidence.leanings(0)

    def case_for(self, garment: Garment) -> Case:
        row = self.snapshot.rows_of([garment.pk])[0]
        return self._evidence.case(0, row) if row >= 0 else Case([], [])

    @cached_property
    def _rules(self) -> Rules:
        return current_rules(self.snapshot)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self._group)

    @cached_property
    def _surplus_colours(self) -> Indices:
        """Other colours of what they bought score so well that they would fill the first screen."""
        _, rows = self._history.bought_products(self.engine.assortment)
        rows = rows[self.allowed[rows]]
        return rows[np.argsort(-self.scores[rows])][_OTHER_COLOURS_SHOWN:]

    def _judged(self, verdicts: Mask) -> Mask:
        rows = np.zeros(len(self.snapshot), bool)
        rows[self._history.garments[verdicts]] = True
        return rows


def taste_of(shopper: Shopper) -> Taste:
    """Learned afresh from the shopper's feedback, so it reflects their latest verdict."""
    return Taste(shopper, current_engine())
