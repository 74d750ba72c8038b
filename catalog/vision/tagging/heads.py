"""One attribute's classifier: what the prompts say, blended with what the shop's labels say."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Indices

GAMMA = 2.0
# Garments without a label join as examples of no value, to show where the labels do not reach.
UNLABELLED = 100


def likeness(vectors: Floats, examples: Floats) -> Floats:
    """The Gaussian kernel between two sets of unit vectors."""
    return np.exp(GAMMA * (vectors @ examples.T - 1))


def behind_best(scores: Floats) -> Floats:
    return scores - scores.max(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Prompts:
    vectors: Floats  # every value's prompts, one value after another
    starts: Indices  # where each value's begin
    head_starts: Floats

    def fits(self, photos: Floats) -> Floats:
        """(photos, values): the cosine of each value's best prompt, in hundredths."""
        return 100 * np.maximum.reduceat(photos @ self.vectors.T, self.starts, axis=1)

    def scores(self, photos: Floats) -> Floats:
        """How far each value, given its head start, falls short of the best."""
        return behind_best(self.fits(photos) + self.head_starts)


@dataclass(frozen=True, eq=False)
class Head:
    values: list[str]
    prompts: Prompts
    sharpness: float  # how much the prompts count before there are labels
    weights: Floats  # (examples, values): kernel ridge regression on the labels
    counts: Floats  # how many examples each value has
    blend: Floats  # how much each kind of `evidence` counts

    def log_odds(self, photos: Floats, likeness_to_examples: Floats) -> Floats:
        """(photos, values), up to a constant for each photo."""
        learned = likeness_to_examples @ self.weights
        return evidence(self.prompts.scores(photos), learned, self.counts) @ self.blend

    def untaught_log_odds(self, photos: Floats) -> Floats:
        """What the prompts alone say."""
        return self.prompts.scores(photos) * self.sharpness


def evidence(prompted: Floats, learned: Floats, counts: Floats) -> Floats:
    """(photos, values, kinds): everything that speaks for each value.

    The learned scores sum to about one for a photo that is like the labelled ones, and to nothing
    for one unlike them. What the labels imply counts only that much, so labelling five dresses
    teaches nothing about shoes, which are left to the prompts.
    """
    familiar = learned.sum(axis=1, keepdims=True).clip(0, 1)
    kinds = (
        prompted,
        prompted * familiar,
        prompted * familiar / np.sqrt(1 + counts),  # prompts matter more where examples are few
        learned * 10,
        familiar * np.log1p(counts),
        familiar * (counts == 0),
    )
    return np.stack(kinds, axis=-1)
