"""Which guesses may be filled in without asking: those of a kind that is right nine times in ten.

High confidence alone does not show that. A guess needs either prompts that have proved reliable
in other shops, or the shop's own labels to have proved such guesses right.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Mask

SURE = 0.85  # Nothing is filled in on less confidence.
PRECISION = 0.9
# For these, prompts alone reached that precision on every set of photos that is labelled with them.
# Other colours and styles are seen well enough, but one shop's Jeans are another's Trousers.
RELIABLE_ATTRIBUTES = ("gender", "item", "sleeve")
RELIABLE_VALUES = {"colour": ("Black", "White"), "style": ("Shirt", "Skirt", "Trousers")}

ENOUGH_EXAMPLES = 5  # of a value
DEVIATIONS = 1.64  # by which a measured precision must beat PRECISION; luck does so once in 20
OUTLIERS = 0.1  # the share of garments that are too unlike the examples of their guessed value


@dataclass(frozen=True, eq=False)
class Proof:
    """The guesses at one attribute that proved right on labels which were hidden from them."""

    confidence: float  # the least that such a guess has; infinite if none proved right
    likeness: float  # the least that its photo has to the closest example of the guessed value
    holders: Mask  # (values, examples), with none for a value that has too few

    def covers(self, chances: Floats, likeness_to_examples: Floats) -> Mask:
        """Whether each photo's best guess is one of them."""
        covered = chances.max(axis=1) >= self.confidence
        closest = _closest(chances[covered], likeness_to_examples[covered], self.holders)
        covered[covered] = closest >= self.likeness
        return covered


def prove(*, chances: Floats, labels: Floats, likeness: Floats) -> Proof:
    """`chances` and `labels` are (examples, values). `likeness` is (examples, examples).

    Both the chances and the likeness must leave out each example's own product.
    """
    holders = (labels > 0).T
    holders &= holders.sum(axis=1, keepdims=True) >= ENOUGH_EXAMPLES
    confidences, closest = chances.max(axis=1), _closest(chances, likeness, holders)
    judged = labels.any(axis=1) & (closest > 0)
    least = _least_confidence(confidences[judged], are_right(chances, labels)[judged])
    # Where every label is the same, always guessing it is right, and proves nothing.
    if np.isinf(least) or holders.any(axis=1).sum() < 2:
        return Proof(np.inf, np.inf, holders)
    sure = judged & (confidences >= least)
    return Proof(least, float(np.quantile(closest[sure], OUTLIERS)), holders)


def are_right(chances: Floats, labels: Floats) -> Mask:
    return labels[np.arange(len(labels)), chances.argmax(axis=1)] > 0


def prompts_suffice(attribute: str, values: list[str], chances: Floats, by_prompts: Floats) -> Mask:
    """Whether each photo's best guess is reliable, and sure both with and without the labels."""
    reliable = values if attribute in RELIABLE_ATTRIBUTES else RELIABLE_VALUES.get(attribute, ())
    columns = [value in reliable for value in values]
    return np.minimum(chances, by_prompts)[:, columns].max(axis=1, initial=0) >= SURE


def _least_confidence(confidences: Floats, right: Mask) -> float:
    """The lowest confidence from which the guesses were precise enough, by Wilson's bound."""
    levels, level_of = np.unique(-confidences, return_inverse=True)
    counts = np.bincount(level_of).cumsum()
    surplus = np.bincount(level_of, right).cumsum() - PRECISION * counts
    passes = surplus >= DEVIATIONS * np.sqrt(counts * PRECISION * (1 - PRECISION))
    return float((-levels[passes & (-levels >= SURE)]).min(initial=np.inf))


def _closest(chances: Floats, likeness: Floats, holders: Mask) -> Floats:
    """Each photo's likeness to the closest example of its best value."""
    return (likeness * holders[chances.argmax(axis=1)]).max(axis=1, initial=0)
