"""Dresses: a bodice that ends at the waist, over a skirt."""

from dataclasses import replace

from stylist.demo.drawing import necks, skirts
from stylist.demo.drawing.bodice import Bodice, sleeves
from stylist.demo.drawing.design import Design
from stylist.demo.drawing.details import placket, sash
from stylist.demo.drawing.fabrics import HORN
from stylist.demo.drawing.geometry import Line, Panel, arc, curve, mirror, path, ribbon, whole
from stylist.demo.drawing.pen import Pen

FITTED = Bodice(
    neck=7.8, shoulder=16.2 + 3.6j, underarm=17 + 19.5j, waist=15.4 + 29j, hem=13.6 + 38j, arm=60
)


def bodice_of(design: Design) -> Bodice:
    if design.sleeve == "Sleeveless":
        return replace(FITTED, shoulder=12.4 + 1.4j, scoop=2.2)
    return replace(FITTED, splay=0 if design.shape == "Bodycon" else 5)


def top_half(pen: Pen, design: Design, body: Bodice, neckline: Line) -> None:
    sleeves(pen, design, body, "buttoned", fullness=1.5)
    necks.back_neck(pen, neckline, 0.8)
    pen.piece(body.outline(neckline, body.front))
    pen.both.fold(body.front.run((0.76, 0.1), (0.73, 1)), 1.4)


def skater(pen: Pen, design: Design) -> None:
    body = bodice_of(design)
    neckline = necks.neckline_for(design, body)
    skirts.fluted(pen, skirts.hanging(body.hem - 0.5j, design, flare=0.26), flutes=7)
    top_half(pen, design, body, neckline)
    necks.neckband(pen, neckline, 0.8)
    pen.piece(body.front.part(0.86, 1).outline)


def smock(pen: Pen, design: Design) -> None:
    body = replace(bodice_of(design), waist=16.5 + 26j, hem=16 + 32j)
    neckline = necks.neckline_for(design, body)
    skirts.tiered(pen, skirts.hanging(body.hem - 0.5j, design, flare=0.16))
    top_half(pen, design, body, neckline)
    necks.neckband(pen, neckline, 0.8)


def wrap(pen: Pen, design: Design) -> None:
    body = bodice_of(design)
    neckline = necks.v_neck(body, 19)
    skirt = skirts.hanging(body.hem - 0.5j, design, flare=0.15)
    skirts.fluted(pen, skirt, flutes=5)
    pen.piece(ribbon(skirt.run((0.2, 0), (0.62, 1)), 0.9))
    top_half(pen, design, body, neckline)
    pen.mirrored.piece(ribbon(neckline, 1.4))
    pen.piece(ribbon(curve(body.neck, 4.6 + 10.4j, 19j, -10 + 36j), 1.4))
    pen.fold(arc(-6 + 35j, 9 + 22j, 1.5))
    sash(pen, body.hem - 0.5j, knot=-8)


def shirt_dress(pen: Pen, design: Design) -> None:
    body = bodice_of(design)
    skirt = skirts.hanging(body.hem - 0.5j, design, flare=0.12)
    skirts.fluted(pen, skirt, flutes=5)
    top_half(pen, design, body, necks.v_neck(body, 6.6))
    placket(pen, 6.6j, skirt.point(0.5, 1) + 1.2j, 11, HORN)
    necks.shirt_collar(pen, body)
    sash(pen, body.hem - 0.5j)


def column(body: Bodice, design: Design, flare: float) -> Panel:
    """Bodice and skirt in one length, with no seam at the waist."""
    skirt = skirts.hanging(body.hem - 0.4, design, flare)
    side = curve(body.underarm, body.hem + 0.6, *skirt.right[8::8])
    return Panel(mirror(side), side, skirt.sag)


def bodycon(pen: Pen, design: Design) -> None:
    body = bodice_of(design)
    front = column(body, design, flare=-0.07)
    neckline = necks.neckline_for(design, body)
    sleeves(pen, design, body, fullness=-1.2)
    necks.back_neck(pen, neckline)
    pen.piece(body.outline(neckline, front))
    pen.stitch(front.row(0.97))
    for rise in (0, 5j):
        pen.both.fold(arc(body.hem - 9 + 2j + rise, body.hem - 0.5 + rise * 0.7, 0.5), 1.2)
    pen.fold(front.run((0.84, 0.45), (0.74, 0.95)), 2.2)
    necks.neckband(pen, neckline, 1)


def slip(pen: Pen, design: Design) -> None:
    body = replace(FITTED, underarm=16 + 20j)
    front = column(body, design, flare=0.07)
    apex, cleavage = 9.4 + 11.5j, 21.5j
    cups = whole(path(arc(cleavage, apex, 0.4), arc(apex, body.underarm, 0.9)))
    strap = curve(apex + 1j, apex + 1.5 - 10j, apex + 0.9 - 12j, apex - 0.2 - 10j, apex - 3.6 + 6j)
    pen.both.piece(ribbon(strap, 0.6), pen.fabric.plain)
    pen.inside(path(arc(-apex.conjugate() + 5.5j, apex + 5.5j, 0.8), 25j))
    pen.piece(path(cups, front.right, front.row(1)[::-1], front.left[::-1]))
    pen.both.seam(arc(cleavage + 3j, front.point(1, 0.06), 2.2))
    pen.stitch(front.row(0.985))
    pen.fold(front.run((0.2, 0.14), (0.62, 0.5)), 2.6)
    for top, across in ((0.45, 0.22), (0.55, 0.5), (0.35, 0.8)):
        pen.fold(front.run((across + 0.04, top), (across, 0.99)), 2.8)
