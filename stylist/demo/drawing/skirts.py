"""Skirts, on their own and as the lower half of a dress."""

from itertools import pairwise

import numpy as np

from stylist.demo.drawing.design import Design
from stylist.demo.drawing.details import placket
from stylist.demo.drawing.fabrics import BRASS
from stylist.demo.drawing.geometry import Panel, Point, arc, curve, mirror, path
from stylist.demo.drawing.pen import Pen

DROP = {"Mini": 46, "Midi": 72, "Long": 92}


def hanging(waist: Point, design: Design, flare: float) -> Panel:
    """A skirt that widens below the hip by `flare` centimetres for each one that it falls."""
    hip = waist + 4.4 + 5 * max(flare, 0) + 16j
    fall = (DROP[design.length] - 16) * (flare + 1j)
    side = curve(waist, hip, hip + fall / 2 + 0.6, hip + fall)
    return Panel(mirror(side), side, sag=1.2 + 8 * max(flare, 0))


def fluted(pen: Pen, skirt: Panel, flutes: int) -> None:
    """Cloth that falls in soft folds, with a shadowed valley between each and the next."""
    across = np.linspace(0, 1, flutes * 16 + 1)
    phase = across * flutes + 0.2 * np.sin(across * 4 * np.pi)
    valley = np.cos(np.pi * phase) ** 4
    hem = skirt.at(across, 1) + 1.3j * (1 - valley)
    pen.piece(path(skirt.right, hem[::-1], skirt.left[::-1]))
    pen.stitch(hem - 1.3j)
    for number in range(1, flutes):
        left, middle, right = np.interp(number + np.array([-0.17, 0, 0.17]), phase, across)
        top = (0.03, 0.3, 0.12)[number % 3]
        near, far = (skirt.run((middle, top), (edge, 1)) for edge in (left, right))
        pen.shine(near - 2.2, 2.4, 0.2 if pen.fabric.glossy else 0.06)
        pen.wash(path(near, far[::-1]), -0.13)
        pen.crease(near)
        pen.seam(path(near[9:], near[-1] + 0.5j))


def tiered(pen: Pen, skirt: Panel) -> None:
    """Three tiers, each gathered onto the one above."""
    for bottom, top in pairwise((1, 0.64, 0.3, 0)):
        tier = skirt.part(top, bottom)
        side = curve(tier.right[0], tier.right[6] + 0.9, tier.right[-1] + 0.3)
        tier = Panel(mirror(side), side, tier.sag)
        if bottom == 1:
            fluted(pen, tier, flutes=9)
        else:
            pen.piece(path(tier.right, tier.row(1)[::-1], tier.left[::-1]))
        for number, across in enumerate(np.linspace(0.06, 0.94, round(8 + 10 * bottom))):
            pen.fold(tier.run((across, 0), (across, (0.3, 0.7, 0.2, 0.45)[number % 4])), 0.9)


def pleated(pen: Pen, skirt: Panel, pleats: int = 18) -> None:
    edges = np.linspace(0, 1, pleats + 1)
    hem = np.stack([skirt.at(edges[:-1], 1) + 0.7j, skirt.at(edges[1:], 1)], axis=1).ravel()
    pen.piece(path(skirt.right, hem[::-1], skirt.left[::-1]))
    for edge in edges[1:-1]:
        crease = skirt.run((edge, 0), (edge, 1))
        pen.shine(crease - 0.5, 1.1, -0.2)
        pen.seam(crease)


def fitted(pen: Pen, skirt: Panel) -> None:
    pen.piece(path(skirt.right, skirt.row(1)[::-1], skirt.left[::-1]))
    pen.stitch(skirt.row(1 - 2.4 / skirt.height))
    pen.both.seam(skirt.run((0.76, 0), (0.76, 11 / skirt.height)))
    pen.fold(skirt.run((0.86, 0.3), (0.76, 0.92)), 2.2)
    pen.fold(skirt.run((0.12, 0.42), (0.2, 0.95)), 2)


def skirt(pen: Pen, design: Design) -> None:
    waist = 14.5
    if design.has("Pencil"):
        cloth = hanging(waist, design, flare=-0.04)
        fitted(pen, cloth)
        pen.seam(cloth.run((0.76, 0.68), (0.76, 1)))
    elif design.has("Pleated"):
        pleated(pen, hanging(waist, design, flare=0.17))
    elif design.has("Ruffle"):
        tiered(pen, hanging(waist, design, flare=0.14))
    elif design.material in ("Denim", "Suede", "Wool"):
        cloth = hanging(waist, design, flare=0.1)
        fitted(pen, cloth)
        placket(pen, 1j, cloth.point(0.5, 1), round(cloth.height / 8), BRASS)
    else:
        fluted(pen, hanging(waist, design, flare=0.17), flutes=7)
    side = path(waist - 0.3 - 3.4j, waist + 0.2j)
    waistband = Panel(mirror(side), side, sag=1.3)
    pen.inside(path(arc(waistband.left[0], side[0], -0.8), waistband.row(0.2)[::-1]))
    pen.piece(waistband.outline)
    pen.stitch(waistband.row(0.8))
