"""Plackets, pockets and belts."""

import numpy as np

from stylist.demo.drawing.fabrics import Fabric
from stylist.demo.drawing.geometry import Point, arc, box, curve, loop, path, ribbon, rounded
from stylist.demo.drawing.pen import Pen


def placket(pen: Pen, top: Point, end: Point, count: int, buttons: Fabric | None = None) -> None:
    pen.piece(box(top, 3, (end - top).imag, radius=0.1))
    pen.both.stitch(path(top + 1.05, end + 1.05))
    spacing = (end - top) / count
    pen.buttons(path(top + spacing * (np.arange(count) + 0.3)), 0.62, buttons)


def patch_pocket(pen: Pen, top: Point, width: float, height: float) -> None:
    def shield(inset: float) -> list[Point]:
        half, side = width / 2 - inset, (height - 1.5 - inset) * 1j
        point = (height - inset) * 1j
        return [top + corner for corner in (half, half + side, point, side - half, -half)]

    pen.piece(rounded(*shield(0), radius=0.3))
    pen.stitch(path(*shield(0.55)))
    pen.stitch(path(top - width / 2 + 2j, top + width / 2 + 2j))


def flap(pen: Pen, top: Point, width: float, button: Fabric | None = None) -> None:
    pen.piece(box(top, width, 4.2, radius=0.9))
    pen.seam(path(top - width / 2 + 0.6j, top + width / 2 + 0.6j))
    if button:
        pen.buttons(path(top + 2.5j), 0.7, button)


def welt_pockets(pen: Pen, top: Point) -> None:
    pen.both.piece(ribbon(path(top, top + 2.6 + 13j), 2.2))


def sash(pen: Pen, waist: Point, knot: float = 0) -> None:
    """A belt of the same cloth, tied in a bow `knot` centimetres right of centre."""
    right = waist + 0.3
    pen.piece(ribbon(arc(-right.conjugate(), right, 0.8), 3.6))
    tie = pen.moved(complex(knot, waist.imag + 0.7))
    tie.piece(ribbon(curve(0, -2.6 + 9j, -3.2 + 20j), np.linspace(1.8, 3.6, 17)))
    tie.piece(ribbon(curve(0, 3 + 8j, 4.6 + 16j), np.linspace(1.8, 3.6, 17)))
    for side in (1, -1):
        tie.piece(loop(0, 4 * side - 2j, 7 * side + 0.4j, 5 * side + 2.8j))
        tie.seam(arc(side, 4.4 * side + 0.5j, 0.1))
    tie.piece(box(-1.6j, 2.8, 3.4, radius=1))
