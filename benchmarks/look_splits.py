"""Ways to split a file of looks into those to learn from and questions about the rest."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from scipy import linalg
from sklearn.preprocessing import normalize

SWAPS = 3
Looks = list[list[int]]  # each as rows of garments


class Split(NamedTuple):
    kind: str
    taught: Looks
    companions: Looks  # for each question, the real look less one piece
    options: np.ndarray  # (questions, 1 + SWAPS): that piece, and then others of its item

    def share_right(self, vectors: np.ndarray) -> float:
        """How often the real piece goes best. The other pairs are the same for every option."""
        rest = np.array([vectors[rows].sum(axis=0) for rows in self.companions])
        scores = np.einsum("qow,qw->qo", vectors[self.options], rest)
        return float((scores[:, 0] > scores[:, 1:].max(axis=1)).mean())


def splits_of(
    looks: Looks, items: np.ndarray, seasons: np.ndarray, *, seed: int = 0
) -> Iterator[Split]:
    """Two splits of each kind. `items` and `seasons` have an entry for each garment."""
    season_of = np.array([np.bincount(seasons[look]).argmax() for look in looks])
    main_seasons = np.argsort(-np.bincount(season_of))[:2]
    for number, season in enumerate(main_seasons):
        rng = np.random.default_rng(2 * seed + number)
        draws = rng.random(len(looks))
        is_new = rng.random(len(items)) < 0.15
        has_new = np.array([is_new[look].any() for look in looks])
        in_season, is_any = season_of == season, np.ones(len(items), bool)
        for kind, taught, asked, answers in (
            ("Random looks", draws < 0.75, draws >= 0.75, is_any),
            ("Few looks", draws < 0.1, draws >= 0.75, is_any),
            ("New garments", ~has_new, has_new, is_new),
            ("One season", in_season & (draws < 0.6), in_season & (draws >= 0.6), is_any),
            ("Another season", in_season, ~in_season & (draws >= 0.5), is_any),
        ):
            questions = _questions(_among(looks, asked), items, answers, rng)
            yield Split(kind, _among(looks, taught), *questions)


def _among(looks: Sequence[list[int]], chosen: np.ndarray) -> Looks:
    return [looks[number] for number in np.flatnonzero(chosen)]


def _questions(
    looks: Looks, items: np.ndarray, answers: np.ndarray, rng: np.random.Generator
) -> tuple[Looks, np.ndarray]:
    """Wrong pieces are drawn from the same looks, so that being often worn gives nothing away."""
    worn = np.array([row for look in looks for row in look if answers[row]])
    companions, options = [], []
    for look in looks:
        for row in (row for row in look if answers[row]):
            others = worn[(items[worn] == items[row]) & ~np.isin(worn, look)]
            if len(others) >= SWAPS:
                companions.append([piece for piece in look if piece != row])
                options.append([row, *rng.choice(others, SWAPS)])
    return companions, np.array(options)


def plain_cca(photos: np.ndarray, items: np.ndarray, looks: Looks, ridge: float) -> np.ndarray:
    """The peer: 128 dimensions of regularised CCA on the photos of pairs worn together."""
    means = np.array([photos[items == item].mean(axis=0) for item in range(items.max() + 1)])
    centred = normalize(photos - means[items])
    one, other = centred[np.transpose([p for look in looks for p in permutations(look, 2)])]
    scatter = one.T @ one + ridge * np.eye(photos.shape[1])
    correlations, directions = linalg.eigh(one.T @ other, scatter)
    return normalize(centred @ (directions * np.sqrt(correlations.clip(0)))[:, -128:])
