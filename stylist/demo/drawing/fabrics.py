"""The palette, and the weaves and prints that repeat across a piece of cloth."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

from stylist.demo.drawing.design import Design
from stylist.demo.drawing.geometry import STEPS, Line, oval, path, ribbon

Colour = tuple[int, ...]
Field = NDArray[np.floating]

# Each of the vocabulary's colours, and the shades that it comes in.
PALETTE = {
    "Black": {"Black": "#35353a"},
    "White": {"White": "#fbfaf7", "Ivory": "#f7f2e6"},
    "Grey": {"Grey": "#b4b5b7", "Charcoal": "#5c5e63"},
    "Beige": {"Oat": "#dfd0b8", "Camel": "#c8a374"},
    "Stone": {"Stone": "#cbc3b1"},
    "Brown": {"Tan": "#ac7143", "Chocolate": "#634333"},
    "Blue": {
        "Navy": "#334263",
        "Sky": "#b3cce6",
        "Cobalt": "#3c63ad",
        "Indigo": "#3c5475",
        "Washed": "#7d9fc2",
    },
    "Green": {"Sage": "#a2b598", "Olive": "#737953", "Forest": "#335c49"},
    "Red": {"Red": "#bb3f3c"},
    "Burgundy": {"Burgundy": "#742c3b"},
    "Pink": {"Blush": "#efc6c5", "Rose": "#d98c9b"},
    "Orange": {"Rust": "#bf6a43"},
    "Yellow": {"Butter": "#f3df9b", "Mustard": "#dbac3f"},
    "Purple": {"Lilac": "#bdadd6"},
}
COLOUR_OF = {shade: colour for colour, shades in PALETTE.items() for shade in shades}
SHADES = {
    shade: ImageColor.getrgb(code) for shades in PALETTE.values() for shade, code in shades.items()
}
IVORY = SHADES["Ivory"]

REPEAT = 288  # Pixels. Every pattern's period divides it, so tiles meet without a seam.
Y, X = np.mgrid[:REPEAT, :REPEAT] + 0.5


def blend(colour: Colour, other: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))


def deepen(colour: Colour, share: float) -> Colour:
    """Darker and richer, as cloth is in shadow. Mixing in black would turn it grey."""
    return tuple(round(part * (1 - share) * (part / max(colour)) ** share) for part in colour)


def is_pale(colour: Colour) -> bool:
    return sum(colour) > 520


def solid(colour: Colour) -> Image.Image:
    return Image.new("RGB", (REPEAT, REPEAT), colour)


@dataclass(frozen=True)
class Fabric:
    colour: Colour
    tile: Callable[[Colour], Image.Image] = solid
    glossy: bool = False

    def darker(self, share: float = 0.22) -> Self:
        return replace(self, colour=deepen(self.colour, share))

    @property
    def plain(self) -> Self:
        return replace(self, tile=solid)

    @property
    def directional(self) -> bool:
        return self.tile in (breton, pinstripe, check, cable, ribbed)

    @property
    def ink(self) -> Colour:
        return deepen(self.colour, 0.56 if is_pale(self.colour) else 0.7)

    @property
    def shadow(self) -> Colour:
        return deepen(deepen(self.colour, 0.5), 0.5)

    @property
    def highlight(self) -> Colour:
        return tuple(min(255, round(channel * 1.5 + 110)) for channel in self.colour)

    @property
    def thread(self) -> Colour:
        """Topstitching, which must show against the cloth."""
        if self.tile is denim and self.colour[2] > self.colour[0] + 30:
            return (232, 186, 116)
        return self.ink if sum(self.colour) > 400 else blend(self.colour, IVORY, 0.42)


BRASS = Fabric((205, 172, 104))
STEEL = Fabric((196, 198, 202))
HORN = Fabric((88, 64, 48))
CHALK = Fabric((248, 245, 238))
GUM = Fabric((190, 146, 96))
INSOLE = Fabric((222, 194, 160))


def lit(colour: Colour, relief: Field) -> Image.Image:
    """A tile of one colour, lighter where the relief is above zero."""
    pixels = np.array(colour) + relief[..., None] * (np.array(colour) * 0.6 + 70)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def dyed(tile: Image.Image, colour: Colour, cover: Field) -> Image.Image:
    tile.paste(colour, mask=Image.fromarray((cover.clip(0, 1) * 255).astype(np.uint8)))
    return tile


def bars(position: Field, period: int, width: float) -> Field:
    return (width / 2 + 0.5 - abs(position % period - period / 2)).clip(0, 1)


@cache
def fibres(length: int = 1) -> Field:
    noise = np.random.default_rng(0).normal(size=X.shape)
    return sum(np.roll(noise, step, axis=0) for step in range(length)) / np.sqrt(length)


def wool(colour: Colour) -> Image.Image:
    return lit(colour, 0.018 * fibres(2))


def linen(colour: Colour) -> Image.Image:
    return lit(colour, 0.009 * (fibres(12) + fibres(9).T))


def denim(colour: Colour) -> Image.Image:
    return lit(colour, 0.035 * np.sin((X + Y) * np.pi / 2) + 0.016 * fibres(9) + 0.016 * fibres())


def ribbed(colour: Colour) -> Image.Image:
    return lit(colour, 0.03 - 0.14 * bars(X, 12, 3.5) + 0.01 * fibres(2))


def cable(colour: Colour) -> Image.Image:
    """Ropes of two twisting strands, with a rib between each and the next."""
    across = X % 72 - 36
    twist = (Y % 48) / 24 - 1
    strands = [across - 10 * np.sin(twist * np.pi / 2) * side for side in (1, -1)]
    over, under = (np.sqrt((1 - (strand / 10.5) ** 2).clip(0)) for strand in strands)
    rope = np.where(over > 0, over, under * (0.55 + 0.45 * abs(twist)))
    rib = np.sqrt((1 - ((abs(across) - 31) / 5) ** 2).clip(0))
    return lit(colour, 0.24 * np.maximum(rope, rib) - 0.18 + 0.02 * fibres(3))


def breton(colour: Colour) -> Image.Image:
    return dyed(solid(colour), SHADES["Navy"] if is_pale(colour) else IVORY, bars(Y, 32, 9))


def pinstripe(colour: Colour) -> Image.Image:
    stripe = SHADES["Cobalt"] if sum(colour) > 700 else SHADES["White"]
    cover = bars(X, 12, 4) * 0.8 if is_pale(colour) else bars(X, 18, 1) * 0.45
    return dyed(solid(colour), stripe, cover)


def check(colour: Colour) -> Image.Image:
    tile = wool(colour)
    twill = 1 + 0.25 * np.sin((X + Y) * np.pi / 2)
    for thread in (X, Y):
        dyed(tile, deepen(colour, 0.68), bars(thread, 72, 28) * twill * 0.3)
        dyed(tile, IVORY, bars(thread + 36, 72, 2) * twill * 0.5)
    return tile


def dots(colour: Colour) -> Image.Image:
    stagger = 16 * (Y // 24 % 2)
    distance = np.hypot((X + stagger) % 32 - 16, Y % 24 - 12)
    return dyed(solid(colour), SHADES["Black"] if is_pale(colour) else IVORY, 4 - distance)


Motif = list[tuple[Line, Colour]]


def scattered(colour: Colour, sizes: Field, motif: Callable[[random.Random], Motif]) -> Image.Image:
    """Motifs of radius 1, scaled to each size in turn and tossed into the widest gap left."""
    chance = random.Random(3)
    sheet = Image.new("RGB", (2 * REPEAT, 2 * REPEAT), colour)
    draw = ImageDraw.Draw(sheet)
    repeats = REPEAT * np.array([x + y * 1j for x in (-1, 0, 1) for y in (-1, 0, 1)])
    spots = np.random.default_rng(0).uniform(0, REPEAT, (1500, 2)) @ (1, 1j)
    room = np.full(len(spots), np.inf)
    for size in sizes:
        places = spots[room.argmax()] + repeats
        room = np.minimum(room, abs(spots[:, None] - places).min(axis=1) - size)
        in_view = abs(places - REPEAT * (0.5 + 0.5j)) < REPEAT * 0.71 + size
        pose = size * 1j ** chance.uniform(0, 4)
        for (shape, dye), place in product(motif(chance), places[in_view]):
            draw.polygon((2 * (place + shape * pose)).view(float).tolist(), fill=dye)
    return sheet.reduce(2)


def floral(colour: Colour) -> Image.Image:
    pale = is_pale(colour)
    petals = ("Rose", "Rose", "Washed") if sum(colour) > 700 else ("Ivory", "Ivory", "Blush")
    green = blend(SHADES["Olive" if pale else "Sage"], colour, 0.35)
    leaf = ribbon(path(0.3 + 0.65 * STEPS + 0.2j * STEPS**2), 0.26 * np.sin(np.pi * STEPS))
    petal, heart = oval(0.3, 0.22, 0.62), SHADES["Burgundy"]

    def sprig(chance: random.Random) -> Motif:
        dye = SHADES[chance.choice(petals)]
        return [
            *((leaf * 1j**turn, green) for turn in (0, 0.6, 2.2)),
            *((petal * 1j ** (turn * 4 / 7), dye) for turn in range(7)),
            *((petal * 0.58 * 1j ** (turn * 0.8), blend(dye, heart, 0.3)) for turn in range(5)),
            (oval(0, 0.08), SHADES["Butter"]),
        ]

    return scattered(colour, np.geomspace(40, 11, 56), sprig)


def leopard(colour: Colour) -> Image.Image:
    def rosette(chance: random.Random) -> Motif:
        spots = [(oval(0, 0.55, 0.85), blend(colour, SHADES["Chocolate"], 0.4))]
        for turn in (0, 1.3, 2.6):
            rim = path(0.56 * 1j ** (turn + chance.uniform(0.8, 1.4) * STEPS))
            swell = np.sin(np.pi * STEPS).clip(0) ** 0.4 * chance.uniform(0.24, 0.42)
            ragged = 1 + 0.2 * np.sin(11 * STEPS + chance.uniform(0, 6))
            spots.append((ribbon(rim, swell * ragged), SHADES["Black"]))
        return spots

    return scattered(colour, np.linspace(22, 11, 84), rosette)


PATTERNS = {
    "Stripe": breton,
    "Check": check,
    "Dot": dots,
    "Floral": floral,
    "Leopard": leopard,
    "Cable": cable,
    "Ribbed": ribbed,
}
WEAVES = {"Denim": denim, "Linen": linen, "Wool": wool, "Cashmere": wool, "Suede": wool}
GLOSSY = {"Leather", "Satin", "Silk", "Polyamide"}
SHIRTINGS = {"Shirt", "Shirt dress", "Trousers"}


def fabric_of(design: Design) -> Fabric:
    prints = (PATTERNS[keyword] for keyword in design.keywords if keyword in PATTERNS)
    tile = next(prints, WEAVES.get(design.material, solid))
    if tile is breton and design.shape in SHIRTINGS:
        tile = pinstripe
    return Fabric(SHADES[design.shade], tile, glossy=design.material in GLOSSY)


@cache
def swatch(fabric: Fabric) -> Image.Image:
    return fabric.tile(fabric.colour)
