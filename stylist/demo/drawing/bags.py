"""Bags. The origin is the middle of the top edge."""

from stylist.demo.drawing.design import Design
from stylist.demo.drawing.fabrics import BRASS, SHADES, Fabric
from stylist.demo.drawing.geometry import (
    Line,
    Point,
    arc,
    beside,
    box,
    curve,
    oval,
    path,
    ribbon,
    rounded,
    whole,
)
from stylist.demo.drawing.pen import Pen


def leather_trim(pen: Pen) -> Fabric:
    return pen.fabric.plain.darker(0.1) if pen.fabric.glossy else Fabric(SHADES["Tan"])


def strap(pen: Pen, line: Line, width: float) -> None:
    pen.piece(ribbon(line, width), leather_trim(pen))
    pen.stitch(line, gap=0.3)


def handle(anchor: Point, height: float) -> Line:
    top, reach = (anchor.imag - height) * 1j, anchor.real
    right = (top + reach * 0.62 + height * 0.13j, top + reach * 0.95 + height * 0.55j, anchor)
    return curve(*(-point.conjugate() for point in right[::-1]), top, *right)


def pouch(pen: Pen, outline: Line) -> None:
    pen.piece(outline)
    pen.stitch(beside(outline, 0.55), gap=0.3)


def tote(pen: Pen, design: Design) -> None:
    rim, base, anchor = 19, 16 + 31j, 8 + 5j
    strap(pen, handle(anchor - 0.8 - 1.6j, 24), 1.6)
    pen.inside(path(arc(-rim + 0.5, rim - 0.5, -1.2), 3j))
    pouch(pen, rounded(-rim, rim, base, -base.conjugate(), radius=1.4))
    pen.both.fold(arc(rim - 3 + 3j, base - 2.4 - 1j, 0.5), 1.6)
    pen.shine(arc(-10 + 8j, -9 + 28j, 0.6), 4, 0.09)
    strap(pen, handle(anchor, 24), 1.8)
    pen.both.piece(box(anchor - 1.6j, 2.6, 4.6, radius=0.9), leather_trim(pen))
    pen.both.buttons(path(anchor + 0.8j), 0.45, BRASS)
    pen.piece(box(9j, 4.4, 1.1), BRASS)


def crossbody(pen: Pen, design: Design) -> None:
    ring = 10.6 - 0.4j
    strap(pen, handle(ring - 0.8j, 19), 1.1)
    pen.both.piece(ribbon(oval(ring, 0.9), 0.35), BRASS)
    pouch(pen, rounded(-11.6, 11.6, 12.6 + 18j, -12.6 + 18j, radius=5) + 0.2j)
    lid = whole(path(0, curve(11.2, 11.9 + 4j, 9.6 + 10j, 12.6j)))
    pouch(pen, lid)
    pen.shine(arc(-9 + 2.4j, 9 + 2.4j, -0.3), 2, 0.16)
    strap(pen, path(7j, 15.4j), 2.2)
    pen.piece(ribbon(box(10.4j, 3.2, 2.6, radius=0.7), 0.45), BRASS)


def shoulder_bag(pen: Pen, design: Design) -> None:
    horn = 12.5 - 3j
    strap(pen, handle(horn - 0.8j, 17), 1.5)
    pen.both.piece(ribbon(oval(horn - 0.3j, 1.1), 0.4), BRASS)
    mouth = arc(-horn.conjugate(), horn, 4.4)
    belly = curve(horn + 1, 15.4 + 6j, 11.4 + 15j, 18j, -11.4 + 15j, -15.4 + 6j, -13.5 - 3j)
    pouch(pen, path(mouth, belly))
    pen.zip(beside(mouth, 1.3)[1:-1], BRASS)
    pen.both.fold(arc(11.5 + 2j, 7 + 14j, -1.2), 1.3)
    pen.shine(arc(-8 + 7j, 6 + 8j, 1.6), 3, 0.12)


def backpack(pen: Pen, design: Design) -> None:
    strap(pen, handle(3.6 + 1j, 6.5), 1.4)
    strap(pen.both, curve(9 + 4j, 17.4 + 20j, 17.6 + 33j, 13 + 40j), 2.6)
    pouch(pen, rounded(-13, 13, 15.5 + 42j, -15.5 + 42j, radius=5))
    pouch(pen, box(24j, 22, 14.5, radius=2))
    pen.zip(path(-9 + 27j, 9 + 27j), BRASS)
    pen.both.fold(arc(12.4 + 17j, 13.2 + 38j, -0.3), 1.2)
    pouch(pen, rounded(-13.2 - 0.3j, 13.2 - 0.3j, 14 + 16j, -14 + 16j, radius=4.6))
    strap(pen.both, path(6.5 + 8j, 6.5 + 21.5j), 2)
    pen.both.piece(ribbon(box(6.5 + 14.5j, 2.8, 2.4, radius=0.6), 0.45), BRASS)


def holdall(pen: Pen, design: Design) -> None:
    anchor, base = 9 + 1j, 28j
    strap(pen, handle(21 + 3j, 30), 2.2)
    pouch(pen, rounded(-22, 22, base + 24.5, base - 24.5, radius=5))
    pen.zip(path(-18 + 2j, 18 + 2j), BRASS)
    pen.both.fold(arc(19 + 5j, 20.5 + 24j, -0.6), 1.6)
    pen.shine(arc(-20 + 9j, 20 + 9j, 0.5), 4, 0.1)
    strap(pen.both, path(anchor + 5j, base + anchor.real), 2.6)
    strap(pen, handle(anchor + 5j, 19), 1.9)
    pen.both.piece(ribbon(box(anchor + 4j, 3.2, 2.6, radius=0.7), 0.5), BRASS)
