"""Coats and jackets."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from stylist.demo.drawing import necks
from stylist.demo.drawing.bodice import Bodice, bodice_for, long_sleeve, sleeves, torso
from stylist.demo.drawing.design import Design
from stylist.demo.drawing.details import belt, flap, patch_pocket, placket, welt_pockets
from stylist.demo.drawing.fabrics import BRASS, HORN, STEEL
from stylist.demo.drawing.geometry import (
    Panel,
    arc,
    curve,
    mirror,
    path,
    ribbon,
    spaced,
)
from stylist.demo.drawing.pen import Pen

EXTRA_LENGTH = {"Short": 0, "Midi": 24, "Long": 46}


def coat_bodice(design: Design, wider: float = 1) -> Bodice:
    extra = EXTRA_LENGTH[design.length]
    return bodice_for(design, longer=extra, wider=wider, flare=extra * 0.07)


def shell(pen: Pen, design: Design, body: Bodice, depth: float, cuff: str = "") -> None:
    """Sleeves and a front that opens down to `depth`."""
    neckline = path(depth * 1j, body.neck)
    sleeves(pen, design, body, cuff, fullness=0.4)
    necks.back_neck(pen, neckline, 0.2)
    torso(pen, body, neckline, ribbed=cuff == "ribbed")


def blazer(pen: Pen, design: Design) -> None:
    body = bodice_for(design, longer=7, wider=-0.8, flare=0.6)
    hem, hip = body.centre_hem, body.waist.real * 0.64 + (body.hem.imag - 18) * 1j
    shell(pen, design, body, depth=body.waist.imag - 8)
    pen.both.seam(arc(hip - 1.5 - 20j, hip - 1, 0.2))
    flap(pen.both, hip, 11)
    pen.piece(ribbon(path(body.underarm - 12.5, body.underarm - 4 - 0.8j), 2))
    foot = necks.lapels(pen, body, depth=body.waist.imag - 8, overlap=1.2)
    parting = hem - 13j
    cutaway = curve(parting, hem + 2.2 - 4j, hem + 5.2 - 0.1j)
    pen.inside(path(cutaway, mirror(cutaway)[::-1]))
    pen.seam(curve(foot, foot - 0.3 + 7j, parting))
    pen.buttons(path(foot + 1.4 + 1.6j, foot + 1.4 + 9.5j), 0.95, HORN)


def coat(pen: Pen, design: Design) -> None:
    body = coat_bodice(design)
    shell(pen, design, body, depth=27)
    flap(pen.both, body.waist.real * 0.68 + (body.waist.imag + 14) * 1j, 11.5)
    foot = necks.lapels(pen, body, depth=27, overlap=2, width=1.15)
    edge = path(foot, body.centre_hem + foot.real)
    pen.seam(edge)
    pen.stitch(edge + 0.7)
    pen.buttons(spaced(foot + 2.4 + 2j, foot + 2.4 + 26j, 3), 1.2, HORN)


def trench_coat(pen: Pen, design: Design) -> None:
    body = coat_bodice(design)
    body = replace(body, waist=body.waist - 2)
    shell(pen, design, body, depth=17)
    storm_flap = path(body.neck, body.armhole[:11], arc(body.armhole[11] + 1j, 5 + 24j, -1))
    pen.both.piece(storm_flap)
    pen.both.piece(ribbon(path(body.neck + 2 + 1.4j, body.shoulder - 0.4 + 0.8j), 2.2))
    pen.both.piece(long_sleeve(body, 0.4).part(0.87, 0.91, inset=-0.02).outline)
    welt_pockets(pen, body.waist - 5.5 + 10j)
    foot = necks.lapels(pen, body, depth=17, overlap=4, width=1.25)
    edge = path(foot, foot - 4.4 + 4j, body.centre_hem - 9)
    pen.seam(edge)
    pen.stitch(edge + 0.7)
    pen.both.buttons(path(6 + (body.waist.imag + np.array([-6, 9, 20])) * 1j), 1.1, HORN)
    belt(pen, body.waist + 1j)


def raincoat(pen: Pen, design: Design) -> None:
    body = coat_bodice(design, wider=2)
    shell(pen, design, body, depth=7)
    pocket = body.hem.real * 0.56 + (body.waist.imag + 11) * 1j
    pen.both.stitch(arc(body.armhole[10].imag * 1j, body.armhole[10], 0.2), rows=2)
    patch_pocket(pen.both, pocket, 12.5, 16)
    flap(pen.both, pocket - 1j, 13.2, BRASS)
    placket(pen, 9j, body.centre_hem, 6, BRASS)
    necks.hood(pen, body)


def baffles(pen: Pen, panel: Panel, count: int) -> None:
    """Quilted rolls, each a little wider in the middle than at its seams."""
    for bottom, top in pairwise(np.linspace(1, 0, count + 1)):
        roll = panel.part(top, bottom)
        left = arc(roll.left[0], roll.left[-1], 0.7)
        right = arc(roll.right[0], roll.right[-1], -0.7)
        pen.piece(replace(roll, left=left, right=right).outline)
        pen.shine(roll.row(0.38)[3:-3], roll.height * 0.4, 0.13)


def puffer(pen: Pen, design: Design) -> None:
    body = coat_bodice(design, wider=2)
    if design.sleeve == "Long":
        sleeve = long_sleeve(body, 2)
        pen.both.ribbing(sleeve.part(0.9, 1.0, inset=0.17))
        baffles(pen.both, sleeve.part(0, 0.95), 7)
    else:
        body = replace(body, shoulder=body.shoulder - 3 - 1j, scoop=2)
    side = path(body.armhole, body.front.right)
    pen.piece(body.outline(necks.round_neck(body, 1), body.front.part(0, 0.1)))
    front = Panel(mirror(side), side, sag=1).part(0.07, 1)
    baffles(pen, front, round(front.height / 9.5))
    collar = arc(body.neck + 0.6 - 6j, body.neck + 1.8 + 1.6j, -0.7)
    pen.inside(path(arc(-collar[0].conjugate(), collar[0], -1.4), 0))
    pen.piece(Panel(mirror(collar), collar, sag=3).outline)
    pen.zip(path(-3j, body.centre_hem))
    pen.both.zip(path(body.waist - 6 + 1j, body.waist - 4.6 + 13j))


def bomber(pen: Pen, design: Design) -> None:
    body = bodice_for(design, longer=-3, wider=2)
    shell(pen, design, body, depth=8, cuff="ribbed")
    welt_pockets(pen, body.hem - 10.5 - 24j)
    corner = necks.collar_stand(pen, body)
    inner, outer = arc(corner, 8.4j, -1.3), curve(body.neck + 1.6, body.neck - 1.4 + 7j, 10j)
    pen.both.piece(path(inner, outer[::-1]), pen.fabric.darker(0.12))
    pen.both.ribs(inner, outer, gap=0.6)
    pen.zip(path(9j, body.centre_hem), BRASS)


def trucker(pen: Pen, design: Design) -> None:
    body = bodice_for(design, longer=-5, wider=1)
    shell(pen, design, body, depth=6.6, cuff="buttoned")
    yoke = body.armhole[9]
    pocket = yoke.real * 0.56 + (yoke.imag + 0.8) * 1j
    pen.both.seam(path(yoke.imag * 1j, yoke))
    pen.both.stitch(path(yoke.imag * 1j, yoke) - 1.1j, rows=2)
    for lean in (1, -1):
        panel_seam = path(pocket + 3 * lean, pocket.real + 1.3 * lean + (body.hem.imag - 3) * 1j)
        pen.both.seam(panel_seam)
        pen.both.stitch(panel_seam + 0.5)
    patch_pocket(pen.both, pocket, 9.4, 11.5)
    flap(pen.both, pocket, 10, BRASS)
    waistband = body.front.part(1 - 4.2 / body.front.height, 1)
    pen.piece(waistband.outline)
    pen.stitch(waistband.row(0.15))
    pen.stitch(waistband.row(0.85))
    placket(pen, 6.6j, body.centre_hem, 6, BRASS)
    necks.shirt_collar(pen, body, size=1.15)


def biker(pen: Pen, design: Design) -> None:
    body = bodice_for(design, longer=-6)
    shell(pen, design, body, depth=18)
    pen.both.zip(path(body.hem - 8.5 - 19j, body.hem - 6 - 8j))
    pen.zip(path(-3.6 + 29j, body.centre_hem - 3 - 2j))
    belt(pen, body.hem - 1.5j, STEEL)
    necks.lapels(pen, body, depth=18, overlap=3.6, width=1.45)
    pen.both.buttons(path(10.6 + 7.4j, 10.6 + 14.6j), 0.55, STEEL)
