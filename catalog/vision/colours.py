"""How much of a garment is which colour. Pixels tell shades apart better than the encoder."""

import itertools

import numpy as np
from PIL import Image

SIDE = 40
LEVELS = 5
_STEPS = np.linspace(0, 1, LEVELS)
_PALETTE = np.array(list(itertools.product(_STEPS, repeat=3)), np.float32)
_ACROSS = np.linspace(-1, 1, SIDE)
_CENTRALITY = np.exp(-(_ACROSS[:, None] ** 2 / 0.5 + _ACROSS**2 / 0.25)).ravel()


def colour_shares(image: Image.Image) -> np.ndarray:
    """A unit vector over a fixed palette, so a dot product is the overlap of two photos' colours.

    Pixels count for more near the centre, and for little where they match the photo's edge.
    """
    grid = np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BOX), np.float32) / 255
    pixels = grid.reshape(-1, 3)
    backdrop = np.median(np.concatenate([grid[0], grid[:, 0], grid[:, -1]]), axis=0)
    weights = _CENTRALITY * np.clip(np.abs(pixels - backdrop).max(axis=1) / 0.08, 0.02, 1)
    # Each pixel is shared between the corners of the palette's cube that it lies in.
    shares = np.maximum(0, 1 - np.abs(pixels[:, None] - _PALETTE) * (LEVELS - 1)).prod(axis=2)
    return np.sqrt(weights @ shares / weights.sum()).astype(np.float32)
