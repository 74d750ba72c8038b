"""Learns a label, or a group of labels that exclude each other, from descriptions and examples.

It is Gaussian-process regression on yes (1) and no (0). The description gives the prior mean, and
examples correct it among the garments that are like them:

    score = prior + K[:, examples] @ inverse(K[examples, examples] + noise) @ (verdict - prior)

So a label works with no examples, and the more it has, the less its description matters.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from catalog.labels.learning.appearance import Appearance, evenly
from catalog.labels.learning.features import Features
from core.arrays import Floats, Indices, Mask

YES, UNSAID, NO = 1, 0, -1

USUAL_SHARE = 0.15  # of a catalogue that has a label
SHARE_VARIANCE = 0.2
THRESHOLD, THRESHOLD_RISE, HALF_RISEN_AT = 0.3, 0.4, 12
PER_DEVIATION = 0.12  # of the match with the description
HALVED_AT = 500  # examples
NOISE = 1.2
TEMPERATURE = 0.06
CONFIDENT = 0.7
MOST_EXAMPLES = 1000
_IGNORED = 1e5  # the noise of an example that says nothing about this label
_OPINION, _VERDICT = np.float32(10), np.float32(100)  # each outweighs all that comes before it


@dataclass(frozen=True, eq=False)
class Ratings:
    """Garments x labels. The margin is the lead over the best rival, or over having no label."""

    margins: Floats

    @property
    def confidence(self) -> Floats:
        """That the label applies, from 0 to 1."""
        return 0.5 + 0.5 * np.tanh(self.margins / (2 * TEMPERATURE))

    @property
    def unsure(self) -> Mask:
        return np.abs(self.confidence - 0.5) < CONFIDENT - 0.5

    def applies(self, *, only_where_confident: bool = False) -> Mask:
        return self.confidence >= CONFIDENT if only_where_confident else self.margins > 0


class Classifier:
    """`verdicts` (YES, NO or UNSAID) and `matches` are garments x labels.

    One label is had or not. Of several, a garment gets the best, and it can get none only once
    some example has been refused them all.
    """

    def __init__(self, features: Features, matches: Floats, verdicts: NDArray[np.int8]) -> None:
        self.features, self.matches = features, matches
        self.label_count = verdicts.shape[1]
        self.verdicts = _with_implied(verdicts)
        self.rows = _choose_examples(self.verdicts)
        said = self.verdicts[self.rows]
        self._targets = (said == YES).astype(np.float64)
        likeness = features.likeness(self.rows, self.rows) + SHARE_VARIANCE
        noises = [tuple(column) for column in np.where(said == UNSAID, _IGNORED, NOISE).T]
        inverses = {noise: np.linalg.inv(likeness + np.diag(noise)) for noise in set(noises)}
        self._inverses = [inverses[noise] for noise in noises]
        self._weights = self._solve(matches).astype(np.float32)

    @cached_property
    def ratings(self) -> Ratings:
        """Of every garment, before anyone overrules them."""
        return self._margins(self._catalogue_scores)

    def decide(self, opinions: NDArray[np.int8]) -> Ratings:
        """The ratings once opinions have settled what is unsure, and verdicts overruled both."""
        scores = self._catalogue_scores + _VERDICT * self.verdicts
        scores[:, : self.label_count] += _OPINION * opinions * self.ratings.unsure
        return self._margins(scores)

    def rate_photos(self, appearance: Appearance, matches: Floats) -> Ratings:
        by_examples = self.features.weigh_appearance(appearance, self.rows, self._weights)
        return self._margins(self._score(matches, by_examples))

    def cross_validate(self, matches: Floats) -> Ratings:
        """Rate each of `rows` as if no colour of its product had been an example.

        `matches` must owe nothing to the examples. The closed form is equation 5.12 of Rasmussen
        and Williams, Gaussian Processes for Machine Learning, applied to blocks.
        """
        weights, products = self._solve(matches), self.features.products[self.rows]
        errors = weights / np.array([inverse.diagonal() for inverse in self._inverses]).T
        found, counts = np.unique(products, return_counts=True)
        for product in found[counts > 1]:
            colours = np.flatnonzero(products == product)
            for column, inverse in enumerate(self._inverses):
                block = inverse[colours[:, None], colours]
                errors[colours, column] = np.linalg.solve(block, weights[colours, column])
        return self._margins((self._targets - errors).astype(np.float32))

    def covariance(self, rows: Indices, column: int) -> Floats:
        """Of these rows' scores for one label: how much is still unknown, and what it shares."""
        among = self.features.likeness(rows, rows) + SHARE_VARIANCE
        to_examples = self.features.likeness(rows, self.rows) + SHARE_VARIANCE
        return among - to_examples @ self._inverses[column] @ to_examples.T

    def _prior(self, matches: Floats) -> Floats:
        prior = np.full((len(matches), self.verdicts.shape[1]), USUAL_SHARE, np.float32)
        prior[:, : self.label_count] += PER_DEVIATION / (1 + len(self.rows) / HALVED_AT) * matches
        return prior

    def _solve(self, matches: Floats) -> Floats:
        surprises = self._targets - self._prior(matches[self.rows])
        pairs = zip(self._inverses, surprises.T, strict=True)
        return np.column_stack([inverse @ surprise for inverse, surprise in pairs])

    @cached_property
    def _catalogue_scores(self) -> Floats:
        return self._score(self.matches, self.features.weigh(self.rows, self._weights))

    def _score(self, matches: Floats, by_examples: Floats) -> Floats:
        return self._prior(matches) + by_examples + SHARE_VARIANCE * self._weights.sum(axis=0)

    def _margins(self, scores: Floats) -> Ratings:
        if self.label_count == 1:
            # Staff pick far more garments that fit than chance would, which lifts every score.
            excess = float((self._targets - USUAL_SHARE).sum()) / (len(self.rows) + HALF_RISEN_AT)
            return Ratings(scores - (THRESHOLD + THRESHOLD_RISE * max(excess, 0)))
        second, best = np.sort(scores, axis=1)[:, -2:].T
        margins = scores - np.where(scores == best[:, None], second[:, None], best[:, None])
        return Ratings(margins[:, : self.label_count])


def _with_implied(verdicts: NDArray[np.int8]) -> NDArray[np.int8]:
    """A yes is a no to the label's rivals. Garments refused every label teach one more column."""
    if verdicts.shape[1] == 1:
        return verdicts
    has_one = (verdicts == YES).any(axis=1)
    implied = np.where(has_one[:, None] & (verdicts == UNSAID), NO, verdicts)
    has_none = (implied == NO).all(axis=1)
    if has_none.any():
        implied = np.column_stack([implied, np.select([has_none, has_one], [YES, NO], UNSAID)])
    return implied.astype(np.int8)


def _choose_examples(verdicts: NDArray[np.int8]) -> Indices:
    """The judged rows. Too many are thinned, the commonest kinds of verdict first."""
    judged = np.flatnonzero(verdicts.any(axis=1))
    if len(judged) <= MOST_EXAMPLES:
        return judged
    says_yes = verdicts[judged] == YES
    kinds = np.where(says_yes.any(axis=1), says_yes.argmax(axis=1), -1)
    groups = sorted((judged[kinds == kind] for kind in np.unique(kinds)), key=len)
    chosen: list[int] = []
    for place, rows in enumerate(groups):
        room = (MOST_EXAMPLES - len(chosen)) // (len(groups) - place)
        chosen.extend(rows[evenly(len(rows), room)])
    return np.sort(chosen)
