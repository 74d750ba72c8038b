"""Colours as they are worn: navy goes with anything, and cobalt does not."""

import math
from typing import NamedTuple

from core.arrays import Floats
from recommender.outfits.dressing.aspects import NOTHING, Aspect
from recommender.outfits.dressing.phrases import Phrases, listed


class Shade(NamedTuple):
    colour: str
    words: str  # the first is its name, and describes it to the image-text encoder
    aspects: Aspect = NOTHING
    hue: float = math.nan  # degrees on the colour wheel; a neutral has none

    @property
    def name(self) -> str:
        return listed(self.words)[0]


# A colour's first shade stands for it when there is no photo to say more.
SHADES = (
    Shade("black", "black", Aspect.BLACK | Aspect.DARK),
    Shade("white", "white", Aspect.WHITE | Aspect.PALE),
    Shade("white", "cream, ivory, ecru, off white", Aspect.WHITE | Aspect.PALE),
    Shade("grey", "mid grey"),
    Shade("grey", "light grey, pale grey, silver", Aspect.PALE),
    Shade("grey", "dark grey, charcoal, anthracite", Aspect.DARK),
    Shade("beige", "light beige, sand, stone, nude, oatmeal", Aspect.PALE),
    Shade("beige", "camel, dark beige, taupe"),
    Shade("brown", "tan brown, tan, cognac", Aspect.BROWN),
    Shade("brown", "dark brown, chocolate", Aspect.BROWN | Aspect.DARK),
    Shade("blue", "denim blue, indigo"),
    Shade("blue", "navy blue, navy, dark blue", Aspect.NAVY | Aspect.DARK),
    Shade("blue", "light blue, pale blue, sky blue", Aspect.PALE),
    Shade("blue", "bright cobalt blue, cobalt, royal blue, bright blue", Aspect.BRIGHT, 225),
    Shade("blue", "turquoise, teal, aqua", Aspect.BRIGHT, 180),
    Shade("green", "khaki green, khaki, olive", hue=90),
    Shade("green", "dark green, forest green, bottle green", Aspect.DARK, 140),
    Shade("green", "pale mint green, mint, sage, light green", Aspect.PALE, 140),
    Shade("green", "bright green, emerald, lime", Aspect.BRIGHT, 130),
    Shade("red", "bright red, scarlet, crimson", Aspect.BRIGHT, 0),
    Shade("red", "burgundy, dark red, wine, maroon, bordeaux", Aspect.DARK, 345),
    Shade("pink", "pale pink, light pink, blush, powder pink", Aspect.PALE, 335),
    Shade("pink", "dusty pink, old rose", hue=335),
    Shade("pink", "hot pink, fuchsia, magenta, cerise, bright pink", Aspect.BRIGHT, 325),
    Shade("purple", "bright purple, violet", Aspect.BRIGHT, 280),
    Shade("purple", "lilac, lavender, light purple, mauve", Aspect.PALE, 280),
    Shade("purple", "dark plum, plum, dark purple, aubergine", Aspect.DARK, 300),
    Shade("orange", "bright orange, coral", Aspect.BRIGHT, 25),
    Shade("orange", "rust orange, rust, terracotta, dark orange", Aspect.BROWN, 25),
    Shade("orange", "pale peach, peach, apricot, light orange", Aspect.PALE, 25),
    Shade("yellow", "bright yellow", Aspect.BRIGHT, 55),
    Shade("yellow", "mustard yellow, mustard, ochre, dark yellow", hue=50),
    Shade("yellow", "pale yellow, light yellow, lemon", Aspect.PALE, 55),
    Shade("yellow", "metallic gold, gold, golden", Aspect.BRIGHT),
)

# A phrase means each shade that it could be, by its place in SHADES: "blue" means five.
SHADE_WORDS = Phrases(
    {number: f"{shade.words}, {shade.colour}" for number, shade in enumerate(SHADES)}
)


def hue_gap(hues: Floats, others: Floats | float) -> Floats:
    """In degrees, the shorter way round the wheel. It is NaN if either is a neutral."""
    return abs((hues - others + 180) % 360 - 180)
