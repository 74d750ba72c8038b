"""Plackets, pockets and belts."""

import numpy as np

from stylist.demo.drawing.fabrics import HORN, Fabric
from stylist.demo.drawing.geometry import Point, arc, box, curve, path, ribbon, rounded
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


def belt(pen: Pen, waist: Point, buckle: Fabric = HORN) -> None:
    line = arc(-waist.conjugate() - 0.3, waist + 0.3, 1.1)
    pen.piece(ribbon(line, 3.8))
    pen.stitch(line - 1.3j)
    pen.stitch(line + 1.3j)
    pen.both.piece(box(line[-3] - 2.5j, 1.1, 5))
    pen.piece(ribbon(box(line[8] - 2.2j, 4.4, 4.4, radius=0.9), 0.9), buckle)
    pen.piece(box(line[8] + 1 - 0.2j, 2.8, 0.4, radius=0.1), buckle)


def sash(pen: Pen, waist: Point, knot: float = 0) -> None:
    """A belt of the same colour, tied in a bow `knot` centimetres right of centre."""
    pen, right = pen.using(pen.fabric.plain), waist + 0.3
    pen.piece(ribbon(arc(-right.conjugate(), right, 0.8), 3.6))
    bow(pen.moved(complex(knot, waist.imag + 0.5)))


def bow(pen: Pen) -> None:
    """Two loops and two tails, knotted at the pen's origin."""
    for side, fall in ((-1, 21j), (1, 17j)):
        tail = curve(0, 2.2 * side + fall * 0.45, 3.4 * side + fall)
        pen.piece(ribbon(tail, np.linspace(1.4, 3.4, len(tail))))
        pen.piece(curve(0, 4.2 * side - 0.9j, 7.4 * side + 2.4j, 5.2 * side + 4.8j, 0.5j))
        pen.seam(path(0.3j, 4.6 * side + 2.1j))
    pen.piece(box(-1.2j, 2.4, 2.9, radius=0.9))
