from dataclasses import replace

import numpy as np
import pytest

from stylist.demo.collection.stock import opening_stock
from stylist.demo.drawing import SHAPES, draw
from stylist.demo.drawing.design import Design
from stylist.demo.drawing.fabrics import SHADES

TEE = Design("T-shirt", "Cobalt", sleeve="Short")


def silhouette(design):
    """Which pixels are cloth, cropped to the garment."""
    cloth = np.asarray(draw(design)).min(axis=2) < 250
    return cloth[cloth.any(axis=1)][:, cloth.any(axis=0)]


def chest(design):
    return np.asarray(draw(design))[400:560, 300:420].reshape(-1, 3)


def slenderness(design):
    height, width = silhouette(design).shape
    return height / width


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_fills_a_white_portrait_frame(shape):
    design = next(piece.design for piece in opening_stock() if piece.design.shape == shape)
    pixels = np.asarray(draw(design))
    rows, columns = np.nonzero(pixels.min(axis=2) < 255)
    assert pixels.shape == (960, 720, 3)
    assert 0.85 < max(np.ptp(rows) / 960, np.ptp(columns) / 720) < 0.92


@pytest.mark.parametrize("shade", SHADES)
def test_the_cloth_is_the_shade_asked_for(shade):
    assert tuple(np.median(chest(replace(TEE, shade=shade)), axis=0)) == SHADES[shade]


@pytest.mark.parametrize("keyword", ["Stripe", "Check", "Dot", "Floral", "Leopard", "Cable"])
def test_a_pattern_shows_on_the_cloth(keyword):
    assert chest(TEE).std(axis=0).max() < 2
    assert chest(replace(TEE, keywords=(keyword,))).std(axis=0).max() > 8


def test_longer_sleeves_reach_further_down():
    def reach(sleeve):
        cloth = silhouette(replace(TEE, sleeve=sleeve))
        return np.nonzero(cloth[:, :40].any(axis=1))[0].max() / len(cloth)

    assert reach("Short") < 0.5 < reach("3/4 Length") < 0.9 < reach("Long")


def test_a_sleeveless_top_is_narrower():
    assert slenderness(replace(TEE, sleeve="Sleeveless")) > 1.3 * slenderness(TEE)


def test_a_longer_dress_is_drawn_longer():
    mini, midi, maxi = (
        slenderness(Design("Bodycon", "Red", sleeve="Sleeveless", length=length))
        for length in ("Mini", "Midi", "Long")
    )
    assert mini < midi < maxi


def test_a_looser_leg_is_drawn_wider():
    skinny, straight, wide = (
        silhouette(Design("Jeans", "Indigo", fit=fit, length="Long"))[-40].sum()
        for fit in ("Skinny", "Straight", "Wide")
    )
    assert skinny < straight < wide
