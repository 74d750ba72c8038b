"""T-shirts, shirts and knitwear."""

from dataclasses import replace

from stylist.demo.drawing import necks
from stylist.demo.drawing.bodice import Bodice, bodice_for, sleeves, torso
from stylist.demo.drawing.design import Design
from stylist.demo.drawing.details import bow, patch_pocket, placket
from stylist.demo.drawing.fabrics import CHALK, HORN
from stylist.demo.drawing.geometry import arc, beside, path, ribbon, spaced, whole
from stylist.demo.drawing.pen import Pen


def pullover(pen: Pen, design: Design, body: Bodice, *, band: float, ribbed: bool) -> None:
    neckline = necks.neckline_for(design, body)
    sleeves(pen, design, body, "ribbed" if ribbed else "")
    necks.back_neck(pen, neckline, band)
    torso(pen, body, neckline, ribbed=ribbed)
    necks.neckband(pen, neckline, band)


def t_shirt(pen: Pen, design: Design) -> None:
    pullover(pen, design, bodice_for(design), band=1.6, ribbed=False)


def vest(pen: Pen, design: Design) -> None:
    body = bodice_for(design, longer=-4, flare=-0.8)
    body = replace(body, shoulder=body.neck + 4.6 + 1.5j, scoop=(body.underarm.real - 12) * 0.5)
    pullover(pen, design, body, band=1, ribbed=False)
    pen.both.stitch(beside(body.armhole, 1))


def jumper(pen: Pen, design: Design) -> None:
    body = bodice_for(design, wider=0.5)
    if design.has("Roll neck"):
        sleeves(pen, design, body, "ribbed")
        torso(pen, body, necks.round_neck(body, 1), ribbed=True)
        necks.roll_neck(pen, body)
    else:
        pullover(pen, design, body, band=2.3, ribbed=True)


def sweatshirt(pen: Pen, design: Design) -> None:
    body = bodice_for(design, wider=1)
    pullover(pen, design, body, band=2.2, ribbed=True)
    pen.both.stitch(path(13.5j, 3 + 8.8j), rows=2)
    pen.both.stitch(beside(body.armhole, 0.7)[1:])


def hoodie(pen: Pen, design: Design) -> None:
    body = bodice_for(design, wider=1)
    sleeves(pen, design, body, "ribbed")
    torso(pen, body, necks.round_neck(body), ribbed=True)
    base = (body.hem.imag - 7.5) * 1j
    opening = arc(base + 9.5 - 16j, base + 15 - 5.5j, 1.2)
    pen.piece(whole(path(base - 16j, opening, base + 14, base + 0.5j)))
    pen.both.stitch(path(base - 15.3j, beside(opening, 1.2)[1:]))
    necks.hood(pen, body)


def cardigan(pen: Pen, design: Design) -> None:
    body = bodice_for(design, wider=0.5)
    neckline, hem = necks.v_neck(body, 22), body.centre_hem
    sleeves(pen, design, body, "ribbed")
    necks.back_neck(pen, neckline, 2)
    torso(pen, body, neckline, ribbed=True)
    band = path(beside(neckline, 1.1)[:2:-1], 26j, 30j, hem)
    pen.both.piece(ribbon(band, 3), pen.fabric.plain)
    pen.buttons(spaced(27j, hem - 3j, 5), 0.95, HORN)


def polo_shirt(pen: Pen, design: Design) -> None:
    body = bodice_for(design)
    neckline = necks.v_neck(body, 6.6)
    sleeves(pen, design, body, "ribbed")
    necks.back_neck(pen, neckline, 0.2)
    torso(pen, body, neckline)
    placket(pen, 6.6j, 21j, 3, CHALK)
    necks.shirt_collar(pen, body)


def shirt(pen: Pen, design: Design) -> None:
    body = bodice_for(design, longer=1)
    body = replace(body, tail=5)
    neckline = necks.v_neck(body, 6.6)
    sleeves(pen, design, body, "buttoned")
    necks.back_neck(pen, neckline, 0.2)
    torso(pen, body, neckline)
    pen.both.seam(path(body.neck + 3.4j, body.armhole[2]))
    patch_pocket(pen, body.underarm * 0.53 + 6.5j, 9.5, 11)
    placket(pen, 6.6j, body.centre_hem, 7, CHALK)
    necks.shirt_collar(pen, body)


def blouse(pen: Pen, design: Design) -> None:
    body = replace(bodice_for(design, flare=1.5), tail=3)
    neckline = necks.neckline_for(design, body)
    sleeves(pen, design, body, "buttoned", fullness=3)
    necks.back_neck(pen, neckline)
    torso(pen, body, neckline)
    for start, fall in ((9.5 + 2j, 17j), (12.5 + 3j, 11j)):
        pen.both.fold(arc(start, start + fall - 0.6, 0.3), 1.1)
    necks.neckband(pen, neckline, 1)
    throat = neckline[0] + 1j
    if design.has("Tie"):
        bow(pen.moved(throat))
    else:
        pen.seam(path(throat, body.centre_hem) - 1.1)
        pen.buttons(spaced(throat + 2j, body.centre_hem - 9j, 6), 0.55)
