"""Skirts, on their own and as the lower half of a dress."""

from itertools import pairwise

import numpy as np

from stylist.demo.drawing.design import Design
from stylist.demo.drawing.details import placket
from stylist.demo.drawing.fabrics import BRASS
from stylist.demo.drawing.geometry import Panel, Point, arc, curve, mirror, path
from stylist.demo.drawing.pen import Pen

DROP = {"Mini": 44, "Midi": 72, "Long": 92}


def hanging(waist: Point, design: Design, flare: float) -> Panel:
    """A skirt that widens below the hip by `flare` centimetres for each one that it falls."""
    drop = DROP[design.length]
    hip = waist + 4.6 + 8 * max(flare, 0) + 16j
    thigh = hip + (drop - 16) * (flare + 1j) / 2 + 0.6
    side = curve(waist, hip, thigh, hip + (drop - 16) * (flare + 1j))
    return Panel(mirror(side), side, sag=1.2 + 10 * max(flare, 0))


def fluted(pen: Pen, skirt: Panel, flutes: int) -> None:
    """Cloth that falls in soft folds to a rippling hem."""
    across = np.linspace(0, 1, flutes * 12 + 1)
    phase = across * flutes + 0.22 * np.sin(across * 4 * np.pi)
    hem = skirt.at(across, 1) + 1.3j * abs(np.sin(np.pi * phase)) ** 0.8
    pen.piece(path(skirt.row(0), skirt.right, hem[::-1], skirt.left[::-1]))
    pen.stitch(hem - 1.3j)
    for number, trough in enumerate(np.interp(range(1, flutes), phase, across)):
        top = (0.04, 0.36, 0.16)[number % 3]
        pen.fold(skirt.run((trough, top), (trough, 1)), 2.4)
        pen.seam(skirt.run((trough, 0.5 + top), (trough, 1)))


def tiered(pen: Pen, skirt: Panel) -> None:
    for bottom, top in pairwise((1, 0.62, 0.28, 0)):
        tier = skirt.part(max(top - 0.03, 0), bottom)
        tier = Panel(arc(tier.left[0], tier.left[-1] - 1.2, 0.6), tier.right, tier.sag)
        fluted(pen, Panel(tier.left, mirror(tier.left), tier.sag), flutes=round(5 + 5 * bottom))


def pleated(pen: Pen, skirt: Panel, pleats: int = 18) -> None:
    edges = np.linspace(0, 1, pleats + 1)
    hem = np.stack([skirt.at(edges[:-1], 1) + 0.7j, skirt.at(edges[1:], 1)], axis=1).ravel()
    pen.piece(path(skirt.row(0), skirt.right, hem[::-1], skirt.left[::-1]))
    for edge in edges[1:-1]:
        crease = skirt.run((edge, 0), (edge, 1))
        pen.shine(crease - 0.5, 1.1, -0.2)
        pen.seam(crease)


def fitted(pen: Pen, skirt: Panel) -> None:
    pen.piece(skirt.outline)
    pen.stitch(skirt.row(1 - 2.4 / skirt.height))
    pen.both.seam(skirt.run((0.76, 0), (0.76, 11 / skirt.height)))
    pen.fold(skirt.run((0.86, 0.3), (0.76, 0.92)), 2.2)
    pen.fold(skirt.run((0.12, 0.42), (0.2, 0.95)), 2)


def skirt(pen: Pen, design: Design) -> None:
    waist = 15.5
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
        placket(pen, 0, cloth.point(0.5, 1), round(cloth.height / 8), BRASS)
    else:
        fluted(pen, hanging(waist, design, flare=0.17), flutes=7)
    side = path(waist - 0.3 - 3.4j, waist + 0.2j)
    waistband = Panel(mirror(side), side, sag=1.4 if design.has("Pencil") else 2.6)
    pen.inside(path(arc(waistband.left[0], side[0], -0.8), waistband.row(0.2)[::-1]))
    pen.piece(waistband.outline)
    pen.stitch(waistband.row(0.8))
