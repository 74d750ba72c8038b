"""Turns marks into pixels.

Pillow does not antialias, and supersampling in colour is slow. So a picture is three layers: flat
cloth at full size, whose jagged edges lie under the outlines; light and shade at half size,
blurred; and line work at triple size in one channel.
"""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from stylist.demo.drawing.fabrics import REPEAT, Colour, Fabric, swatch
from stylist.demo.drawing.geometry import Line

WIDTH, HEIGHT = SIZE = (720, 960)
FINE, SOFT = 3, 2
CLEAR = 128  # The one-channel layers darken below this level and lighten above it.

# A piece's brightness by how far inside it a pixel lies, which makes it look rounded.
ROUNDING = np.interp(range(256), (100, 200, 255), (CLEAR - 30, CLEAR - 12, CLEAR)).astype(int)


def coordinates(points: Line) -> list:
    return np.ascontiguousarray(points).view(float).round().tolist()


def level(tone: float) -> int:
    """A tone runs from -1, darkest, to 1, lightest."""
    return round(CLEAR + 127 * tone)


class Canvas:
    """Takes points in pixels."""

    def __init__(self) -> None:
        self.cloth = Image.new("RGB", SIZE, "white")
        self.bare = Image.new("1", SIZE, 1)
        self.light = Image.new("L", (WIDTH // SOFT, HEIGHT // SOFT), CLEAR)
        self.lines = Image.new("L", (WIDTH * FINE, HEIGHT * FINE), CLEAR)
        self.nib = ImageDraw.Draw(self.lines)

    def lay(self, outline: Line, fabric: Fabric, grain: float) -> None:
        """Lay a piece of cloth, hiding what is under it."""
        corner, mask = stencil(outline - (0.33 + 0.33j))
        self.cloth.paste(cut(fabric, corner, mask.size, grain), corner, mask)
        self.bare.paste(0, corner, mask)
        self.model(outline / SOFT)
        self.fill(outline, tone=0)
        self.stroke(np.append(outline, outline[:2])[None], width=2, tone=-1)

    def model(self, outline: Line) -> None:
        """Give a piece a rounded edge and a shadow to cast."""
        corner, mask = stencil(outline, margin=10)
        reach = min(9, min(mask.size) // 14)
        depth = mask.convert("L").filter(ImageFilter.BoxBlur(reach))
        self.light.paste(level(-0.34), (corner[0], corner[1] + 2), depth)
        self.light.paste(depth.point(ROUNDING.tolist()), corner, mask)

    def stroke(self, lines: Line, width: float, tone: float) -> None:
        """Draw each row of points as a line."""
        for line in coordinates(lines * FINE):
            self.nib.line(line, fill=level(tone), width=round(width * FINE))

    def fill(self, outline: Line, tone: float) -> None:
        self.nib.polygon(coordinates(outline * FINE), fill=level(tone))

    def wash(self, outline: Line, tone: float, spread: float) -> None:
        """Brush on soft light or shade."""
        corner, mask = stencil(outline / SOFT, margin=round(spread) + 1)
        blurred = mask.convert("L").filter(ImageFilter.BoxBlur(spread))
        self.light.paste(level(tone), corner, blurred)

    def picture(self, fabric: Fabric) -> Image.Image:
        light = self.light.filter(ImageFilter.BoxBlur(1)).resize(SIZE, Image.Resampling.BILINEAR)
        light.paste(CLEAR, mask=self.bare)
        self.glaze(light, dark=fabric.shadow, pale=fabric.highlight)
        self.glaze(self.lines.reduce(FINE), dark=fabric.ink, pale=fabric.thread)
        return self.cloth

    def glaze(self, layer: Image.Image, dark: Colour, pale: Colour) -> None:
        tints = [(*(dark if i < CLEAR else pale), min(255, 2 * abs(i - CLEAR))) for i in range(256)]
        layer.putpalette([channel for tint in tints for channel in tint], "RGBA")
        tinted = layer.convert("RGBA")
        self.cloth.paste(tinted, mask=tinted)


def stencil(outline: Line, margin: int = 1) -> tuple[tuple[int, int], Image.Image]:
    """A mask just large enough for the shape, and where its top left corner goes."""
    left, top = int(outline.real.min()) - margin, int(outline.imag.min()) - margin
    outline = outline - complex(left, top)
    size = (int(outline.real.max()) + margin + 1, int(outline.imag.max()) + margin + 1)
    mask = Image.new("1", size)
    ImageDraw.Draw(mask).polygon(coordinates(outline), fill=1)
    return (left, top), mask


def cut(
    fabric: Fabric, corner: tuple[int, int], size: tuple[int, int], grain: float
) -> Image.Image | Colour:
    """A rectangle of cloth, with its pattern centred on the picture or turned to the grain."""
    if fabric == fabric.plain:
        return fabric.colour
    if grain and fabric.directional:
        side = int(np.hypot(*size)) + 2
        centre = np.array(size) / 2
        cos, sin = np.cos(grain), np.sin(grain)
        x, y = side / 2 - np.array([[cos, sin], [-sin, cos]]) @ centre
        turn = (cos, sin, x, -sin, cos, y)
        bolt = tiled(fabric, (0, 0), (side, side))
        return bolt.transform(size, Image.Transform.AFFINE, turn, Image.Resampling.BILINEAR)
    return tiled(fabric, (corner[0] - WIDTH // 2, corner[1]), size)


def tiled(fabric: Fabric, start: tuple[int, int], size: tuple[int, int]) -> Image.Image:
    cloth = Image.new("RGB", size)
    for x in range(-(start[0] % REPEAT), size[0], REPEAT):
        for y in range(-(start[1] % REPEAT), size[1], REPEAT):
            cloth.paste(swatch(fabric), (x, y))
    return cloth
