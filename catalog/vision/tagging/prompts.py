"""How each value is put into words. A photo scores by the wording that it is most like."""

from catalog.lexicon import Lexicon
from catalog.lexicon.starter import parse_entries

TEMPLATES = {
    "gender": "a photo of {}",
    "occasion": "a photo of {} clothing",
    "style": "a photo of {}",
    "fit": "a photo of clothing with a {} fit",
    "keyword": "a photo of {} clothing",
    "colour": "a photo of {} clothing",
    "sleeve": "a photo of a {} garment",
    "length": "a photo of a {} garment",
    "material": "a photo of clothing made of {}",
}

# Log-odds for each hundredth of cosine. A photo shows cloth or occasion less surely than shape.
SHARPNESS = dict.fromkeys(("item", "style", "colour", "gender", "sleeve"), 1.0) | dict.fromkeys(
    ("keyword", "length", "occasion", "fit", "material"), 0.6
)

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
        Nude: nude coloured; Stone: stone coloured""",
    "sleeve": "Short: short-sleeved; Long: long-sleeved; 3/4 Length: three-quarter sleeve",
    "length": "Long: long maxi; Midi: calf-length midi",
    "fit": "Fitted: tight; Wide: wide-leg; Straight: straight-leg",
}
WORDINGS = {
    (attribute, entry.name): entry.synonyms
    for attribute, text in _WORDINGS.items()
    for entry in parse_entries(attribute, text)
}
_STARTER = Lexicon()


def prompts_for(attribute: str, value: str) -> list[str]:
    usual_name = _STARTER.canonical(attribute, value) or value
    wordings = WORDINGS.get((attribute, usual_name)) or [value.replace("/", " or ").lower()]
    # The encoder's tokenizer drops hyphens, which would glue two words together.
    return [TEMPLATES[attribute].format(words).replace("-", " ") for words in wordings]
