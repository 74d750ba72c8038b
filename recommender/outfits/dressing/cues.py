"""What the words on a garment say about when to wear it."""

from enum import IntFlag, auto

from recommender.outfits.dressing.phrases import Phrases


class Mark(IntFlag):
    PRINT = auto()
    SPORT = auto()
    EVENING = auto()
    WOMENSWEAR = auto()
    INDOORS = auto()
    SPOILS_IN_RAIN = auto()
    SHEDS_RAIN = auto()
    DENIM = auto()
    BROWN = auto()


# From -2, for the beach, to 2, for snow. Phrases at 0 stop a shorter one from matching.
WARMTH = Phrases(
    {
        -2.0: "shorts, bermuda, hot pants, beach, flip flop, slides, espadrille, kaftan, sarong",
        -1.5: "sandal, straw, raffia, playsuit, sundress, summer, crochet",
        -1.0: "linen, sleeveless, tank, cami, camisole, vest top, strappy, halter, strapless, "
        "bandeau, wedge, mule, seersucker, crop top",
        -0.5: "short sleeve, t shirt, tee, polo, poloshirt, chiffon, mini",
        0.0: "boot cut, waist coat, shorts sleeve",
        0.5: "long sleeve, jacket, blazer, cardigan, knit, knitted, overshirt, gilet",
        1.0: "sweater, jumper, pullover, hoodie, sweatshirt, boot, trench, trench coat, "
        "trenchcoat, raincoat, rain coat, corduroy, flannel, tweed, velvet, poncho",
        1.5: "wool, cashmere, merino, mohair, alpaca, fleece, cable, turtleneck, roll neck, "
        "polo neck, funnel neck, thermal",
        2.0: "coat, overcoat, peacoat, parka, puffer, down jacket, padded jacket, shearling, "
        "teddy, fur, winter, ski, snow",
    }
)

# From -2, for the gym, to 2, for black tie.
POLISH = Phrases(
    {
        -2.0: "sport, gym, running, training, yoga, jogger, joggies, sweatpants, tracksuit, "
        "track pants, track jacket, flip flop, slides, hiking",
        -1.5: "hoodie, sweatshirt, leggings, fleece, distressed, ripped, front print, graphic",
        -1.0: "trainer, sneaker, shorts, bermuda, cargo, puffer, parka, anorak, windbreaker, "
        "backpack, belt bag, dungarees, overall, t shirt, tee, tank, vest top, clog, beach",
        -0.5: "casual, jeans, denim, canvas, straw, espadrille, flannel, bomber",
        0.0: "sport coat, sports coat",
        0.5: "shirt, chino, trousers, coat, trench, trenchcoat, handbag, cashmere, merino, "
        "ballerina, midi",
        1.0: "smart, blouse, loafer, brogue, oxford, derby, heel, heeled, pump, court shoe, "
        "silk, satin, pencil, slacks, waistcoat, office",
        1.5: "blazer, suit, tailored, stiletto, clutch, cocktail, sequin, party",
        2.0: "tux, tuxedo, gown, evening, formal",
    }
)

MARKS = Phrases(
    {
        Mark.PRINT: "floral, leopard, zebra, animal print, snake print, paisley, check, checked, "
        "plaid, tartan, gingham, stripe, striped, dot, polka, pattern, patterned, print, "
        "printed, camouflage, tie dye, houndstooth, graphic",
        Mark.SPORT: "sport, gym, running, training, yoga, tracksuit, track pants, track jacket",
        Mark.EVENING: "sequin, glitter, glittering, gown, tux, tuxedo, cocktail, evening, party",
        Mark.WOMENSWEAR: "skirt, blouse, bodysuit, cami, camisole, heels, heeled, stiletto, "
        "ballerina, court shoe, wedge, handbag, clutch",
        Mark.INDOORS: "slipper, pyjama, pajama, nightdress, nightgown, nightie, dressing gown, "
        "bathrobe, underwear, lingerie, bra, briefs, boxer, knickers, sock, bikini, swimsuit, "
        "swimwear, swim, wallet, purse, wash bag, cosmetic bag, suitcase",
        Mark.SPOILS_IN_RAIN: "sandal, flip flop, slides, espadrille, mule, wedge, clog, suede, "
        "straw, raffia, ballerina, blazer, waistcoat",
        Mark.SHEDS_RAIN: "rain, raincoat, waterproof, water repellent, trench, trenchcoat, "
        "parka, anorak, mac, windbreaker, wellington, boot",
        Mark.DENIM: "denim, jeans",
        Mark.BROWN: "brown, orange, rust, tan",
        Mark(0): "boot cut, sock boot, sport coat, sports coat",
    }
)

# Places on the colour wheel, in degrees. Every other colour, blue included, is worn as a neutral.
HUES = Phrases(
    {
        0.0: "red",
        30.0: "orange, coral, rust",
        60.0: "yellow, mustard",
        130.0: "green",
        175.0: "turquoise, teal",
        280.0: "purple, lilac",
        330.0: "pink, fuchsia",
        345.0: "burgundy",
    }
)
