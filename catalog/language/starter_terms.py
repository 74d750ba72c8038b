"""The vocabulary that a new shop starts with.

It is Table 1 of the naive Bayes stylist paper with its spelling mended, grown to cover shoes, bags
and accessories. Each line is "Name: synonym, synonym". A synonym is another name for the very same
thing, because it also rewrites a shop's own columns. Looser words are in `hints`.
"""

from collections.abc import Sequence
from typing import NamedTuple


class TermEntry(NamedTuple):
    attribute: str
    name: str
    synonyms: Sequence[str] = ()


def parse_entries(attribute: str, text: str) -> list[TermEntry]:
    """Read entries written as "Name: word, word; Name; Name: word"."""
    entries = []
    for definition in text.split(";"):
        name, _, words = " ".join(definition.split()).partition(": ")
        entries.append(TermEntry(attribute, name, tuple(words.split(", ")) if words else ()))
    return entries


_STYLES_BY_ITEM = {
    "Top": """Blouse; Bodysuit; Bra; Camisole: cami; Cardigan: cardi; Hoodie: hoody, hooded
        sweatshirt; Jumper: sweater, pullover; Kurta: kurti, kurthi; Polo shirt: polo; Shirt;
        Sweatshirt; Top; T-shirt: tee, tee shirt; Tunic; Vest top: tank top, tank, singlet""",
    "Bottom": """Chinos; Jeans; Joggers: joggies, jogging bottoms, sweatpants, track pants;
        Leggings; Shorts; Skirt; Tights: pantyhose; Trousers: pants; Twill; Underwear""",
    "Dress": """Bodycon: bodycon dress; Dress: frock; Dungarees: overalls; Jumpsuit; Kaftan: caftan;
        Midi; Playsuit: romper; Pyjamas: pajamas, pjs; Sari: saree; Skater: skater dress;
        Smock: smock dress; Suit; Swimsuit: bathing suit, swimming costume; Bikini; Tracksuit;
        Wrap: wrap dress""",
    "Outerwear": """Blazer; Coat; Gilet: body warmer; Jacket; Parka; Poncho; Tux: tuxedo, dinner
        jacket; Waistcoat""",
    "Shoes": """Boots; Flats: flat shoes; Heels: high heels; Loafers; Sandals; Shoes; Slippers;
        Trainers: sneakers""",
    "Bag": "Backpack: rucksack; Bag; Clutch: clutch bag; Handbag; Tote: tote bag",
    "Accessory": """Belt; Bracelet; Cap; Earrings; Gloves; Hair accessory: hair accessories; Hat;
        Jewellery: jewelry; Necklace; Ring; Scarf: scarves; Socks; Sunglasses; Tie: necktie;
        Umbrella; Wallet; Watch""",
}

_VALUES = {
    "gender": """Female: f, w, woman, women, womens, womenswear, ladies, ladieswear, damen, femme,
        mujer, donna, dames; Male: m, man, men, mens, menswear, gents, herren, homme, hombre, uomo,
        heren; Unisex: u, gender neutral, both""",
    "item": """Top; Bottom; Dress; Outerwear: outwear; Shoes: footwear; Bag;
        Accessory: accessories""",
    "occasion": "Casual; Smart; Sport: sportswear; Party; Beach; Lounge: loungewear",
    "fit": """Fitted; Loose: loose fit; Muscle: muscle fit; Oversized: oversize, oversized fit;
        Petite; Regular: regular fit; Relaxed: relaxed fit; Skinny: skinny fit; Slim: slim fit;
        Straight: straight fit, straight leg; Wide: wide leg, wide fit""",
    "keyword": """Bardot; Cable: cable knit; Camouflage: camo; Check: checked, checkered, chequered;
        Chunky; Cold shoulder; Crop: cropped; Dot: dotted, polka dot; Drape: draped;
        Embroidery: embroidered; Floral; Funnel neck; Graphic; Lace; Leopard: leopard print;
        Melange: marl; Metallic; Off shoulder: off the shoulder; Oversized; Padded;
        Pattern: patterned; Pencil; Pleated; Ribbed: rib knit; Roll neck: turtleneck, polo neck;
        Ruffle: ruffled; Sequin: sequined, sequinned; Solid: plain; Stripe: striped, stripy;
        Tapered; Teddy; Tie; Tie-dye: tie dyed; V-neck: v neckline""",
    "brand": """Adidas; ASOS; AX Paris; Barbour; Bershka; Boohoo; Boss: Hugo Boss; Daisy Street;
        Diesel; Farah; Fred Perry; French Connection; G-Star: G-Star Raw; Hollister; Homme; JDY;
        Lacoste; Lee Luke; Lee Malone; Lee Rider; Levi's; Milk; Missguided; Miss Selfridge; Monki;
        Napapijri; New Look; Nike; Nudie: Nudie Jeans; Only; Pier One; PrettyLittleThing; Puma;
        Ralph Lauren; Replay; River Island; Stradivarius; Ted Baker; Tommy Hilfiger: Tommy;
        Vero Moda: Vero; Vila; Warehouse""",
    "colour": """Beige; Black; Blue; Brown; Burgundy: bordeaux; Gold; Green; Grey: gray;
        Multicolour: multi, multicolor, multicoloured, multicolored; Nude; Orange; Pink; Purple;
        Red; Silver; Stone; White; Yellow""",
    "sleeve": """Sleeveless: no sleeves; Short: short sleeve, short sleeved;
        Long: long sleeve, long sleeved, full sleeve;
        3/4 Length: 3/4, 3/4 sleeve, 3/4 length sleeve, ¾ sleeve, three quarter, three quarter
        sleeve, three quarter length sleeve""",
    "length": "Short; Mini; Knee-length; Midi; Ankle-length; Long",
    "material": """Acrylic; Cashmere; Chiffon; Corduroy; Cotton; Denim; Elastane: spandex, lycra;
        Faux fur: fake fur; Faux leather: imitation leather, vegan leather; Fleece; Lace; Leather;
        Linen; Lyocell: tencel; Polyamide: nylon; Polyester; Satin; Silk; Suede; Velvet;
        Viscose: rayon; Wool: woollen, woolen""",
}

STARTER_TERMS = (
    *(entry for text in _STYLES_BY_ITEM.values() for entry in parse_entries("style", text)),
    *(entry for attribute, text in _VALUES.items() for entry in parse_entries(attribute, text)),
)
STYLE_ITEMS = {
    entry.name: item
    for item, text in _STYLES_BY_ITEM.items()
    for entry in parse_entries("style", text)
}
