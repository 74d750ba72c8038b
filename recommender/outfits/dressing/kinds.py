"""The kinds of garment: what each covers, and how warm and how smart it usually is."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from catalog.language.spelling import stems
from recommender.outfits.dressing.aspects import NOTHING, Aspect
from recommender.outfits.dressing.phrases import Phrases, listed


class Slot(IntEnum):
    """A place in an outfit. All but the last are values of the `item` attribute."""

    TOP = 0
    BOTTOM = 1
    DRESS = 2
    OUTERWEAR = 3
    SHOES = 4
    BAG = 5
    ACCESSORY = 6
    LAYER = 7  # over a top or a dress, and under outerwear


NO_SLOT = -1
CLOTHES = (Slot.TOP, Slot.BOTTOM, Slot.DRESS, Slot.OUTERWEAR, Slot.LAYER)


@dataclass(frozen=True, eq=False)
class Kind:
    slot: int
    words: str  # the first is its name
    warmth: float = 0  # from -2, for the beach, to 2, for snow
    polish: float = 0  # from -2, for the gym, to 2, for black tie
    aspects: Aspect = NOTHING  # that every such garment has, and which the two figures allow for
    is_womenswear: bool = False

    @cached_property
    def name(self) -> str:
        return listed(self.words)[0]

    def is_called(self, words: str) -> bool:
        return stems(words) in map(stems, listed(self.words))

    @property
    def item(self) -> str:
        """The value of `item` that a shop would file it under."""
        if self.slot == NO_SLOT:
            return ""
        return Slot(Slot.TOP if self.slot == Slot.LAYER else self.slot).name.title()


_TOP, _BOTTOM, _DRESS, _OUTER, _SHOES, _BAG, _ACCESSORY, _LAYER = Slot
_UNDER, _OVER = Aspect.UNDERLAYER, Aspect.PULLOVER
_SWEAT = _OVER | Aspect.FLEECY | Aspect.LONG_SLEEVED

UNKNOWN = Kind(NO_SLOT, "garment")
# For each value of `item`, the kind of a garment about which nothing more is known.
BROAD = {
    "Top": Kind(_TOP, "top"),
    "Bottom": Kind(_BOTTOM, "trousers, pants, bottoms, slacks, culottes, flares", 0, 0.5),
    "Dress": Kind(
        _DRESS, "dress, frock, sundress, shirtdress, minidress", -0.2, 0.6, is_womenswear=True
    ),
    "Outerwear": Kind(_OUTER, "jacket, bomber, biker jacket", 0.5, -0.1),
    "Shoes": Kind(_SHOES, "shoes", 0, 0.4),
    "Bag": Kind(_BAG, "bag, tote, shopper, satchel"),
    "Accessory": Kind(_ACCESSORY, "accessory"),
}
KINDS = (
    UNKNOWN,
    *BROAD.values(),
    Kind(_TOP, "t-shirt, tshirt, tee, tee shirt, henley", -0.3, -0.4, _UNDER | Aspect.JERSEY),
    Kind(_TOP, "tank top, vest top, tank, singlet", -1.2, -0.5, Aspect.SLEEVELESS),
    Kind(_TOP, "camisole, cami, cami top", -1.2, 0.1, Aspect.SLEEVELESS, is_womenswear=True),
    Kind(_TOP, "polo shirt, poloshirt, polo, rugby shirt", -0.2, 0.1),
    Kind(_TOP, "shirt", -0.1, 0.7, _UNDER),
    Kind(_TOP, "blouse", -0.2, 0.8, is_womenswear=True),
    Kind(_TOP, "tunic, kurta, kurti", -0.3, 0.2, Aspect.BULKY),
    Kind(_TOP, "bodysuit", -0.2, 0.2, is_womenswear=True),
    Kind(_TOP, "jumper, sweater, pullover", 0.8, 0.2, _OVER | Aspect.KNITTED | Aspect.LONG_SLEEVED),
    Kind(_TOP, "sweatshirt", 0.7, -1.1, _SWEAT),
    Kind(_TOP, "hoodie, hoody, hooded top", 0.8, -1.3, _SWEAT | Aspect.HOODED),
    Kind(_LAYER, "cardigan, cardi, shrug, bolero", 0.7, 0.1, Aspect.KNITTED | Aspect.LONG_SLEEVED),
    Kind(
        _LAYER,
        "slipover, sweater vest, cardigan vest",
        0.4,
        0.2,
        Aspect.KNITTED | Aspect.SLEEVELESS,
    ),
    Kind(_LAYER, "waistcoat", 0, 1.1, Aspect.SLEEVELESS | Aspect.TAILORED),
    Kind(_BOTTOM, "chinos", 0, 0.4),
    Kind(_BOTTOM, "jeans, jeggings", 0.1, -0.4, Aspect.DENIM),
    Kind(_BOTTOM, "joggers, sweatpants, track pants, tracksuit bottoms", 0.2, -1.3, Aspect.FLEECY),
    Kind(
        _BOTTOM,
        "leggings, treggings, sports tights, running tights, training tights, yoga tights",
        0,
        -1.1,
        Aspect.JERSEY,
    ),
    Kind(_BOTTOM, "shorts, bermudas, hotpants, hot pants, sweatshorts", -1.7, -0.6),
    Kind(_BOTTOM, "skirt, miniskirt, skort", -0.2, 0.5, is_womenswear=True),
    # These cover the legs and want a top beneath them.
    Kind(_BOTTOM, "dungarees, overalls, dungaree shorts", 0, -0.6, Aspect.DENIM),
    Kind(_BOTTOM, "pinafore, pinafore dress, dungaree dress, bib dress", 0, 0, is_womenswear=True),
    Kind(_BOTTOM, "suit", 0.2, 1.8, Aspect.TAILORED),
    Kind(_DRESS, "gown, ballgown", -0.2, 2, Aspect.EVENING | Aspect.LONG, is_womenswear=True),
    Kind(_DRESS, "blazer dress, jacket dress, tuxedo dress", 0, 1.2, is_womenswear=True),
    Kind(_DRESS, "jumpsuit, catsuit, all in one", -0.1, 0.4, is_womenswear=True),
    Kind(_DRESS, "boiler suit, boilersuit, coverall", 0.2, -0.6, Aspect.RUGGED),
    Kind(_DRESS, "playsuit, romper", -1.4, -0.2, Aspect.MINI, is_womenswear=True),
    Kind(_DRESS, "kaftan, caftan, kaftan dress", -1.1, 0, Aspect.BULKY, is_womenswear=True),
    Kind(_DRESS, "sari, saree, lehenga", -0.3, 1.4, Aspect.LONG, is_womenswear=True),
    Kind(_DRESS, "tracksuit, track suit", 0.4, -1.9, Aspect.SPORT),
    Kind(_OUTER, "blazer, suit jacket, sport coat, tailored jacket", 0.2, 1.3, Aspect.TAILORED),
    Kind(_OUTER, "tuxedo, tux, dinner jacket", 0.2, 2, Aspect.TAILORED | Aspect.EVENING),
    Kind(_OUTER, "coat, overcoat, peacoat", 1.3, 0.8),
    Kind(_OUTER, "trenchcoat, trench, trench coat, mac", 0.7, 0.7, Aspect.WATERPROOF),
    Kind(_OUTER, "parka", 1.2, -0.7, Aspect.WATERPROOF),
    Kind(
        _OUTER,
        "puffer, puffer jacket, puffer coat, padded jacket, down jacket, ski jacket",
        1.9,
        -0.8,
        Aspect.PADDED,
    ),
    Kind(
        _OUTER,
        "raincoat, rain coat, rain jacket, anorak, windbreaker, cagoule, shell jacket",
        0.5,
        -1,
        Aspect.WATERPROOF,
    ),
    Kind(_OUTER, "overshirt, shacket, shirt jacket", 0.4, -0.4),
    Kind(_OUTER, "gilet, body warmer, outer vest, puffer vest", 0.5, -0.5, Aspect.SLEEVELESS),
    Kind(_OUTER, "poncho, cape", 0.9, 0, Aspect.BULKY),
    Kind(_SHOES, "trainers, sneakers, plimsolls, hi tops, high tops, running shoes", 0, -0.8),
    Kind(_SHOES, "boots, booties", 0.9, 0.1),
    Kind(_SHOES, "wellies, wellingtons, rain boots, rubber boots", 0.8, -1.2, Aspect.WATERPROOF),
    Kind(_SHOES, "sandals, mules, clogs", -1.2, 0.2, Aspect.OPEN),
    Kind(_SHOES, "flip-flops, slides, sliders, pool shoes", -1.9, -1, Aspect.OPEN | Aspect.BEACH),
    Kind(_SHOES, "espadrilles", -1.6, -0.3, Aspect.BEACH),
    Kind(_SHOES, "heels, court shoes, pumps, stilettos", -0.1, 1.4, Aspect.HEELED, True),
    Kind(_SHOES, "flats, ballerinas, ballet pumps, flat shoes", -0.3, 0.6),
    Kind(_SHOES, "loafers, moccasins", 0, 0.7),
    Kind(_SHOES, "brogues, derbies, derby shoes, oxfords, oxford shoes, dress shoes", 0.2, 1.4),
    Kind(_BAG, "handbag, shoulder bag, crossbody bag", 0, 0.4, is_womenswear=True),
    Kind(_BAG, "clutch, clutch bag, evening bag", 0, 1.5, Aspect.EVENING, is_womenswear=True),
    Kind(_BAG, "backpack, rucksack, belt bag, bum bag, waist bag", 0, -1),
    # Not worn in public, or not worn at all.
    Kind(
        NO_SLOT,
        """underwear, lingerie, bra, bralette, briefs, boxers, boxer shorts, knickers, shapewear,
        tights, stockings, socks, long johns""",
    ),
    Kind(
        NO_SLOT,
        """pyjamas, pajamas, pyjama top, pyjama bottoms, pyjama shirt, pyjama shorts, nightwear,
        nightdress, nightgown, nightie, nightshirt, dressing gown, bathrobe, slippers""",
    ),
    Kind(
        NO_SLOT,
        """swimsuit, swim suit, bathing suit, swimwear, bikini, bikini top, bikini bottoms,
        swim shorts, swimming trunks""",
    ),
    Kind(
        NO_SLOT,
        """wallet, purse, card holder, wash bag, cosmetic bag, suitcase, holdall, weekend bag,
        sports bag, gym bag""",
    ),
)
KIND_NUMBERS = {kind.name: number for number, kind in enumerate(KINDS)}
SLOTS_OF = np.array([kind.slot for kind in KINDS], np.int8)
KIND_WORDS = Phrases(
    {kind: kind.words for kind in KINDS if kind is not UNKNOWN},
    decoys="""boot cut, polo neck, sweatshirt fabric, at the top, shirt collar, top quality,
        to suit, dress up, dress code, flat front, flat knit, pyjama style, cape sleeve""",
)
