"""Rewrites a layer so that it computes the same thing but loses less when rounded to 8 bits.

A few channels of each activation are far from zero or far wider than the rest, and would use up
the 256 steps. So each channel is centred and scaled by whatever produces it, and the weights that
read it undo that (SmoothQuant, Xiao et al. 2023, with a shift added).
"""

from dataclasses import dataclass

import numpy as np

from catalog.vision.network.checkpoint import Layer
from catalog.vision.network.graph import Linear, Norm

STRENGTH = 0.5


@dataclass(frozen=True)
class Spread:
    """Where each channel of an activation lay over the calibration samples."""

    centre: np.ndarray
    reach: np.ndarray

    @classmethod
    def of(cls, activations: np.ndarray) -> "Spread":
        rows = activations.reshape(-1, activations.shape[-1])
        centre = rows.mean(axis=0)
        return cls(centre, np.abs(rows - centre).max(axis=0))

    def scale_for(self, *readers: Linear) -> np.ndarray:
        """Share each channel's width between the activation and the weights that read it."""
        weight_reach = np.max([np.abs(reader.weight).max(axis=1) for reader in readers], axis=0)
        reach, weight_reach = np.maximum(self.reach, 1e-3), np.maximum(weight_reach, 1e-3)
        return reach**STRENGTH / weight_reach ** (1 - STRENGTH)


def smooth(layer: Layer, normed: Spread, attended: Spread, mlp_normed: Spread) -> Layer:
    # Attention weights sum to one, so shifting the values shifts the attended output alike.
    scale = attended.scale_for(layer.mix)
    value = Linear(layer.value.weight / scale, (layer.value.bias - attended.centre) / scale)
    mix = _undoing(layer.mix, attended.centre, scale)
    attention_norm, (query, key, value) = _smooth_norm(
        layer.attention_norm, normed, layer.query, layer.key, value
    )
    mlp_norm, (widen,) = _smooth_norm(layer.mlp_norm, mlp_normed, layer.widen)
    return Layer(attention_norm, query, key, value, mix, mlp_norm, widen, layer.narrow)


def _smooth_norm(norm: Norm, spread: Spread, *readers: Linear) -> tuple[Norm, list[Linear]]:
    scale = spread.scale_for(*readers)
    smoothed = Norm(norm.gain / scale, (norm.bias - spread.centre) / scale)
    return smoothed, [_undoing(reader, spread.centre, scale) for reader in readers]


def _undoing(reader: Linear, centre: np.ndarray, scale: np.ndarray) -> Linear:
    return Linear(reader.weight * scale[:, None], reader.bias + centre @ reader.weight)
