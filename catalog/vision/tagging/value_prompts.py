"""How each value is put into words. A photo scores by the wording that it is most like."""

from catalog.language.lexicon import STARTER
from catalog.language.starter_terms import parse_entries

TEMPLATES = {
    "gender": "{}",
    "occasion": "a photo of {} clothing",
    "style": "a photo of {}",
    "fit": "a photo of clothing with a {} fit",
    "keyword": "a photo of {} clothing",
    "colour": "{} clothing",
    "sleeve": "a photo of a {} garment",
    "length": "a photo of a {} garment",
    "material": "a photo of clothing made of {}",
}

# Log-odds for each hundredth of cosine. A photo shows cloth or occasion less surely than shape.
SHARPNESS = {
    **dict.fromkeys(("item", "style", "colour", "gender", "sleeve"), 1.0),
    **dict.fromkeys(("keyword", "length"), 0.8),
    **dict.fromkeys(("occasion", "fit", "material"), 0.6),
}

# Values whose name alone is unclear, or covers things that look unalike.
_WORDINGS = {
    "gender": "Female: women's clothing; Male: men's clothing; Unisex: unisex clothing",
    "occasion": """Casual: casual everyday; Smart: smart formal office; Sport: sports and gym;
        Party: evening party; Beach: beach and swim; Lounge: sleep and lounge""",
    "style": """Jumper: sweater, knitted jumper; Top: top, crop top, long-sleeved top;
        Vest top: tank top; Joggers: sweatpants; Trousers: trousers, wide-leg pants;
        Twill: twill trousers; Skirt: skirt, mini skirt, long skirt; Shorts: shorts, denim shorts;
        Dress: dress, long dress, shirt dress; Bodycon: bodycon dress; Midi: midi dress;
        Skater: skater dress; Smock: smock dress; Wrap: wrap dress; Suit: two-piece suit;
        Jacket: jacket, puffer jacket, denim jacket, leather jacket; Coat: coat, trench coat;
        Tux: tuxedo jacket; Gilet: padded gilet; Flats: ballet flats; Heels: high heels;
        Sandals: sandals, flip flops; Trainers: sneakers; Clutch: clutch bag; Tote: tote bag;
        Hat: hat, beanie; Cap: baseball cap; Tie: necktie; Watch: wristwatch; Ring: finger rings;
        Hair accessory: hair clip, headband, scrunchie, hair elastics""",
    "keyword": """Solid: plain solid colour; Stripe: striped; Check: checked, plaid; Dot: polka dot;
        Pattern: patterned; Floral: floral print; Leopard: leopard print; Cable: cable knit;
        Chunky: chunky knit; Crop: cropped; Drape: draped; Embroidery: embroidered;
        Graphic: graphic print; Melange: heather marl; Ruffle: ruffled; Sequin: sequined;
        Teddy: teddy fleece; Tie: tie-waist; Pencil: pencil skirt""",
    "colour": """Blue: blue, navy blue, light blue; Green: green, khaki green;
        Grey: grey, dark grey; Purple: purple, lilac; Multicolour: multicoloured;
        Nude: nude pink; Stone: stone grey""",
    "sleeve": "Short: short-sleeved; Long: long-sleeved; 3/4 Length: three-quarter sleeve",
    "length": "Long: long maxi; Midi: calf-length midi",
    "fit": "Fitted: tight; Wide: wide-leg; Straight: straight-leg",
}
WORDINGS = {
    (attribute, entry.name): entry.synonyms
    for attribute, text in _WORDINGS.items()
    for entry in parse_entries(attribute, text)
}

# The encoder is drawn to trade words. So what most clothes are starts ahead,
# and what is rare, or cannot be seen, starts behind; in hundredths of cosine.
_HEAD_STARTS = {
    3: "keyword: Solid; material: Cotton; occasion: Casual; fit: Regular",
    -2: """colour: Burgundy, Gold, Silver, Multicolour; material: Cashmere, Fleece, Linen, Suede;
        style: Bodycon, Skater, Smock, Wrap, Camisole, Chinos, Tunic, Kurta, Kaftan, Jewellery,
        Shoes, Pyjamas, Tracksuit, Tux; occasion: Lounge""",
    -4: """colour: Nude, Stone; gender: Unisex; style: Midi, Twill; fit: Muscle, Petite;
        material: Acrylic, Elastane, Lyocell, Polyamide;
        keyword: Bardot, Chunky, Cold shoulder, Crop, Drape, Funnel neck, Oversized, Padded, Pencil,
        Tapered, Tie, V-neck""",
}
HEAD_STARTS = {
    (entry.name, value): start
    for start, text in _HEAD_STARTS.items()
    for entry in parse_entries("", text)
    for value in entry.synonyms
}


def head_start(attribute: str, value: str) -> int:
    return HEAD_STARTS.get(_usual_name(attribute, value), 0)


def prompts_for(attribute: str, value: str) -> list[str]:
    wordings = WORDINGS.get(_usual_name(attribute, value)) or [value.lower()]
    return [spell_out(TEMPLATES[attribute].format(words)) for words in wordings]


def spell_out(text: str) -> str:
    """The tokenizer drops punctuation, which would glue the words on either side together."""
    return text.replace("-", " ").replace("/", " or ")


def _usual_name(attribute: str, value: str) -> tuple[str, str]:
    return attribute, STARTER.canonical(attribute, value) or value
