"""Suggestions and scores for many shoppers at once: a few queries and one product a chunk."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from catalog.bulk import in_chunks
from recommender.engine import Engine, current_engine
from recommender.histories import id_list, load_history
from recommender.limits import Limits
from recommender.models import Feedback, Shopper
from recommender.reasons import Evidence
from recommender.taste.bayes import Floats, Indices, Mask, score_all, terms_of_pairs
from recommender.taste.choosing import choose_varied

_CELLS_A_CHUNK = 1_500_000  # shoppers x garments: a chunk's scores stay in the processor's cache
_MOST_A_CHUNK = 1000
_PROFILE_FIELDS = ("pk", "gender", "birth_year", "departments", "sizes", "budget", "ruled_out")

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
        # One more entry than there are rows, so that row -1 is no candidate either.
        self._column_of = np.full(len(chosen) + 1, -1)
        self._column_of[self.rows] = np.arange(len(self.rows))
        self._matrix = engine.stock.matrix[self.rows]
        self._limits = _limits_among(engine, self.rows.tobytes())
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
        mailed: NDArray[np.int64],
        complete: Completing | None,
    ) -> dict[int, list[Pick]]:
        """Each row of `mailed` is a position in `shoppers` and a garment id already sent there."""
        engine, snapshot = self.engine, self.engine.snapshot
        history = load_history(shoppers, snapshot, engine.lexicon)
        tastes = engine.model.learn(history)
        scores = self.score(tastes.log_odds)
        for own, shopper in zip(scores, shoppers, strict=True):
            own += _barrier(self._limits.hidden_from(shopper))
        scores[~history.has_likes] = -np.inf
        self._exclude(scores, history.shoppers, history.garments)
        self._exclude(scores, mailed[:, 0], snapshot.rows_of(mailed[:, 1]))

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

    def _exclude(self, scores: Floats, positions: Indices, rows: Indices) -> None:
        columns = self._column_of[rows]
        scores[positions[columns >= 0], columns[columns >= 0]] = -np.inf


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
    garments_of: dict[int, list[int]] = {}
    for shopper_id, garment_id in pairs:
        garments_of.setdefault(shopper_id, []).append(garment_id)
    engine = current_engine()
    snapshot = engine.snapshot
    kept: set[tuple[int, int]] = set()
    for shoppers in _shoppers_in_chunks(list(garments_of), _MOST_A_CHUNK):
        for shopper in shoppers:
            rows = snapshot.rows_of(garments_of[shopper.pk])
            rows = rows[rows >= 0]
            rows = rows[snapshot.on_sale[rows] & ~engine.limits.hidden_from(shopper)[rows]]
            kept.update((shopper.pk, garment_id) for garment_id in snapshot.ids[rows].tolist())
        rated = Feedback.objects.filter(shopper__in=id_list(shopper.pk for shopper in shoppers))
        kept.difference_update(rated.values_list("shopper", "garment"))
    return kept


def score_pairs(*, shopper_ids: Indices, garment_ids: NDArray[np.int64]) -> Floats:
    """The log-odds that each shopper likes the garment beside them, whatever their limits."""
    engine = current_engine()
    rows = engine.snapshot.rows_of(garment_ids)
    scores = np.full(len(rows), np.nan)
    size = _chunk_size(len(engine.snapshot.values))
    for shoppers in _shoppers_in_chunks(np.unique(shopper_ids).tolist(), size):
        ids = np.array([shopper.pk for shopper in shoppers])
        pairs = np.flatnonzero(np.isin(shopper_ids, ids) & (rows >= 0))
        positions = np.searchsorted(ids, shopper_ids[pairs])
        log_odds, base, _ = engine.model.learn(
            load_history(shoppers, engine.snapshot, engine.lexicon)
        )
        terms = terms_of_pairs(log_odds, positions, engine.stock.matrix[rows[pairs]])
        scores[pairs] = terms.astype(np.float64).sum(axis=1) + base[positions]
    return scores


@lru_cache(maxsize=1)
def _limits_among(engine: Engine, rows: bytes) -> Limits:
    """Kept from one chunk of a mailing to the next, with the masks that it has worked out."""
    return Limits(engine.snapshot, engine.lexicon, np.frombuffer(rows, np.intp))


def _chunk_size(cells_a_shopper: int) -> int:
    return min(max(_CELLS_A_CHUNK // max(cells_a_shopper, 1), 96), _MOST_A_CHUNK)


def _shoppers_in_chunks(ids: Sequence[int], size: int) -> Iterator[list[Shopper]]:
    """Each chunk is in order of id. Shoppers who have since left are skipped."""
    for chunk in in_chunks(ids, size):
        found = Shopper.objects.filter(pk__in=id_list(chunk)).order_by("pk")
        if rows := list(found.values_list(*_PROFILE_FIELDS, named=True)):
            # Named tuples stand in for the models, at half the cost.
            yield cast(list[Shopper], rows)


def _barrier(hidden: Mask) -> Floats:
    """Minus infinity where hidden and zero elsewhere. Masked assignment is four times slower."""
    return (hidden * np.float32(-np.inf).view(np.int32)).view(np.float32)
