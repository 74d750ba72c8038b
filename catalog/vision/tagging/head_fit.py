"""Fits a head to a shop's labels."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.kernel_ridge import KernelRidge

from catalog.vision.tagging.heads import UNLABELLED, Head, Prompts, evidence
from core.arrays import Floats, Indices, Mask

RIDGE = 0.2
FOLDS = 5
# How firmly the blend is held to its starting point, in nats for a change of one.
FIRMNESS = np.array([200, 20, 5, 5, 5, 1])


def fit_head(
    *,
    values: list[str],
    prompts: Prompts,
    sharpness: float,
    photos: Floats,
    kernel: Floats,
    labels: Floats,
    products: Indices,
) -> tuple[Head, Floats]:
    """Returns the head, and log-odds for each photo from heads that never saw its product.

    `labels` is (photos, values), and its rows sum to one or, where there is no label, to zero.
    `kernel` is the photos' likeness to each other, and `sharpness` the prompts' starting weight.
    """
    labelled = labels.any(axis=1)
    taught = labelled | (np.cumsum(~labelled) <= UNLABELLED)
    prompted = prompts.scores(photos)
    start = np.array([sharpness, 0, 0, 0.6, 0, 0])
    held_out = np.zeros((*labels.shape, len(start)), np.float32)
    for fold in range(FOLDS):
        scored = products % FOLDS == fold
        weights = _regress(kernel, labels, taught & ~scored)
        counts = labels[~scored].sum(axis=0)
        held_out[scored] = evidence(prompted[scored], kernel[scored] @ weights, counts)
    blend = _fit_blend(held_out[labelled], labels[labelled], start)
    weights = _regress(kernel, labels, taught)
    head = Head(values, prompts, sharpness, weights, labels.sum(axis=0), blend)
    return head, held_out @ blend


def _regress(kernel: Floats, labels: Floats, rows: Mask) -> Floats:
    weights = np.zeros_like(labels)
    if labels[rows].any():
        ridge = KernelRidge(alpha=RIDGE, kernel="precomputed")
        weights[rows] = ridge.fit(kernel[np.ix_(rows, rows)], labels[rows]).dual_coef_
    return weights


def _fit_blend(held_out: Floats, labels: Floats, start: Floats) -> Floats:
    """The likeliest blend on held-out evidence, which also makes the confidences honest."""

    def loss_and_gradient(blend: Floats) -> tuple[float, Floats]:
        log_chances, pull = log_softmax(held_out @ blend, axis=1), FIRMNESS * (blend - start)
        loss = -(labels * log_chances).sum() + pull @ (blend - start) / 2
        return loss, np.tensordot(np.exp(log_chances) - labels, held_out) + pull

    return minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x.astype(np.float32)
