"""Find the weights under which shoppers were likeliest to choose what they did."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import optimize

from catalog.attributes import ATTRIBUTES
from core.arrays import Floats, Indices, Mask

# The loss has about one unit for each shopper. These hold weights near where they started, and
# the attributes' near each other, until enough shoppers say otherwise.
_STIFFNESS = 1.0
_LOG_RANGE = -4, 2


class Choices(NamedTuple):
    """An entry for each garment that a shopper could choose on one occasion."""

    occasions: Indices
    chosen: Floats  # how much the choice counts, or 0 if the garment was not chosen
    offsets: Floats  # fixed log-odds, such as the log of how many a sampled entry stands for


def fit_weights(terms: Mapping[str, Floats], choices: Choices) -> tuple[dict[str, float], float]:
    """What to multiply each term by, and the loss: a softmax over each occasion's garments."""
    table = np.array(list(terms.values()), np.float32)
    is_attribute = np.isin(list(terms), ATTRIBUTES)
    occasions, chosen, offsets = choices
    counts, of_chosen = np.bincount(occasions, chosen), table @ chosen

    def loss_and_gradient(logs: Floats) -> tuple[float, Floats]:
        factors = np.exp(logs)
        odds = np.exp(np.minimum(factors.astype(np.float32) @ table + offsets, 200), dtype=float)
        totals = np.bincount(occasions, odds) + 1e-100
        expected = table @ (odds * (counts / totals)[occasions]).astype(np.float32)
        penalty, pull = _penalty(logs, is_attribute)
        loss = counts @ np.log(totals) - factors @ of_chosen + penalty
        return float(loss), (expected - of_chosen) * factors + pull

    start = np.zeros(len(terms))
    bounds = [_LOG_RANGE] * len(start)
    found = optimize.minimize(loss_and_gradient, start, jac=True, bounds=bounds, tol=1e-6)
    if not np.isfinite(found.fun):
        raise FloatingPointError("The taste model's loss is not finite.")
    return dict(zip(terms, np.exp(found.x).tolist(), strict=True)), float(found.fun)


def _penalty(logs: Floats, is_attribute: Mask) -> tuple[float, Floats]:
    """Its size and its gradient. The attributes move together as cheaply as one term moves."""
    attributes = max(is_attribute.sum(), 1)
    common = logs @ is_attribute / attributes
    apart = logs - common * is_attribute
    size, gradient = apart @ apart + common**2, 2 * (apart + common * is_attribute / attributes)
    return float(_STIFFNESS * size), _STIFFNESS * gradient
