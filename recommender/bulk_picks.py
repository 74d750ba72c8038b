"""Suggestions and scores for many shoppers at once: a few queries and one product a chunk."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Indices, positions_in
from core.bulk import in_chunks
from recommender.collection_rules import Rules, current_rules
from recommender.eligibility import Limits
from recommender.engine import Engine, current_engine
from recommender.fitted_catalogue import FittedCatalogue
from recommender.models import Shopper
from recommender.reasons.evidence import Evidence
from recommender.sharing.choosers import FREELY, Chooser, Completing, Offer
from recommender.shopper_group import ShopperGroup
from recommender.taste.model import Tastes
from recommender.taste.scores import DepartmentScorer, named_terms
from recommender.taste.selection import Groups, Variety, choose_varied

_CELLS_A_CHUNK = 1_500_000  # shoppers x garments: a chunk's scores stay in the processor's cache
_MOST_A_CHUNK = 1000
_ROUNDING = 1e-4  # log-odds


class Pick(NamedTuple):
    garment_id: int
    reason: str = ""
    in_look: bool = False


class Candidates:
    """The garments of one mailing, laid out once for all of its shoppers."""

    def __init__(
        self, garment_ids: Sequence[int] | None = None, engine: Engine | None = None
    ) -> None:
        """With no ids, everything on sale."""
        self.engine = engine = engine or current_engine()
        ids = engine.snapshot.ids
        is_wanted = np.ones(len(ids), bool) if garment_ids is None else np.isin(ids, garment_ids)
        self._off_sale = is_wanted & ~engine.snapshot.on_sale
        self._scorer = DepartmentScorer(engine.model, np.flatnonzero(is_wanted & ~self._off_sale))
        self.rows = self._scorer.rows
        self.ids = engine.snapshot.ids[self.rows]
        self._limits = Limits(engine.snapshot, engine.lexicon, self.rows)
        self._variety = Variety.among(engine.assortment, self.rows)
        self.chunk_size = _chunk_size(max(len(self.rows), 4 * len(engine.snapshot.values)))

    def follow(self, engine: Engine) -> bool:
        """Take up a later engine's stock and prices. False if it has more garments to offer."""
        if (engine.snapshot.on_sale & self._off_sale).any():
            return False
        if engine is not self.engine:
            self.engine, self._limits = engine, Limits(engine.snapshot, engine.lexicon, self.rows)
        return True

    def score(self, tastes: Tastes, departments: Indices) -> Floats:
        return self._scorer.score(tastes, departments)

    def choose(self, scores: Floats, count: int) -> Indices:
        """Columns, or -1 where a shopper has run out. `scores` is overwritten."""
        return choose_varied(scores, self._variety, count)

    def suggest(
        self,
        shoppers: Sequence[Shopper],
        count: int,
        mailed: Indices,
        complete: Completing | None,
        only_good: bool,
        chooser: Chooser,
        rules: Rules,
    ) -> dict[int, list[Pick]]:
        """Each row of `mailed` is a position in `shoppers` and a garment id already sent there."""
        group = ShopperGroup(shoppers, self.engine)
        allowed = group.may_suggest(self._limits, in_mail=True)
        allowed[~group.history.has_likes] = False
        allowed[:, rules.held_back[self.rows]] = False
        self._limits.rule_out(allowed, mailed[:, 0], self.engine.snapshot.rows_of(mailed[:, 1]))
        scores = self.score(group.tastes, group.history.profiles.departments)
        if only_good:
            allowed &= scores + _ROUNDING >= _middle_scores(group)[:, None]
        if not allowed.any():
            return {}
        scores = np.where(allowed, scores, -np.inf)
        rules.steer(scores, self._variety, self.rows)
        offer = Offer(group, self.rows, scores, self._variety, count, complete)
        return self._as_picks(group, rules, *chooser.choose(offer))

    def _as_picks(
        self, group: ShopperGroup, rules: Rules, chosen: Indices, look: Indices
    ) -> dict[int, list[Pick]]:
        positions, columns = np.nonzero(chosen >= 0)[0], chosen[chosen >= 0]
        if not len(columns):
            return {}
        rows = self.rows[columns]
        reasons = rules.explain(rows, Evidence(group).reasons(positions, rows))
        picks: list[list[Pick]] = [[] for _ in group.shoppers]
        for position, pk, reason in zip(
            positions.tolist(), self.ids[columns].tolist(), reasons, strict=True
        ):
            picks[position].append(Pick(pk, reason))
        positions, columns = np.nonzero(look >= 0)[0], look[look >= 0]
        for position, pk in zip(positions.tolist(), self.ids[columns].tolist(), strict=True):
            picks[position].append(Pick(pk, in_look=True))
        return {shopper.pk: own for shopper, own in zip(group.shoppers, picks, strict=True) if own}


def candidates_among(garment_ids: Iterable[int] | None) -> Candidates:
    """None stands for everything on sale. The result outlasts the shop's sales during a mailing."""
    engine, ids = current_engine(), None if garment_ids is None else tuple(garment_ids)
    kept = _kept_candidates(engine.fitted, ids)
    if not (kept and kept[0].follow(engine)):
        kept[:] = [Candidates(ids, engine)]
    return kept[0]


@lru_cache(maxsize=1)
def _kept_candidates(fitted: FittedCatalogue, ids: tuple[int, ...] | None) -> list[Candidates]:
    return []


def suggest_in_bulk(
    *,
    shopper_ids: Sequence[int],
    candidates: Candidates,
    count: int,
    mailed: Iterable[tuple[int, int]] = (),
    complete: Completing | None = None,
    only_good: bool = False,
    chooser: Chooser = FREELY,
    collection: str = "",
) -> dict[int, list[Pick]]:
    """Each shopper's picks, best first, leaving out `mailed` (shopper id, garment id) pairs.

    Passed garments are not picked. A shopper with no like, or nothing to suggest, has no entry.
    With `only_good`, nothing is picked that is below a shopper's middle garment in the shop.
    If staff chose the candidates as a `collection`, their rules about that one are set aside.
    """
    rules = current_rules(candidates.engine.snapshot, except_for=collection)
    sent = np.array(list(mailed), np.int64).reshape(-1, 2)
    picks: dict[int, list[Pick]] = {}
    whole_shop = _chunk_size(len(candidates.engine.snapshot) * only_good)
    for shoppers in _shoppers_in_chunks(shopper_ids, min(candidates.chunk_size, whole_shop)):
        ids = np.array([shopper.pk for shopper in shoppers])
        theirs = sent[np.isin(sent[:, 0], ids)]
        theirs[:, 0] = np.searchsorted(ids, theirs[:, 0])
        picks |= candidates.suggest(shoppers, count, theirs, complete, only_good, chooser, rules)
    return picks


def choose_among(
    *, wanted: Mapping[int, Collection[int]], among: Iterable[int], count: int, chooser: Chooser
) -> set[tuple[int, int]]:
    """Which of the garment ids that each shopper wants they get. `among` holds all of those ids."""
    engine, given = current_engine(), set[tuple[int, int]]()
    rows = np.flatnonzero(np.isin(engine.snapshot.ids, list(among)))
    ids, alone = engine.snapshot.ids[rows], Groups(rows)
    for shoppers in _shoppers_in_chunks(sorted(wanted), _chunk_size(len(rows))):
        group = ShopperGroup(shoppers, engine)
        pairs = [(n, pk) for n, shopper in enumerate(shoppers) for pk in wanted[shopper.pk]]
        positions, garment_ids = np.array(pairs, np.int64).reshape(-1, 2).T
        columns = positions_in(ids, garment_ids)
        positions, columns = positions[columns >= 0], columns[columns >= 0]
        if not len(columns):
            continue
        scores = np.full((len(shoppers), len(rows)), -np.inf, np.float32)
        scores[positions, columns] = _score_of_pairs(group, positions, rows[columns])
        chosen, _ = chooser.choose(Offer(group, rows, scores, Variety(alone, alone, alone), count))
        owners = [shoppers[position].pk for position in np.nonzero(chosen >= 0)[0].tolist()]
        given.update(zip(owners, ids[chosen[chosen >= 0]].tolist(), strict=True))
    return given


def still_suggestible(*, pairs: Collection[tuple[int, int]]) -> set[tuple[int, int]]:
    """Which (shopper id, garment id) pairs may still be mailed, a while after being picked."""
    engine = current_engine()
    shopper_ids, garment_ids = np.array(list(pairs), np.int64).reshape(-1, 2).T
    rows = engine.snapshot.rows_of(garment_ids)
    kept = np.zeros(len(rows), bool)
    for shoppers, among, positions in _pairs_in_chunks(
        shopper_ids, rows, _chunk_size(len(engine.snapshot))
    ):
        allowed = ShopperGroup(shoppers, engine).may_suggest(engine.limits, in_mail=True)
        kept[among] = allowed[positions, rows[among]]
    return set(compress(pairs, kept))


def score_pairs(*, shopper_ids: Indices, garment_ids: Indices) -> Floats:
    """The log-odds that each shopper likes the garment beside them, whatever their limits."""
    engine = current_engine()
    rows = engine.snapshot.rows_of(garment_ids)
    scores = np.full(len(rows), np.nan)
    size = _chunk_size(len(engine.snapshot.values))
    for shoppers, pairs, positions in _pairs_in_chunks(shopper_ids, rows, size):
        group = ShopperGroup(shoppers, engine)
        scores[pairs] = (
            _score_of_pairs(group, positions, rows[pairs]) + group.tastes.base[positions]
        )
    return scores


def _score_of_pairs(group: ShopperGroup, positions: Indices, rows: Indices) -> Floats:
    """Less each shopper's base."""
    terms = named_terms(group.engine.model, group.tastes, positions, rows)
    return np.sum(list(terms.values()), axis=0, dtype=float)


def _middle_scores(group: ShopperGroup) -> Floats:
    """For each shopper, the score of the middle garment that their own list could show them."""
    engine = group.engine
    listed = group.may_suggest(engine.limits, in_mail=False)
    ascending = np.sort(np.where(listed, engine.fitted.scorer.score(group.tastes), -np.inf))
    return ascending[np.arange(len(listed)), -1 - np.count_nonzero(listed, axis=1) // 2]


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
