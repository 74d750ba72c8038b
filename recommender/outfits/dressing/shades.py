"""Colours as they are worn: navy goes with anything, and cobalt does not."""

import math
from typing import NamedTuple

from core.arrays import Floats
from recommender.outfits.dressing.marks import NOTHING, Mark
from recommender.outfits.dressing.phrases import Phrases, listed


class Shade(NamedTuple):
    colour: str
    words: str  # the first is its name, and describes it to the image-text encoder
    marks: Mark = NOTHING
    hue: float = math.nan  # degrees on the colour wheel; a neutral has none

    @property
    def name(self) -> str:
        return listed(self.words)[0]


# A colour's first shade stands for it when there is no photo to say more.
SHADES = (
    Shade("black", "black", Mark.BLACK | Mark.DARK),
    Shade("white", "white", Mark.WHITE | Mark.PALE),
    Shade("white", "cream, ivory, ecru, off white", Mark.WHITE | Mark.PALE),
    Shade("grey", "mid grey"),
    Shade("grey", "light grey, pale grey, silver", Mark.PALE),
    Shade("grey", "dark grey, charcoal, anthracite", Mark.DARK),
    Shade("beige", "light beige, sand, stone, nude, oatmeal", Mark.PALE),
    Shade("beige", "camel, dark beige, taupe"),
    Shade("brown", "tan brown, tan, cognac", Mark.BROWN),
    Shade("brown", "dark brown, chocolate", Mark.BROWN | Mark.DARK),
    Shade("blue", "denim blue, indigo"),
    Shade("blue", "navy blue, navy, dark blue", Mark.NAVY | Mark.DARK),
    Shade("blue", "light blue, pale blue, sky blue", Mark.PALE),
    Shade("blue", "bright cobalt blue, cobalt, royal blue, bright blue", Mark.BRIGHT, 225),
    Shade("blue", "turquoise, teal, aqua", Mark.BRIGHT, 180),
    Shade("green", "khaki green, khaki, olive", hue=90),
    Shade("green", "dark green, forest green, bottle green", Mark.DARK, 140),
    Shade("green", "pale mint green, mint, sage, light green", Mark.PALE, 140),
    Shade("green", "bright green, emerald, lime", Mark.BRIGHT, 130),
    Shade("red", "bright red, scarlet, crimson", Mark.BRIGHT, 0),
    Shade("red", "burgundy, dark red, wine, maroon, bordeaux", Mark.DARK, 345),
    Shade("pink", "pale pink, light pink, blush, powder pink", Mark.PALE, 335),
    Shade("pink", "dusty pink, old rose", hue=335),
    Shade("pink", "hot pink, fuchsia, magenta, cerise, bright pink", Mark.BRIGHT, 325),
    Shade("purple", "bright purple, violet", Mark.BRIGHT, 280),
    Shade("purple", "lilac, lavender, light purple, mauve", Mark.PALE, 280),
    Shade("purple", "dark plum, plum, dark purple, aubergine", Mark.DARK, 300),
    Shade("orange", "bright orange, coral", Mark.BRIGHT, 25),
    Shade("orange", "rust orange, rust, terracotta, dark orange", Mark.BROWN, 25),
    Shade("orange", "pale peach, peach, apricot, light orange", Mark.PALE, 25),
    Shade("yellow", "bright yellow", Mark.BRIGHT, 55),
    Shade("yellow", "mustard yellow, mustard, ochre, dark yellow", hue=50),
    Shade("yellow", "pale yellow, light yellow, lemon", Mark.PALE, 55),
    Shade("yellow", "metallic gold, gold, golden", Mark.BRIGHT),
)

# A phrase means each shade that it could be, by its place in SHADES: "blue" means five.
SHADE_WORDS = Phrases(
    {number: f"{shade.words}, {shade.colour}" for number, shade in enumerate(SHADES)}
)


def hue_gap(hues: Floats, others: Floats | float) -> Floats:
    """In degrees, the shorter way round the wheel. It is NaN if either is a neutral."""
    return abs((hues - others + 180) % 360 - 180)
