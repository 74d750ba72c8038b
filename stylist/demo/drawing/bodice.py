"""The torso and sleeves that tops, dresses and coats share. The origin is the nape of the neck."""

from dataclasses import dataclass

from stylist.demo.drawing.design import Design
from stylist.demo.drawing.geometry import (
    Line,
    Panel,
    Point,
    arc,
    beside,
    curve,
    mirror,
    path,
    whole,
)
from stylist.demo.drawing.pen import Pen

EASE = {"Fitted": -2.2, "Slim": -1.5, "Relaxed": 1.5, "Oversized": 3.5}


@dataclass(frozen=True)
class Bodice:
    """Landmarks on the right half."""

    neck: Point
    shoulder: Point
    underarm: Point
    waist: Point
    hem: Point
    arm: float  # How far down a long sleeve reaches.
    splay: float = 0  # How far the wrists swing out, to clear a full skirt.
    scoop: float = 1.5  # How deeply the armhole curves.
    tail: float = 1.2  # How far the middle of the hem hangs below its sides.

    @property
    def armhole(self) -> Line:
        hollow = self.shoulder + 0.66 * (self.underarm - self.shoulder) - self.scoop
        return curve(self.shoulder, hollow, self.underarm)

    @property
    def centre_hem(self) -> Point:
        return (self.hem.imag + self.tail) * 1j

    @property
    def front(self) -> Panel:
        side = curve(self.underarm, self.waist, self.hem)
        return Panel(mirror(side), side, sag=self.tail)

    def outline(self, neckline: Line, front: Panel) -> Line:
        yoke = whole(path(neckline, arc(neckline[-1], self.shoulder, -0.25), self.armhole))
        return path(yoke, front.right, front.row(1)[::-1], front.left[::-1])


def bodice_for(design: Design, *, longer: float = 0, wider: float = 0, flare: float = 0) -> Bodice:
    ease = EASE.get(design.fit, 0) + wider
    drop = longer + ease * 0.6 - 11 * design.has("Crop")
    if design.womens:
        return Bodice(
            neck=7.6,
            shoulder=17.3 + 4j + ease * (1.15 + 0.45j),
            underarm=19 + 21j + ease * (0.9 + 1j),
            waist=17.6 + 38j + ease * (1.2 + 0.5j),
            hem=19.3 + flare + ease + (59 + drop) * 1j,
            arm=62 + ease * 0.6,
        )
    return Bodice(
        neck=8,
        shoulder=21 + 5j + ease * (1.1 + 0.45j),
        underarm=22.6 + 25j + ease * (0.9 + 0.9j),
        waist=22 + 46j + ease,
        hem=22.3 + flare + ease * 0.9 + (69 + drop) * 1j,
        arm=69 + ease * 0.6,
    )


def long_sleeve(body: Bodice, fullness: float) -> Panel:
    side, reach = body.underarm.real, body.arm * 1j
    wrist = side + 3.4 + body.splay + reach
    bicep = body.shoulder + 4.5 + 7j + fullness * 0.4
    elbow = side + 9.6 + body.splay / 2 + fullness + reach * 0.6
    inner = curve(
        body.shoulder - 5 + 3j,
        body.underarm - 1,
        side + 1 + body.splay / 2 + reach * 0.66,
        wrist + 0.8j,
    )
    outer = curve(body.shoulder, bicep, elbow, wrist + 8.4 + fullness)
    return Panel(inner, outer, sag=0.5)


def short_sleeve(body: Bodice) -> Panel:
    depth = (body.underarm - body.shoulder).imag
    inner = path(body.shoulder - 6 + 6j, body.underarm - 1.5 - 1j, body.underarm + 1.6 + 3.6j)
    return Panel(inner, arc(body.shoulder, body.underarm + depth * (0.58 - 0.06j), -0.8), sag=0.3)


def sleeves(pen: Pen, design: Design, body: Bodice, cuff: str = "", fullness: float = 0) -> None:
    """Both sleeves, ending in a "ribbed" or "buttoned" cuff, or else a stitched hem."""
    if design.sleeve == "Sleeveless":
        return
    pen = pen.both
    if design.sleeve == "Short":
        sleeve = short_sleeve(body)
        pen.piece(sleeve.outline, grain=sleeve.grain)
        pen.fold(arc(body.underarm - 1j, body.underarm + 3.5 - 8j, 0.4), 1.2)
        pen.stitch(beside(sleeve.row(1), -2), rows=2)
        return
    sleeve = long_sleeve(body, fullness).part(0, 1 if design.sleeve == "Long" else 0.74)
    if cuff:
        band = sleeve.part(0.89, 1, inset=0.13 + fullness * 0.03)
        sleeve = sleeve.part(0, 0.905).gathered(0.11 + fullness * 0.03)
        if cuff == "ribbed":
            pen.ribbing(band)
        else:
            pen.piece(band.outline)
            pen.stitch(band.row(0.85))
            pen.buttons(band.at(0.7, 0.5), 0.5)
    pen.piece(sleeve.outline, grain=sleeve.grain)
    pen.fold(sleeve.run((0.5, 0.22), (0.25, 0.62)))
    pen.fold(arc(sleeve.point(0.1, 0.66), sleeve.point(0.7, 0.57), 0.4), 1.1)
    if cuff:
        pen.fold(sleeve.run((0.3, 0.84), (0.36, 1)), 0.8)
        pen.fold(sleeve.run((0.74, 0.78), (0.64, 1)), 0.8)
    else:
        pen.stitch(sleeve.row(0.96))


def torso(pen: Pen, body: Bodice, neckline: Line, *, ribbed: bool = False) -> None:
    """The front, ending in a ribbed band or a stitched hem."""
    front = body.front
    if ribbed:
        waistband = 1 - 6 / front.height
        pen.ribbing(front.part(waistband - 0.02, 1, inset=0.04))
        front = front.part(0, waistband).gathered(0.035)
    pen.piece(body.outline(neckline, front))
    pen.both.fold(front.run((0.97, 0), (0.87, 0.5)), 2)
    pen.fold(front.run((0.83, 0.45), (0.79, 0.97)), 2.2)
    pen.fold(front.run((0.13, 0.6), (0.17, 0.97)), 1.8)
    if not ribbed:
        pen.stitch(front.row(1 - 2.2 / front.height), rows=2)
