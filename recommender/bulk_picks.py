"""Suggestions and scores for many shoppers at once: a few queries and one product a chunk."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Indices
from core.bulk import in_chunks
from recommender.eligibility import Limits, may_suggest
from recommender.engine import Engine, current_engine
from recommender.histories import load_history
from recommender.models import Shopper
from recommender.reasons import Evidence
from recommender.taste.bayes import score_all, terms_of_pairs
from recommender.taste.selection import choose_varied

_CELLS_A_CHUNK = 1_500_000  # shoppers x garments: a chunk's scores stay in the processor's cache
_MOST_A_CHUNK = 1000

# Given each shopper's top pick and scores, the garments to wear with it. All are columns, or -1.
Completing = Callable[[Indices, Floats], Indices]


class Pick(NamedTuple):
    garment_id: int
    reason: str = ""
    in_look: bool = False


class Candidates:
    """The garments of one mailing, laid out once for all of its shoppers."""

    def __init__(self, garment_ids: Sequence[int] | None = None) -> None:
        """With no ids, everything on sale."""
        self.engine = engine = current_engine()
        chosen = engine.snapshot.on_sale
        if garment_ids is not None:
            chosen = chosen & np.isin(engine.snapshot.ids, garment_ids)
        self.rows = np.flatnonzero(chosen)
        self.ids = engine.snapshot.ids[self.rows]
        self._matrix = engine.assortment.matrix[self.rows]
        self._limits = Limits(engine.snapshot, engine.lexicon, self.rows)
        self._variety = engine.variety_among(self.rows)
        self.chunk_size = _chunk_size(max(len(self.rows), 4 * len(engine.snapshot.values)))

    def score(self, log_odds: Floats) -> Floats:
        return score_all(log_odds, self._matrix)

    def choose(self, scores: Floats, count: int) -> Indices:
        """Columns, or -1 where a shopper has run out. `scores` is overwritten."""
        return choose_varied(scores, self._variety, count)

    def suggest(
        self,
        shoppers: Sequence[Shopper],
        count: int,
        mailed: Indices,
        complete: Completing | None,
    ) -> dict[int, list[Pick]]:
        """Each row of `mailed` is a position in `shoppers` and a garment id already sent there."""
        engine, snapshot = self.engine, self.engine.snapshot
        history = load_history(shoppers, snapshot, engine.lexicon)
        tastes = engine.model.learn(history)
        allowed = may_suggest(self._limits, shoppers, history, passed_too=False)
        allowed[~history.has_likes] = False
        self._limits.rule_out(allowed, mailed[:, 0], snapshot.rows_of(mailed[:, 1]))
        scores = np.where(allowed, self.score(tastes.log_odds), -np.inf)

        chosen = self.choose(scores.copy() if complete else scores, count)
        positions, columns = np.nonzero(chosen >= 0)[0], chosen[chosen >= 0]
        reasons = Evidence(engine, history, tastes).reasons(positions, self.rows[columns])
        picks: list[list[Pick]] = [[] for _ in shoppers]
        for position, pk, reason in zip(
            positions.tolist(), self.ids[columns].tolist(), reasons, strict=True
        ):
            picks[position].append(Pick(pk, reason))
        if complete and len(columns):
            scores[positions, columns] = -np.inf
            look = complete(chosen[:, 0], scores)
            positions, columns = np.nonzero(look >= 0)[0], look[look >= 0]
            for position, pk in zip(positions.tolist(), self.ids[columns].tolist(), strict=True):
                picks[position].append(Pick(pk, in_look=True))
        return {shopper.pk: own for shopper, own in zip(shoppers, picks, strict=True) if own}


def candidates_among(garment_ids: Iterable[int] | None) -> Candidates:
    """None stands for everything on sale. The result is kept until the catalogue changes."""
    return _candidates(current_engine(), None if garment_ids is None else tuple(garment_ids))


@lru_cache(maxsize=1)
def _candidates(engine: Engine, garment_ids: tuple[int, ...] | None) -> Candidates:
    return Candidates(garment_ids)


def suggest_in_bulk(
    *,
    shopper_ids: Sequence[int],
    candidates: Candidates,
    count: int,
    mailed: Iterable[tuple[int, int]] = (),
    complete: Completing | None = None,
) -> dict[int, list[Pick]]:
    """Each shopper's picks, best first, leaving out `mailed` (shopper id, garment id) pairs.

    Passed garments are not picked. A shopper with no like, or nothing to suggest, has no entry.
    """
    sent = np.array(list(mailed), np.int64).reshape(-1, 2)
    picks: dict[int, list[Pick]] = {}
    for shoppers in _shoppers_in_chunks(shopper_ids, candidates.chunk_size):
        ids = np.array([shopper.pk for shopper in shoppers])
        theirs = sent[np.isin(sent[:, 0], ids)]
        theirs[:, 0] = np.searchsorted(ids, theirs[:, 0])
        picks |= candidates.suggest(shoppers, count, theirs, complete)
    return picks


def still_suggestible(*, pairs: Collection[tuple[int, int]]) -> set[tuple[int, int]]:
    """Which (shopper id, garment id) pairs may still be mailed, a while after being picked."""
    engine = current_engine()
    shopper_ids, garment_ids = np.array(list(pairs), np.int64).reshape(-1, 2).T
    rows = engine.snapshot.rows_of(garment_ids)
    kept = np.zeros(len(rows), bool)
    for shoppers, among, positions in _pairs_in_chunks(
        shopper_ids, rows, _chunk_size(len(engine.snapshot))
    ):
        history = load_history(shoppers, engine.snapshot, engine.lexicon)
        allowed = may_suggest(engine.limits, shoppers, history, passed_too=False)
        kept[among] = allowed[positions, rows[among]]
    return set(compress(pairs, kept))


def score_pairs(*, shopper_ids: Indices, garment_ids: Indices) -> Floats:
    """The log-odds that each shopper likes the garment beside them, whatever their limits."""
    engine = current_engine()
    rows = engine.snapshot.rows_of(garment_ids)
    scores = np.full(len(rows), np.nan)
    size = _chunk_size(len(engine.snapshot.values))
    for shoppers, pairs, positions in _pairs_in_chunks(shopper_ids, rows, size):
        log_odds, base, _ = engine.model.learn(
            load_history(shoppers, engine.snapshot, engine.lexicon)
        )
        terms = terms_of_pairs(log_odds, positions, engine.assortment.matrix[rows[pairs]])
        scores[pairs] = terms.astype(np.float64).sum(axis=1) + base[positions]
    return scores


def _chunk_size(cells_a_shopper: int) -> int:
    return min(max(_CELLS_A_CHUNK // max(cells_a_shopper, 1), 96), _MOST_A_CHUNK)


def _shoppers_in_chunks(ids: Sequence[int], size: int) -> Iterator[list[Shopper]]:
    """Each chunk is in order of id. Shoppers who have since left are skipped."""
    for chunk in in_chunks(ids, size):
        if shoppers := list(Shopper.objects.filter(pk__in=chunk).defer("sheet").order_by("pk")):
            yield shoppers


def _pairs_in_chunks(
    shopper_ids: Indices, rows: Indices, size: int
) -> Iterator[tuple[list[Shopper], Indices, Indices]]:
    """Each chunk of shoppers, the pairs that are theirs, and the position of each pair's owner."""
    for shoppers in _shoppers_in_chunks(np.unique(shopper_ids).tolist(), size):
        ids = np.array([shopper.pk for shopper in shoppers])
        pairs = np.flatnonzero(np.isin(shopper_ids, ids) & (rows >= 0))
        yield shoppers, pairs, np.searchsorted(ids, shopper_ids[pairs])
