"""What a hold-out test shows, and what it could show. docs/models.md gives the method.

Each array has an entry for every customer in the test, those who bought nothing included.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Mask

Z_RANGE = 1.96  # a 95% range
Z_POWER = 0.84  # an effect that is seen four times in five
FEWEST_BUYERS = 5  # to be expected in the smaller group

# A group's own variance gets half the weight once it has this many times the kurtosis in customers.
_CUSTOMERS_A_KURTOSIS = 10
# Variance grows as the mean to this power: 1 if an effect is more orders, 0 if it is a constant.
_VARIANCE_POWER = 0.75


class Effect(NamedTuple):
    """Extra spending, and the ends of its 95% range."""

    estimate: float
    low: float
    high: float

    def times(self, customers: int) -> "Effect":
        return Effect(*(figure * customers for figure in self))


def estimate_effect(*, spent: Floats, earlier: Floats, is_mailed: Mask) -> Effect | None:
    """For each mailed customer, adjusted for earlier spending. None if too few bought."""
    groups = is_mailed, ~is_mailed
    if not _has_enough_buyers(spent, min(group.mean() if len(group) else 0 for group in groups)):
        return None
    slope = _slope(_centred(spent, is_mailed), _centred(earlier, is_mailed))
    adjusted = spent - slope * earlier
    estimate = adjusted[is_mailed].mean() - adjusted[~is_mailed].mean()
    base, growth = _variance_of_difference(_centred(adjusted, is_mailed), groups, spent.mean())
    # As in Wilson's interval, each effect is judged by the variance that it would itself bring.
    return Effect(float(estimate), *_within(Z_RANGE, estimate, base, growth))


def smallest_effect(*, spent: Floats, earlier: Floats, share: float) -> float | None:
    """What a test would see, for each customer, in weeks like these. None if too few bought."""
    if not _has_enough_buyers(spent, min(share, 1 - share)):
        return None
    adjusted = spent - _slope(spent - spent.mean(), earlier - earlier.mean()) * earlier
    base = adjusted.var(ddof=2) / (len(spent) * share * (1 - share))
    # More orders from the mailed group also make spending vary more, which hides the effect.
    growth = base * (1 - share) / spent.mean()
    return _within(Z_RANGE + Z_POWER, 0, base, growth)[1]


def _within(z: float, centre: float, base: float, growth: float) -> tuple[float, float]:
    """The ends of the range of d for which (d - centre)² <= z² (base + growth d)."""
    shift = z**2 * growth / 2
    margin = sqrt(max(z**2 * (base + growth * centre), 0) + shift**2)
    return float(centre + shift - margin), float(centre + shift + margin)


def _has_enough_buyers(spent: Floats, smaller_share: float) -> bool:
    """Counted over both groups, or we would speak only when the smaller one had been lucky."""
    return int((spent > 0).sum()) * smaller_share >= FEWEST_BUYERS


def _centred(values: Floats, is_mailed: Mask) -> Floats:
    return values - np.where(is_mailed, values[is_mailed].mean(), values[~is_mailed].mean())


def _slope(spent: Floats, earlier: Floats) -> float:
    """By least squares, of arrays that are centred already."""
    return float(spent @ earlier / (earlier @ earlier)) if earlier.any() else 0.0


def _variance_of_difference(
    residuals: Floats, groups: tuple[Mask, Mask], mean_spent: float
) -> tuple[float, float]:
    """Its value with no effect, and its growth for each unit of effect.

    A small group often has no big spender, and then looks both poorer and steadier than it is.
    So each group's variance is drawn towards that of all customers, the more so the more skewed
    spending is. The borrowed part follows the mean that an effect would give the group.
    """
    count, squares = len(residuals), residuals**2
    pooled = squares.sum() / (count - 3)
    kurtosis = (squares**2).mean() / pooled**2 if pooled else 1
    base = growth = 0.0
    for group, direction in zip(groups, (1, -1), strict=True):
        size = group.sum()
        trust = size / (size + _CUSTOMERS_A_KURTOSIS * kurtosis)
        borrowed = (1 - trust) * pooled / size
        base += trust * squares[group].sum() / (size - 1) / size + borrowed
        growth += borrowed * _VARIANCE_POWER * direction * (1 - size / count) / mean_spent
    return base, growth
