"""Necklines, collars and hoods. A neckline runs from the centre front to the right shoulder."""

import numpy as np

from stylist.demo.drawing.bodice import Bodice
from stylist.demo.drawing.design import Design
from stylist.demo.drawing.fabrics import CHALK, STEEL
from stylist.demo.drawing.geometry import (
    STEPS,
    Line,
    Panel,
    Point,
    arc,
    beside,
    box,
    curve,
    mirror,
    path,
    ribbon,
    whole,
)
from stylist.demo.drawing.pen import Pen


def round_neck(body: Bodice, depth: float = 7) -> Line:
    turn = STEPS * np.pi * 0.45
    rise = (1 - np.cos(turn)) / (1 - np.cos(turn[-1]))
    return path(body.neck * np.sin(turn) / np.sin(turn[-1]) + depth * 1j * (1 - rise))


def v_neck(body: Bodice, depth: float = 16) -> Line:
    return arc(depth * 1j, body.neck, depth * 0.055)


def neckline_for(design: Design, body: Bodice) -> Line:
    if design.has("V-neck"):
        return v_neck(body)
    return round_neck(body, 12 if design.sleeve == "Sleeveless" else 7)


def back_neck(pen: Pen, neckline: Line, band: float = 1) -> None:
    """The inside of the back with its label. Draw it before the front."""
    nape = arc(-neckline[-1].conjugate(), neckline[-1], 1.3)
    pen.inside(path(nape, whole(neckline + 0.4j)[::-1]))
    pen.piece(box(complex(0, 2.3 + band), 3.4, 1.5, radius=0.1), CHALK)
    pen.piece(path(nape, nape[::-1] + band * 1j), pen.fabric.plain.darker(0.08))


def neckband(pen: Pen, neckline: Line, width: float) -> None:
    outer = beside(neckline, width)
    outer[0] = (outer[0].imag + outer[0].real * 1.5) * 1j  # A V's two bands meet in a mitre.
    outer[-1] = neckline[-1] + width * (1 + 0.33j)  # The band ends on the shoulder's slope.
    outer[-3:] = np.linspace(outer[-3], outer[-1], 3)
    pen.piece(path(whole(neckline), whole(outer)[::-1]), pen.fabric.plain)
    if width > 1:
        pen.both.ribs(neckline, outer, gap=0.6)


def roll_neck(pen: Pen, body: Bodice) -> None:
    side = arc(body.neck - 0.4 - 7j, body.neck + 0.7 + 0.8j, 0.3)
    roll = Panel(mirror(side), side, sag=2)
    pen.inside(path(arc(roll.left[0], side[0], -1), roll.row(0.1)[::-1]))
    pen.ribbing(roll)


def collar_stand(pen: Pen, body: Bodice) -> Point:
    """The back of a collar. Returns its top corner, where the front folds over."""
    corner = body.neck - 1.2 - 3.2j
    pen.piece(whole(path(arc(-3.6j, corner, -0.1), arc(body.neck + 0.3j, 1.6j, -0.3))))
    pen.stitch(arc(-corner.conjugate() + 2.6j, corner + 2.6j, -0.2))
    return corner


def shirt_collar(pen: Pen, body: Bodice, size: float = 1) -> None:
    corner = collar_stand(pen, body)
    throat, tip = 6.6j, (7.2 + 11j) * size
    edge = curve(corner, body.neck + 1.3 * size + 1.2j, tip)
    pen.both.piece(path(edge, arc(tip, throat, 0.3), arc(throat, corner, 1.2)), grain=0.7)
    pen.both.stitch(path(beside(edge, 0.5)[3:-1], throat + 0.7 - 0.2j))


def lapels(pen: Pen, body: Bodice, depth: float, overlap: float, width: float = 1) -> Point:
    """A notched collar whose lapels cross at `depth`. Returns where the upper one ends."""
    corner = collar_stand(pen, body)
    crossing = depth * 1j
    roll = crossing - corner
    gorge = corner + roll * 11 / roll.imag
    notch, peak = gorge + (4.2 + 2.4j) * width, gorge + (7.4 + 4.2j) * width
    foot = crossing + roll * overlap / corner.real
    collar_edge = curve(corner, body.neck + 2.2 + 1.4j, notch + (2.9 - 1.5j) * width)
    pen.both.piece(path(collar_edge, notch, gorge), grain=0.5)
    for side, end in ((pen.mirrored, crossing + roll * 0.06), (pen, foot)):
        edge = arc(peak, end, -0.9)
        side.piece(path(gorge, notch, edge), grain=0.3)
        side.stitch(beside(edge, 0.55)[1:-2])
    return foot


def hood(pen: Pen, body: Bodice) -> None:
    wide, throat = body.neck.real, 9j
    outside = curve(-15j, wide * 0.9 - 12.9j, wide + 5 - 5j, wide + 5.4 + 2j, 7 + 8j, throat + 1j)
    opening = curve(-10.5j, wide * 0.7 - 8.7j, wide + 0.8 - 4j, wide - 2.4 + 3.4j, throat - 1j)
    pen.piece(whole(outside))
    pen.inside(whole(opening))
    pen.shine(arc(-6 - 7j, 6 - 7j, -2), 4, -0.3)
    pen.seam(path(-15j, 1.5j))
    pen.seam(arc(-wide + 1.5 + 1j, wide - 1.5 + 1j, 0.6))
    pen.seam(path(throat - 1j, throat + 1j))
    pen.both.stitch(beside(opening, -1.6)[:-2])
    cord = curve(3.4 + 7.4j, 4.1 + 15j, 3.7 + 24j)
    pen.both.piece(ribbon(cord, 0.75), CHALK)
    pen.both.piece(box(cord[-1], 0.75, 1.8), STEEL)
