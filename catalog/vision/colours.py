"""How much of a garment is which colour. Pixels tell shades apart better than the encoder."""

import numpy as np
from PIL import Image

SIDE = 40
LEVELS = 9  # of each of red, green and blue
_ACROSS = np.linspace(-1, 1, SIDE)
_CENTRALITY = np.exp(-4 * _ACROSS[:, None] ** 2 - 8 * _ACROSS**2).ravel()


def colour_shares(image: Image.Image) -> np.ndarray:
    """A unit vector over a fixed palette, so a dot product is the overlap of two photos' colours.

    Pixels count for more near the centre, and for little where they match the photo's edge.
    """
    grid = np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BOX), np.float32) / 255
    pixels = grid.reshape(-1, 3)
    backdrop = np.median(np.concatenate([grid[0], grid[:, 0], grid[:, -1]]), axis=0)
    weights = _CENTRALITY * np.clip(np.abs(pixels - backdrop).max(axis=1) / 0.08, 0.02, 1)
    # Each channel is shared between the two levels that it lies between.
    red, green, blue = np.maximum(
        0, 1 - abs(pixels.T[..., None] * (LEVELS - 1) - np.arange(LEVELS))
    )
    shares = np.einsum("p,pr,pg,pb->rgb", weights, red, green, blue, optimize=True)
    return np.sqrt(shares.ravel() / weights.sum()).astype(np.float32)
