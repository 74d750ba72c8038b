"""Shoes, in pairs. Flat ones are seen from above; the rest from the side, standing on y = 0."""

from collections.abc import Callable

import numpy as np

from stylist.demo.drawing.design import Design
from stylist.demo.drawing.fabrics import BRASS, CHALK, GUM, HORN, INSOLE, Fabric
from stylist.demo.drawing.geometry import (
    along,
    arc,
    beside,
    box,
    curve,
    loop,
    oval,
    path,
    ribbon,
    rounded,
    section,
    whole,
)
from stylist.demo.drawing.pen import Pen

Sketch = Callable[[Pen, Design], None]

# A right foot from above, clockwise from the toe.
FOOTPRINT = loop(
    -0.7, 2.3 + 1.9j, 4.4 + 8.5j, 4.1 + 15j, 3.5 + 21j, 2.8 + 25.6j,
    27.4j, -2.8 + 25.6j, -3.3 + 20.5j, -3.5 + 15j, -4.3 + 8.5j, -3.3 + 2.1j,
)  # fmt: skip


def side_by_side(shoe: Sketch) -> Sketch:
    return lambda pen, design: shoe(pen.both.moved(5.5), design)


def one_behind(offset: complex) -> Callable[[Sketch], Sketch]:
    def pair(shoe: Sketch) -> Sketch:
        def draw(pen: Pen, design: Design) -> None:
            shoe(pen.moved(offset), design)
            shoe(pen, design)

        return draw

    return pair


def upper(pen: Pen, throat: float, welt: float) -> None:
    """A closed shoe from above, open from `throat` to the heel."""
    pen.piece(beside(FOOTPRINT, -welt), HORN)
    pen.piece(FOOTPRINT)
    pen.shine(arc(-1.6 + 1.6j, -2.9 + 9j, 0.5), 1, 0.3 if pen.fabric.glossy else 0.08)
    half = curve(throat * 1j, 2.2 + (throat + 0.9) * 1j, 2.9 + (throat + 4.5) * 1j, 2.3 + 24.6j)
    opening = loop(*whole(half[::8])[:3], *half[::8], 26.1j) + 0.15
    pen.piece(opening, INSOLE.darker(0.25))
    pen.piece(beside(opening, 0.55), INSOLE)
    pen.piece(box(0.15 + 20j, 1.5, 3.4, radius=0.15), CHALK)
    pen.stitch(beside(opening, -0.3), gap=0.2)


@side_by_side
def ballet_flats(pen: Pen, design: Design) -> None:
    upper(pen, throat=7.4, welt=0.05)
    cord = Fabric(pen.fabric.thread)
    for side in (1, -1):
        pen.piece(ribbon(arc(7j, 1.2 * side + 5j, 0.2 * side), 0.24), cord)
        pen.piece(ribbon(loop(7j, 1.3 * side + 6.3j, 2 * side + 6.9j, side + 7.4j), 0.24), cord)
    pen.piece(oval(7j, 0.28), cord)


@side_by_side
def loafers(pen: Pen, design: Design) -> None:
    upper(pen, throat=13.4, welt=0.3)
    apron = curve(-2.8 + 11j, -3 + 6.5j, -2.2 + 2.6j, -0.6 + 1.3j, 1.5 + 2.7j, 3 + 7j, 3.1 + 11j)
    pen.piece(path(apron, curve(3 + 13j, 2.2 + 14.6j, 0.1 + 15j, -2 + 14.6j, -2.7 + 13j)))
    pen.stitch(beside(apron, 0.3), gap=0.2)
    pen.shine(arc(-1 + 2.4j, -1.7 + 9j, 0.3), 1.3, 0.22 if pen.fabric.glossy else 0.06)
    strap = arc(-3.8 + 11.8j, 4.3 + 11.8j, -0.6)
    pen.piece(ribbon(strap, 2.1))
    pen.stitch(beside(strap, -0.75), gap=0.2)
    pen.stitch(beside(strap, 0.75), gap=0.2)
    pen.piece(ribbon(section(strap, 0.3, 0.7), 0.35), BRASS)
    for link in along(strap, np.array([0.3, 0.7])):
        pen.piece(oval(link, 0.45), BRASS)


@side_by_side
def derbies(pen: Pen, design: Design) -> None:
    upper(pen, throat=16.4, welt=0.45)
    toe_cap = arc(-4.05 + 5.6j, 3.75 + 5.6j, -0.5)
    pen.seam(toe_cap)
    pen.stitch(beside(toe_cap, 0.25), rows=2, gap=0.2)
    for side, edge in ((-1, -3.4), (1, 3.9)):
        facing = curve(0.2 + 0.2 * side + 10j, 0.2 + 2.3 * side + 11j, edge + 16.5j)
        pen.piece(path(facing, arc(edge * 0.8 + 18j, 0.2 + 0.45 * side + 16.4j, 0.2 * side)))
        pen.stitch(beside(facing, 0.3 * side)[1:-2], gap=0.2)
    for row in np.linspace(11.4j, 15.6j, 5) + 0.2:
        pen.buttons(path(row - 1.2, row + 1.2), 0.22)
        pen.piece(ribbon(arc(row - 1.2, row + 1.2, -0.12), 0.28), Fabric(pen.fabric.thread))


@side_by_side
def sandals(pen: Pen, design: Design) -> None:
    pen.piece(beside(FOOTPRINT, -0.35), GUM.darker(0.15))
    pen.piece(FOOTPRINT, INSOLE)
    pen.stitch(beside(FOOTPRINT, 0.4), gap=0.2)
    pen.piece(box(20.5j, 1.5, 3.4, radius=0.15), CHALK)
    for strap in (arc(-4.3 + 7.8j, 4.4 + 8j, -0.35), arc(-3.8 + 13.4j, 4.4 + 13.6j, -0.35)):
        pen.piece(ribbon(strap, 3.2))
        pen.stitch(beside(strap, -1.25), gap=0.2)
        pen.stitch(beside(strap, 1.25), gap=0.2)
        pen.piece(box(strap[12] - 1.2j, 1.9, 2.4, radius=0.5), BRASS)
        pen.piece(box(strap[12] - 0.85j, 1.2, 1.7))
        pen.piece(ribbon(strap[11:14], 0.22), BRASS)


@one_behind(1.5 - 15.5j)
def trainers(pen: Pen, design: Design) -> None:
    heel_top, tongue, toe = 1.2 - 10.4j, 10.6 - 11j, 28.2 - 2.9j
    collar = curve(heel_top, 3.2 - 10j, 6.2 - 8.7j, 9 - 9.5j, tongue)
    instep = curve(tongue, 15.2 - 8.7j, 20.4 - 6.6j, 26 - 4.9j, toe)
    heel = curve(0.6 - 2.2j, 0.3 - 6.4j, heel_top)
    trim = pen.fabric.darker(0.09)
    pen.inside(path(heel_top, tongue + 0.4j, 6 - 7j))
    pen.piece(rounded(tongue - 1.4 - 0.6j, tongue + 0.2 - 1.2j, 15 - 8.4j, 11 - 8j, radius=0.8))
    pen.piece(path(heel, collar, instep, toe + 1j))
    pen.stitch(beside(collar, 0.7)[2:-3], gap=0.2)
    pen.piece(path(heel[8:], collar[:9], arc(collar[8], 3.6 - 6.8j, -0.2)), trim)
    pen.piece(path(instep[20:], toe + 1j, arc(21 - 2j, instep[20], -0.7)), trim)
    for seam in (arc(1.4 - 6.4j, 8 - 2.4j, -1), path(beside(instep, 2)[:15], 17.5 - 2.4j)):
        pen.seam(seam)
        pen.stitch(beside(seam, 0.3), gap=0.2)
    for eyelet in along(beside(instep, 1.1), np.linspace(0.05, 0.45, 6)):
        pen.buttons(path(eyelet), 0.3, CHALK)
        pen.piece(ribbon(arc(eyelet, eyelet + 1 - 1.15j, -0.15), 0.5), CHALK)
    sole = curve(0.2 - 2.9j, 14 - 2.4j, 23 - 2.5j, toe + 0.3 - 0.2j)
    tread = curve(toe + 0.2 + 1.9j, 23 - 0.1j, 12, 0.4)
    pen.piece(path(sole, arc(sole[-1], tread[0], -0.25), tread, arc(0.4, sole[0], -0.3)), CHALK)
    pen.piece(ribbon(tread, 0.6), GUM)
    pen.stitch(beside(sole, 0.7), gap=0.25)


@one_behind(1.5 - 15j)
def heels(pen: Pen, design: Design) -> None:
    seat, back, throat, toe = 0.6 - 9.3j, 1.4 - 15j, 17.2 - 4.7j, 24.4 - 0.8j
    topline = curve(back, 6 - 11.8j, 11.2 - 6.6j, 14.6 - 4.6j, throat)
    sole = curve(toe, 20 - 0.2j, 14.5 - 0.4j, 11 - 2.7j, 7.5 - 6.4j, 4 - 8.3j, seat)
    stem = path(curve(seat, 1.9 - 5j, 2.3), 3.3, curve(3.35 - 0.1j, 3.6 - 5j, 5.4 - 8j))
    pen.piece(stem)
    pen.piece(box(2.8 - 0.3j, 1.15, 0.6, radius=0.1), HORN)
    pen.piece(path(curve(back, 7.4 - 12j, 13 - 7.2j, throat), 12 - 4j), INSOLE)
    pen.piece(ribbon(sole[:-12] + 0.15j, 0.45), GUM)
    pen.piece(path(topline, arc(throat, toe, -0.35), sole, arc(seat, back, -0.9)))
    pen.stitch(beside(topline, 0.3), gap=0.2)
    pen.shine(arc(16.5 - 3.6j, 22.5 - 1.5j, -0.2), 0.9, 0.35)
    pen.shine(arc(1.5 - 10.2j, 1.9 - 13.8j, -0.4), 0.9, 0.3)


def boot(pen: Pen, design: Design) -> None:
    tall = design.length == "Long"
    rise = 4.4 if design.womens else 2.8
    top = -42j if tall else -14.5j - rise * 1j
    seat, toe = 0.6 - rise * 1j, 26.8 - 1.2j
    calf = (-0.8 + top * 0.75, top - 0.8) if tall else (top + 1,)
    shin = (12.8 + top, 12.2 + top * 0.6) if tall else (11.6 + top,)
    back = curve(seat, seat - 0.5 - 3.4j, seat + 0.8 - 9.5j, *calf)
    front = curve(*shin, seat + 11.4 - 8.6j, 16.6 - 6j - rise * 0.3j, 24.8 - 3.7j, toe)
    sole = curve(toe + 0.4, 19.5 - 0.7j, 13.5 - (0.5 + rise * 0.25) * 1j, seat + 7 + 0.4j, seat)
    pen.piece(rounded(seat, seat + 7, 7.2, 1.2, radius=0.25), HORN)
    pen.inside(path(arc(back[-1], front[0], -0.6), top + 6 + 2j))
    pen.piece(path(back, arc(back[-1], front[0], 0.6), front, sole))
    pen.shine(beside(front, 1.3)[-19:-2], 1.1, 0.26 if pen.fabric.glossy else 0.07)
    pen.fold(arc(seat + 8.4 - 6.4j, seat + 12 - 6.8j, 0.3), 0.6)
    counter = arc(seat - 0.3 - 5j, seat + 7.5, -1.3)
    pen.seam(counter)
    pen.stitch(beside(counter, 0.3), gap=0.22)
    if tall:
        pen.shine(section(beside(front, 2.4), 0.02, 0.6), 2, 0.14)
        pen.stitch(arc(back[-1], front[0], 0.6) + 2.4j, gap=0.25)
        pen.seam(arc(top + 6 + 0.6j, seat + 6 - 2.2j, -0.4))
    else:
        mouth = top + 6.3 + 0.5j
        gusset = curve(mouth - 2.4, mouth - 2.3 + 6j, mouth + 8.8j, mouth + 2.3 + 6j, mouth + 2.4)
        pen.piece(gusset, pen.fabric.plain.darker(0.45))
        pen.ribs(gusset[:16], gusset[:16:-1], gap=0.4)
        pen.stitch(beside(gusset, 0.35), gap=0.22)
        pen.piece(box(back[-1] + 0.6 - 1.6j, 0.9, 3.2, radius=0.45), pen.fabric.darker())
    pen.piece(ribbon(sole + 0.2j, 1), HORN)


def boots(pen: Pen, design: Design) -> None:
    one_behind(7 - 3j if design.length == "Long" else 5 - 8j)(boot)(pen, design)
