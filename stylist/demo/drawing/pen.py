"""The illustrator's pen: pieces of cloth, seams, stitches, folds and fastenings."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np
from PIL import Image

from stylist.demo.drawing.canvas import HEIGHT, WIDTH, Canvas
from stylist.demo.drawing.fabrics import STEEL, Fabric, is_pale
from stylist.demo.drawing.geometry import (
    STEPS,
    Line,
    Panel,
    Point,
    along,
    beside,
    box,
    length_of,
    mirror,
    oval,
    ribbon,
)

FILL = 0.89  # The share of the frame's width or height that a garment takes.
TAPER = np.sin(np.pi * STEPS[::2]).clip(0)

Paint = Callable[[Canvas, Line], None]


@dataclass(frozen=True)
class Pen:
    """Collects marks in centimetres, back to front, then fits them to the frame."""

    fabric: Fabric
    marks: list[tuple[Paint, Line]] = field(default_factory=list)
    sides: tuple[int, ...] = (1,)
    origin: Point = 0

    @property
    def both(self) -> Self:
        """A pen that repeats every mark in mirror image."""
        return replace(self, sides=(-1, 1))

    @property
    def mirrored(self) -> Self:
        return replace(self, sides=(-1,))

    def moved(self, by: Point) -> Self:
        return replace(self, origin=self.origin + by)

    def using(self, fabric: Fabric) -> Self:
        return replace(self, fabric=fabric)

    def mark(self, paint: Paint, points: Line) -> None:
        points = points + self.origin
        self.marks.extend((paint, points if side > 0 else mirror(points)) for side in self.sides)

    def piece(self, outline: Line, fabric: Fabric | None = None, grain: float = 0) -> None:
        for side in self.sides:
            lay = partial(Canvas.lay, fabric=fabric or self.fabric, grain=grain * side)
            replace(self, sides=(side,)).mark(lay, outline)

    def inside(self, outline: Line) -> None:
        """The far side of a garment, seen through an opening."""
        self.piece(outline, self.fabric.plain.darker(0.15 if is_pale(self.fabric.colour) else 0.35))

    def seam(self, line: Line) -> None:
        self.mark(partial(Canvas.stroke, width=1.3, tone=-0.85), line[None])

    def stitch(self, line: Line, rows: int = 1, gap: float = 0.5) -> None:
        count = max(2, int(length_of(line) / (1.5 * gap)))
        ends = (np.arange(count)[:, None] + (0.18, 0.82)) / count
        for row in range(rows):
            dashes = along(beside(line, gap * row), ends)
            self.mark(partial(Canvas.stroke, width=1, tone=0.75), dashes)

    def ribs(self, one_edge: Line, other_edge: Line, gap: float = 0.75) -> None:
        shares = np.linspace(0, 1, int(length_of(one_edge) / gap) + 2)
        ribs = np.stack([along(one_edge, shares), along(other_edge, shares)], axis=1)
        self.mark(partial(Canvas.stroke, width=1, tone=-0.42), ribs[1:-1])

    def ribbing(self, band: Panel) -> None:
        self.piece(band.outline, self.fabric.plain)
        self.ribs(band.row(0), band.row(1))

    def fold(self, line: Line, width: float = 1.5) -> None:
        """A crease with shadow on one side and light on the other."""
        self.shine(beside(line, -width * 0.9), width, 0.2 if self.fabric.glossy else 0.07)
        self.shine(beside(line, width * 0.4), width, -0.16)
        self.crease(line)

    def crease(self, line: Line) -> None:
        self.mark(partial(Canvas.fill, tone=-0.55), ribbon(along(line, STEPS[::2]), 0.14 * TAPER))

    def shine(self, line: Line, width: float, tone: float = 0.16) -> None:
        """A soft streak of light, or of shade if the tone is negative."""
        self.wash(ribbon(along(line, STEPS[::2]), width * TAPER), tone, spread=1.5 + width)

    def wash(self, outline: Line, tone: float, spread: float = 2) -> None:
        if tone < 0 and not is_pale(self.fabric.colour):
            tone *= 1.6
        self.mark(partial(Canvas.wash, tone=tone, spread=round(spread)), outline)

    def buttons(self, places: Line, radius: float = 0.6, fabric: Fabric | None = None) -> None:
        for place in places:
            self.piece(oval(place, radius), fabric or self.fabric.plain)
            self.mark(partial(Canvas.fill, tone=-0.6), oval(place, radius * 0.3, 0.6))

    def zip(self, line: Line, metal: Fabric = STEEL) -> None:
        self.piece(ribbon(line, 0.8), metal)
        self.ribs(beside(line, 0.4), beside(line, -0.4), gap=0.45)
        self.piece(box(line[0] + 0.5j, 0.9, 2.6, radius=0.4), metal)

    def picture(self) -> Image.Image:
        points = np.concatenate([points.ravel() for _, points in self.marks])
        low = complex(points.real.min(), points.imag.min())
        span = complex(points.real.max(), points.imag.max()) - low
        scale = FILL * min(WIDTH / span.real, HEIGHT / span.imag)
        shift = complex(WIDTH, HEIGHT) / 2 - (low + span / 2) * scale
        canvas = Canvas()
        for paint, points in self.marks:
            paint(canvas, points * scale + shift)
        return canvas.picture(self.fabric)
