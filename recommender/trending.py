"""What to show someone whose taste is not known: what many have bought, and then what is new."""

import numpy as np

from core.arrays import Mask
from recommender.collection_rules import current_rules
from recommender.engine import Engine
from recommender.needs import Needs
from recommender.suggestions import Suggestion
from recommender.taste.selection import choose_varied

_TIER = 1000  # more than variety ever sets a garment back


def open_to_anyone(engine: Engine, departments: str) -> Mask:
    """What may be suggested to someone who has no verdicts, and no limit but these departments."""
    return engine.limits.within(Needs(departments, sizes={}, budget=None, ruled_out=[]))


def trending(engine: Engine, *, among: Mask, count: int) -> list[Suggestion]:
    """Strangers see this, so sales count only for garments that `Popularity` says many bought."""
    fast, best = engine.fitted.popularity.selling_fast, engine.fitted.popularity.best_selling
    demand, scores = engine.model.demand, np.linspace(0, 1, len(among))  # Newer rows come later.
    scores[best] = _TIER + np.log1p(demand.lasting.likes[best])
    scores[fast] = 2 * _TIER + np.log1p(demand.recent.likes[fast])
    scores[~engine.snapshot.has_photo] -= 3 * _TIER
    scores[~among] = -np.inf
    rules = current_rules(engine.snapshot)
    rules.steer(scores[None], engine.fitted.variety)
    [rows] = choose_varied(scores[None], engine.fitted.variety, count)
    rows = rows[rows >= 0]
    words = np.select([fast[rows], best[rows]], ["selling fast", "one of our best sellers"], "")
    reasons = dict(
        zip(engine.snapshot.ids[rows].tolist(), rules.explain(rows, words.tolist()), strict=True)
    )
    return [Suggestion(garment, reasons[garment.pk]) for garment in engine.snapshot.garments(rows)]
