"""Everything with two legs. The origin is the middle of the waist, just below the band."""

from dataclasses import dataclass

from stylist.demo.drawing.design import Design
from stylist.demo.drawing.fabrics import BRASS, CHALK, HORN, Fabric
from stylist.demo.drawing.geometry import (
    Panel,
    Point,
    arc,
    beside,
    box,
    curve,
    mirror,
    path,
    ribbon,
)
from stylist.demo.drawing.pen import Pen

# Half the width of a leg at the knee and at the ankle.
LEGS = {
    "Skinny": (6.3, 4.5),
    "Slim": (7.6, 6.3),
    "Straight": (8.8, 8.2),
    "Relaxed": (9.8, 9),
    "Wide": (11.8, 13),
}


@dataclass(frozen=True)
class Legs:
    waist: Point
    crotch: Point
    leg: Panel  # The right one, from the waist down.

    @property
    def waistband(self) -> Panel:
        side = path(self.waist - 0.5 - 3.8j, self.waist + 0.1j)
        return Panel(mirror(side), side, sag=1.2)


def legs_for(design: Design) -> Legs:
    knee, ankle = LEGS[design.fit]
    if design.has("Tapered"):
        ankle *= 0.72
    waist, hip = (15.6, 20.8 + 19j) if design.womens else (19.5, 22.4 + 19j)
    crotch = 26j
    if design.length == "Short":
        hem = 36j if design.womens else 48j
        inseam = arc(crotch, 2.8 + hem + 2j, -0.2)
        outseam = curve(waist, hip + 0.8, hip.real + knee * 0.36 + hem - 1j)
    else:
        centre = max(12.6, knee + 2.6)
        hem = centre + 1.2 + (92j if design.length == "Ankle-length" else 101j)
        inseam = curve(crotch, centre - knee + 58j, hem - ankle)
        outseam = curve(waist, hip, centre + knee + 58j, hem + ankle)
    return Legs(waist, crotch, Panel(path(0, inseam), outseam, sag=0.6))


def both_legs(pen: Pen, legs: Legs, *, cuffed: bool = False) -> None:
    leg, pen = legs.leg, pen.both
    if cuffed:
        pen.ribbing(leg.part(0.93, 1, inset=0.14))
        leg = leg.part(0, 0.94).gathered(0.13)
    pen.piece(leg.outline)
    pen.fold(arc(legs.crotch + 0.6 - 0.5j, legs.crotch + 9 - 4j, 0.5), 1.1)
    if leg.height > 70:
        pen.fold(leg.run((0.1, 0.32), (0.22, 0.66)), 1.8)
    pen.fold(leg.run((0.82, 0.62), (0.68, 0.96)), 1.6)
    if not cuffed:
        pen.stitch(leg.row(1 - 2.4 / leg.height))


def waistband(pen: Pen, legs: Legs) -> None:
    band = legs.waistband
    pen.inside(path(arc(band.left[0], band.right[0], -1.2), band.row(0.2)[::-1]))
    pen.piece(band.outline)


def fly_front(pen: Pen, legs: Legs, button: Fabric) -> None:
    band = legs.waistband
    pen.stitch(path(3.6 + 1j, curve(3.6 + 13j, 2.7 + 16.4j, 0.2 + 18j)), rows=2)
    waistband(pen, legs)
    pen.stitch(band.row(0.16))
    pen.stitch(band.row(0.84))
    pen.seam(band.run((0.47, 0), (0.47, 1)))
    pen.both.piece(box(band.point(0.76, -0.05), 1.2, 5))
    pen.buttons(band.at(0.52, 0.5), 0.9, button)


def jeans(pen: Pen, design: Design) -> None:
    legs = legs_for(design)
    both_legs(pen, legs)
    pen.both.shine(legs.leg.run((0.55, 0.16), (0.5, 0.75)), 8, 0.12)
    for drop in (15j, 18.5j):
        pen.both.shine(arc(5 + drop + 1j, 17 + drop - 1.5j, 0.4), 1, 0.11)
    pocket = curve(
        legs.waist - 9 + 0.8j, legs.waist - 5.6 + 6.4j, legs.leg.point(1, 8 / legs.leg.height)
    )
    pen.both.seam(pocket)
    pen.both.stitch(beside(pocket, 0.5), rows=2)
    pen.both.stitch(beside(legs.leg.left[1:], -0.7))
    pen.both.buttons(pocket[[2, -3]], 0.4, BRASS)
    fly_front(pen, legs, BRASS)


def chinos(pen: Pen, design: Design) -> None:
    legs = legs_for(design)
    both_legs(pen, legs)
    pocket = path(legs.waist - 3.6 + 0.4j, legs.leg.point(1, 16 / legs.leg.height))
    pen.both.seam(pocket)
    pen.both.stitch(beside(pocket, 0.6))
    fly_front(pen, legs, HORN)


def tailored(pen: Pen, design: Design) -> None:
    chinos(pen, design)
    leg = legs_for(design).leg
    crease = leg.run((0.52, 0.05), (0.5, 1))
    pen.both.shine(crease - 0.7, 1.4, -0.14)
    pen.both.seam(crease)
    pen.both.fold(leg.run((0.72, 0.01), (0.7, 0.17)), 1)


def joggers(pen: Pen, design: Design) -> None:
    legs = legs_for(design)
    both_legs(pen, legs, cuffed=design.length == "Long")
    pen.both.seam(path(legs.waist - 3 + 0.4j, legs.leg.point(1, 15 / legs.leg.height)))
    for across in (0.25, 0.5, 0.72):
        pen.both.fold(legs.leg.run((across, 0), (across, 9 / legs.leg.height)), 0.9)
    waistband(pen, legs)
    pen.ribbing(legs.waistband)
    pen.stitch(legs.waistband.row(0.5))
    pen.both.piece(ribbon(curve(1.2 - 0.8j, 2.8 + 5j, 2.4 + 13j), 0.8), CHALK)


def leggings(pen: Pen, design: Design) -> None:
    legs = legs_for(design)
    both_legs(pen, legs)
    pen.both.stitch(legs.leg.run((0.8, 0.05), (0.85, 0.97)), rows=2)
    pen.both.shine(legs.leg.run((0.55, 0.14), (0.5, 0.6)), 4, 0.1)
    waistband(pen, legs)
    pen.stitch(legs.waistband.row(0.8), rows=2)


def shorts(pen: Pen, design: Design) -> None:
    cut_like = {"Denim": jeans, "Polyester": joggers}.get(design.material, chinos)
    cut_like(pen, design)
