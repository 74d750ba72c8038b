"""What a stylist notices about a garment besides its kind, and the words that show it."""

from enum import IntFlag, auto
from functools import reduce
from operator import or_
from typing import NamedTuple

from recommender.outfits.dressing.phrases import Phrases


class Aspect(IntFlag):
    """Occasions and the rules of dress name these in lower case."""

    # Surface
    PATTERNED = auto()  # in any way, stripes and checks included
    LOUD = auto()
    FLORAL = auto()
    GRAPHIC = auto()
    SPARKLY = auto()
    RIPPED = auto()
    # Cloth
    LUSTROUS = auto()
    VELVET = auto()
    DENIM = auto()
    LEATHER = auto()
    SUEDE = auto()
    LINEN = auto()
    AIRY = auto()
    JERSEY = auto()
    FLEECY = auto()
    KNITTED = auto()
    WOOLLEN = auto()
    PADDED = auto()
    WATERPROOF = auto()
    # Cut
    SLEEVELESS = auto()
    SHORT_SLEEVED = auto()
    LONG_SLEEVED = auto()
    REVEALING = auto()
    MINI = auto()
    LONG = auto()
    BULKY = auto()
    SNUG = auto()  # at the neck or all over, so that a shirt will not go under it
    HOODED = auto()
    HEELED = auto()
    OPEN = auto()
    # Purpose
    SPORT = auto()
    EVENING = auto()
    TAILORED = auto()
    RUGGED = auto()
    BEACH = auto()
    MATERNITY = auto()
    MULTIPACK = auto()  # whose pieces are often of several colours, though it is filed under one
    # Layering, from the garment's kind
    UNDERLAYER = auto()
    PULLOVER = auto()
    # Colour, from the garment's shade
    BLACK = auto()
    WHITE = auto()
    NAVY = auto()
    BROWN = auto()
    DARK = auto()
    PALE = auto()
    BRIGHT = auto()
    COLOURED = auto()  # not worn as a neutral


NOTHING = Aspect(0)

ASPECT_WORDS = Phrases(
    {
        Aspect.PATTERNED: """check, checked, plaid, tartan, gingham, stripe, striped, pinstripe,
            dot, dotted, spotted, polka, pattern, patterned, houndstooth, dogtooth, jacquard, print,
            printed, colour blocking, block coloured""",
        Aspect.LOUD
        | Aspect.PATTERNED: """leopard, zebra, tiger, animal print, snake print, snakeskin,
            paisley, camouflage, camo, tie dye, batik, tropical, hawaiian, multicolour, neon""",
        Aspect.FLORAL | Aspect.PATTERNED: "floral, flower, flowered, ditsy",
        Aspect.GRAPHIC: """graphic, slogan, motif, front print, placement print, text print,
            print motif, printed motif""",
        Aspect.SPARKLY
        | Aspect.EVENING: """sequin, sequined, sequinned, glitter, glittery, glittering,
            shimmering, sparkly, metallic, lurex, rhinestone, diamante""",
        Aspect.RIPPED: "ripped, distressed, trashed, hard worn, destroyed",
        Aspect.LUSTROUS: "satin, silk, lace, chiffon, organza, taffeta, tulle, sheen, brocade",
        Aspect.VELVET: "velvet, velour",
        Aspect.DENIM: "denim, chambray",
        Aspect.LEATHER: "leather",
        Aspect.SUEDE: "suede, nubuck",
        Aspect.LINEN: "linen, seersucker",
        Aspect.AIRY: "airy, summer, sundress, crochet, crocheted, broderie, chiffon, voile",
        Aspect.JERSEY: "jersey",
        Aspect.FLEECY: "sweatshirt fabric, sweat, fleece, terry, scuba",
        Aspect.KNITTED: "knit, knitted, knitwear",
        Aspect.WOOLLEN: """wool, cashmere, merino, mohair, alpaca, cable knit, tweed, boucle,
            flannel, corduroy, thermal, turtleneck, roll neck, polo neck""",
        Aspect.PADDED: """padded jacket, padded parka, padded coat, padded gilet, down jacket,
            puffer, shearling, teddy, pile, borg, sherpa, fur, winter, ski, snow, warm lined""",
        Aspect.WATERPROOF: "rain, waterproof, water repellent, water resistant, softshell",
        Aspect.SLEEVELESS: "sleeveless, strappy, shoulder straps, spaghetti, slip dress",
        Aspect.SHORT_SLEEVED: "short sleeve, short sleeved, cap sleeve, short puff sleeve",
        Aspect.LONG_SLEEVED: "long sleeve, long sleeved, long puff sleeve, long balloon sleeve",
        Aspect.REVEALING: """bustier, corset, sheer,
            transparent, see through, backless, open back, cut out, plunge, bodycon, mesh top,
            mesh dress, off the shoulder, off shoulder, one shoulder, hot pants, hotpants""",
        Aspect.REVEALING | Aspect.SLEEVELESS: "strapless, bandeau, tube top, halter, halterneck",
        Aspect.MINI: "mini, miniskirt, minidress, cropped, crop",
        Aspect.LONG: "maxi, midi, calf length, ankle length, floor length, full length, longline",
        Aspect.BULKY: """oversized, oversize, chunky, batwing, balloon sleeve, voluminous,
            puff sleeve""",
        Aspect.SNUG: "fitted, turtleneck, roll neck, polo neck, funnel neck, collar, collared",
        Aspect.HOODED: "hood, hooded, hoodie",
        Aspect.HEELED: "heeled, high heel, block heel, covered heel, kitten heel, stiletto, wedge",
        Aspect.OPEN: "open toe, peep toe, slingback",
        Aspect.SPORT: """sport, gym, running, training, workout, yoga, track, activewear, athletic,
            fast drying, cycling, football, basketball""",
        Aspect.EVENING: "cocktail, evening, party, prom",
        Aspect.TAILORED: """tailored, suit trousers, suit pants, dress pants, dress shirt, slacks,
            cigarette, creases, pencil, easy iron, non iron, smart, office, formal, business""",
        Aspect.RUGGED: """cargo, utility, hiking, outdoor, combat, biker, canvas, chunky sole,
            flannel, western, cowboy, hi top, high top""",
        Aspect.BEACH: "beach, straw, raffia, jute, resort",
        Aspect.MATERNITY: "maternity, mama, nursing, pregnancy, over the tummy",
    },
    decoys="""sport coat, lace up, satin lining, jersey lining, mesh lining, leather lining,
        leather insole, leather trim, leather detail, leather patch, lace trim, knit trim, mini bag,
        paper bag, crocodile patterned, pattern knit, textured pattern, metallic button""",
)


def aspects_in(text: str) -> int:
    """As plain bits, which are quicker to combine than flags."""
    return reduce(or_, map(int, ASPECT_WORDS.find(text)), 0)


class Effect(NamedTuple):
    warmth: float = 0
    polish: float = 0


# What each aspect adds to the warmth and polish of a garment's kind.
EFFECTS = {
    Aspect.LOUD: Effect(polish=-0.2),
    Aspect.GRAPHIC: Effect(polish=-0.5),
    Aspect.SPARKLY: Effect(polish=0.4),
    Aspect.RIPPED: Effect(polish=-0.7),
    Aspect.LUSTROUS: Effect(polish=0.6),
    Aspect.VELVET: Effect(warmth=0.7, polish=0.4),
    Aspect.DENIM: Effect(polish=-0.7),
    Aspect.LEATHER: Effect(warmth=0.2),
    Aspect.LINEN: Effect(warmth=-0.9, polish=-0.1),
    Aspect.AIRY: Effect(warmth=-0.4),
    Aspect.JERSEY: Effect(polish=-0.3),
    Aspect.FLEECY: Effect(warmth=0.4, polish=-0.9),
    Aspect.KNITTED: Effect(warmth=0.5),
    Aspect.WOOLLEN: Effect(warmth=0.7),
    Aspect.PADDED: Effect(warmth=1.0, polish=-0.4),
    Aspect.SLEEVELESS: Effect(warmth=-0.8),
    Aspect.SHORT_SLEEVED: Effect(warmth=-0.5, polish=-0.1),
    Aspect.LONG_SLEEVED: Effect(warmth=0.3),
    Aspect.REVEALING: Effect(warmth=-0.3),
    Aspect.MINI: Effect(warmth=-0.4, polish=-0.2),
    Aspect.HEELED: Effect(polish=0.7),
    Aspect.OPEN: Effect(warmth=-0.6),
    Aspect.SPORT: Effect(polish=-1.5),
    Aspect.EVENING: Effect(polish=0.4),
    Aspect.TAILORED: Effect(polish=0.6),
    Aspect.RUGGED: Effect(polish=-0.8),
    Aspect.BEACH: Effect(warmth=-1.0, polish=-0.6),
}
