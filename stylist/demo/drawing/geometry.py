"""Points, curves and panels, in centimetres.

A point is a complex number: `18 + 4j` lies 18 cm right of the centre line and 4 cm down.
A line is an array of points, close enough together to look smooth.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats

Point = complex
Line = NDArray[np.complex128]
Amounts = float | Floats

STEPS = np.linspace(0, 1, 33)


def path(*parts: Point | Line) -> Line:
    """Points and lines, joined with corners."""
    return np.hstack(parts).astype(np.complex128)


def curve(*through: Point) -> Line:
    """A smooth line through three or more points: a cubic Hermite spline."""
    points = np.array(through, dtype=np.complex128)
    chords = np.diff(points)
    headings = np.sign(chords)
    inner = np.sign(headings[:-1] + headings[1:])
    # Each end mirrors its neighbour's tangent about the chord, as a circular arc would.
    tangents = path(headings[0] ** 2 / inner[0], inner, headings[-1] ** 2 / inner[-1])
    t = np.linspace(0, 1, 8, endpoint=False)[:, None]
    ease = (3 - 2 * t) * t**2
    bend = t * (1 - t) * ((1 - t) * tangents[:-1] - t * tangents[1:])
    return path((points[:-1] + ease * chords + bend * abs(chords)).T.ravel(), points[-1])


def loop(*through: Point) -> Line:
    """A smooth closed line."""
    return curve(through[-1], *through, *through[:2])[8:-8]


def arc(start: Point, end: Point, bow: float) -> Line:
    """A gentle bend, which sags by `bow` when it runs from left to right."""
    return curve(start, (start + end) / 2 + bow * 1j * np.sign(end - start), end)


def spaced(start: Point, end: Point, count: int) -> Line:
    return path(start + (end - start) * np.linspace(0, 1, count))


def oval(centre: Point, radius: float, squash: float = 1) -> Line:
    turn = 2 * np.pi * STEPS
    return path(centre + radius * (np.cos(turn) + 1j * squash * np.sin(turn)))


def rounded(*corners: Point, radius: float) -> Line:
    """A polygon with its corners eased."""
    at = np.array(corners)
    before = radius * np.sign(np.roll(at, 1) - at)
    after = radius * np.sign(np.roll(at, -1) - at)
    t = STEPS[::4, None]
    outline = (at + before * (1 - t) ** 2 + after * t**2).T.ravel()
    return path(outline, outline[0])


def box(top: Point, width: float, height: float, radius: float = 0.3) -> Line:
    """A rounded rectangle that hangs from the middle of its top edge."""
    left, right = top - width / 2, top + width / 2
    return rounded(left, right, right + height * 1j, left + height * 1j, radius=radius)


def mirror(line: Line) -> Line:
    return -line.conj()


def whole(half: Line) -> Line:
    """A symmetric line from its right half, which starts at the centre."""
    return path(mirror(half)[::-1], half)


def length_of(line: Line) -> float:
    return float(abs(np.diff(line)).sum())


def along(line: Line, shares: Amounts) -> Line:
    """The points that lie the given shares of the way along."""
    travelled = abs(np.diff(line, prepend=line[0])).cumsum()
    return np.interp(np.atleast_1d(shares) * travelled[-1], travelled, line)


def section(line: Line, start: float, end: float) -> Line:
    return along(line, start + (end - start) * STEPS)


def beside(line: Line, distance: Amounts) -> Line:
    """A parallel line: below one that runs right, left of one that runs down."""
    return line + distance * 1j * np.sign(np.gradient(line))


def ribbon(line: Line, width: Amounts) -> Line:
    return path(beside(line, width / 2), beside(line, -width / 2)[::-1])


@dataclass(frozen=True)
class Panel:
    """Cloth that hangs between two side seams: a sleeve, a leg, a skirt, a cuff.

    Places on it are shares: `across` from the left seam, `down` from the top.
    """

    left: Line
    right: Line
    sag: float = 0

    def at(self, across: Amounts, down: Amounts) -> Line:
        left, right = along(self.left, down), along(self.right, down)
        droop = 4 * self.sag * across * (1 - across)
        return left + (right - left) * across + droop * 1j * np.sign(right - left)

    def point(self, across: float, down: float) -> Point:
        return complex(self.at(across, down)[0])

    def row(self, down: float) -> Line:
        return self.at(STEPS, down)

    def run(self, start: tuple[float, float], end: tuple[float, float]) -> Line:
        """A line between two places, which follows the hang of the cloth."""
        across, down = np.linspace(start, end, 17).T
        return self.at(across, down)

    def part(self, top: float, bottom: float, inset: float = 0) -> Self:
        down = top + (bottom - top) * STEPS
        return replace(self, left=self.at(inset, down), right=self.at(1 - inset, down))

    def gathered(self, inset: float) -> Self:
        """The same panel, drawn in at the bottom as if by a cuff."""
        down = 1 - (1 - STEPS) ** 1.6
        pull = inset * down**22
        return replace(self, left=self.at(pull, down), right=self.at(1 - pull, down))

    @property
    def height(self) -> float:
        return length_of(self.right)

    @property
    def outline(self) -> Line:
        return path(self.row(0), self.right, self.row(1)[::-1], self.left[::-1])

    @property
    def grain(self) -> float:
        """Its lean from the vertical in radians, which stripes and checks follow."""
        return float(np.angle((self.right[-1] - self.right[0]) / 1j))
