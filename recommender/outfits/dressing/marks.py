"""What a stylist notices about a garment besides its kind, and the words that show it."""

from enum import IntFlag, auto
from functools import reduce
from operator import or_
from typing import NamedTuple

from recommender.outfits.dressing.phrases import Phrases


class Mark(IntFlag):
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


NOTHING = Mark(0)

MARKS = Phrases(
    {
        Mark.PATTERNED: """check, checked, plaid, tartan, gingham, stripe, striped, pinstripe, dot,
            dotted, spotted, polka, pattern, patterned, houndstooth, dogtooth, jacquard, print,
            printed, colour blocking, block coloured""",
        Mark.LOUD | Mark.PATTERNED: """leopard, zebra, tiger, animal print, snake print, snakeskin,
            paisley, camouflage, camo, tie dye, batik, tropical, hawaiian, multicolour, neon""",
        Mark.FLORAL | Mark.PATTERNED: "floral, flower, flowered, ditsy",
        Mark.GRAPHIC: """graphic, slogan, motif, front print, placement print, text print,
            print motif, printed motif""",
        Mark.SPARKLY | Mark.EVENING: """sequin, sequined, sequinned, glitter, glittery, glittering,
            shimmering, sparkly, metallic, lurex, rhinestone, diamante""",
        Mark.RIPPED: "ripped, distressed, trashed, hard worn, destroyed",
        Mark.LUSTROUS: "satin, silk, lace, chiffon, organza, taffeta, tulle, sheen, brocade",
        Mark.VELVET: "velvet, velour",
        Mark.DENIM: "denim, chambray",
        Mark.LEATHER: "leather",
        Mark.SUEDE: "suede, nubuck",
        Mark.LINEN: "linen, seersucker",
        Mark.AIRY: "airy, summer, sundress, crochet, crocheted, broderie, chiffon, voile",
        Mark.JERSEY: "jersey",
        Mark.FLEECY: "sweatshirt fabric, sweat, fleece, terry, scuba",
        Mark.KNITTED: "knit, knitted, knitwear",
        Mark.WOOLLEN: """wool, cashmere, merino, mohair, alpaca, cable knit, tweed, boucle, flannel,
            corduroy, thermal, turtleneck, roll neck, polo neck""",
        Mark.PADDED: """padded jacket, padded parka, padded coat, padded gilet, down jacket, puffer,
            shearling, teddy, pile, borg, sherpa, fur, winter, ski, snow, warm lined""",
        Mark.WATERPROOF: "rain, waterproof, water repellent, water resistant, softshell",
        Mark.SLEEVELESS: "sleeveless, strappy, shoulder straps, spaghetti, slip dress",
        Mark.SHORT_SLEEVED: "short sleeve, short sleeved, cap sleeve, short puff sleeve",
        Mark.LONG_SLEEVED: "long sleeve, long sleeved, long puff sleeve, long balloon sleeve",
        Mark.REVEALING: """bustier, corset, sheer,
            transparent, see through, backless, open back, cut out, plunge, bodycon, mesh top,
            mesh dress, off the shoulder, off shoulder, one shoulder, hot pants, hotpants""",
        Mark.REVEALING | Mark.SLEEVELESS: "strapless, bandeau, tube top, halter, halterneck",
        Mark.MINI: "mini, miniskirt, minidress, cropped, crop",
        Mark.LONG: "maxi, midi, calf length, ankle length, floor length, full length, longline",
        Mark.BULKY: "oversized, oversize, chunky, batwing, balloon sleeve, voluminous, puff sleeve",
        Mark.SNUG: "fitted, turtleneck, roll neck, polo neck, funnel neck, collar, collared",
        Mark.HOODED: "hood, hooded, hoodie",
        Mark.HEELED: "heeled, high heel, block heel, covered heel, kitten heel, stiletto, wedge",
        Mark.OPEN: "open toe, peep toe, slingback",
        Mark.SPORT: """sport, gym, running, training, workout, yoga, track, activewear, athletic,
            fast drying, cycling, football, basketball""",
        Mark.EVENING: "cocktail, evening, party, prom",
        Mark.TAILORED: """tailored, suit trousers, suit pants, dress pants, dress shirt, slacks,
            cigarette, creases, pencil, easy iron, non iron, smart, office, formal, business""",
        Mark.RUGGED: """cargo, utility, hiking, outdoor, combat, biker, canvas, chunky sole,
            flannel, western, cowboy, hi top, high top""",
        Mark.BEACH: "beach, straw, raffia, jute, resort",
        Mark.MATERNITY: "maternity, mama, nursing, pregnancy, over the tummy",
    },
    decoys="""sport coat, lace up, satin lining, jersey lining, mesh lining, leather lining,
        leather insole, leather trim, leather detail, leather patch, lace trim, knit trim, mini bag,
        paper bag, crocodile patterned, pattern knit, textured pattern, metallic button""",
)


def marks_in(text: str) -> int:
    """As plain bits, which are quicker to combine than flags."""
    return reduce(or_, map(int, MARKS.find(text)), 0)


class Effect(NamedTuple):
    warmth: float = 0
    polish: float = 0


# What each mark adds to the warmth and polish of a garment's kind.
EFFECTS = {
    Mark.LOUD: Effect(polish=-0.2),
    Mark.GRAPHIC: Effect(polish=-0.5),
    Mark.SPARKLY: Effect(polish=0.4),
    Mark.RIPPED: Effect(polish=-0.7),
    Mark.LUSTROUS: Effect(polish=0.6),
    Mark.VELVET: Effect(warmth=0.7, polish=0.4),
    Mark.DENIM: Effect(polish=-0.7),
    Mark.LEATHER: Effect(warmth=0.2),
    Mark.LINEN: Effect(warmth=-0.9, polish=-0.1),
    Mark.AIRY: Effect(warmth=-0.4),
    Mark.JERSEY: Effect(polish=-0.3),
    Mark.FLEECY: Effect(warmth=0.4, polish=-0.9),
    Mark.KNITTED: Effect(warmth=0.5),
    Mark.WOOLLEN: Effect(warmth=0.7),
    Mark.PADDED: Effect(warmth=1.0, polish=-0.4),
    Mark.SLEEVELESS: Effect(warmth=-0.8),
    Mark.SHORT_SLEEVED: Effect(warmth=-0.5, polish=-0.1),
    Mark.LONG_SLEEVED: Effect(warmth=0.3),
    Mark.REVEALING: Effect(warmth=-0.3),
    Mark.MINI: Effect(warmth=-0.4, polish=-0.2),
    Mark.HEELED: Effect(polish=0.7),
    Mark.OPEN: Effect(warmth=-0.6),
    Mark.SPORT: Effect(polish=-1.5),
    Mark.EVENING: Effect(polish=0.4),
    Mark.TAILORED: Effect(polish=0.6),
    Mark.RUGGED: Effect(polish=-0.8),
    Mark.BEACH: Effect(warmth=-1.0, polish=-0.6),
}
