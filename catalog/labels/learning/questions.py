"""What to ask staff next, and how well a label does so far."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from catalog.labels.learning.classifier import NO, NOISE, YES, Classifier
from core.arrays import Indices, Mask

FEWEST_TO_MEASURE = 3  # examples of each kind
CANDIDATES, CLOSE_CALLS = 60, 150
CLOSENESS = 0.2  # the margin within which a call is close


@dataclass(frozen=True)
class Quality:
    """Counts of examples, each judged by a classifier that had not seen its product."""

    fitting: int
    unfitting: int
    found: int  # of the fitting
    mistaken: int  # of the unfitting

    @property
    def is_measurable(self) -> bool:
        return min(self.fitting, self.unfitting) >= FEWEST_TO_MEASURE

    @property
    def chosen(self) -> int:
        return self.found + self.mistaken

    @property
    def precision(self) -> float | None:
        return self.found / self.chosen if self.is_measurable and self.chosen else None

    @property
    def recall(self) -> float | None:
        return self.found / self.fitting if self.is_measurable else None


def measure(verdicts: NDArray[np.int8], guesses: Mask) -> Quality:
    fits, does_not = verdicts == YES, verdicts == NO
    masks = (fits, does_not, fits & guesses, does_not & guesses)
    return Quality(*(int(mask.sum()) for mask in masks))


def least_sure(classifier: Classifier, *, column: int, among: Mask) -> Indices:
    """Unjudged rows, closest calls first. Other colours of an example teach least, so go last."""
    said, products = classifier.verdicts[:, column] != 0, classifier.features.products
    rows = np.flatnonzero(among & ~said)
    is_familiar = np.isin(products[rows], products[said])
    return rows[np.lexsort((np.abs(classifier.ratings.margins[rows, column]), is_familiar))]


def next_question(classifier: Classifier, *, column: int, among: Mask) -> int | None:
    """Of the least sure rows, the one whose answer would settle most about the other close calls.

    The very closest call is often an oddity, from which little else can be learned.
    """
    rows = least_sure(classifier, column=column, among=among)[:CLOSE_CALLS]
    if not len(rows):
        return None
    covariance = classifier.covariance(rows, column)
    variance = covariance.diagonal()
    closeness = np.exp(-((classifier.ratings.margins[rows, column] / CLOSENESS) ** 2))
    settled = (covariance - np.diag(variance)) ** 2 @ closeness / (variance + NOISE)
    return int(rows[(closeness * settled)[:CANDIDATES].argmax()])
