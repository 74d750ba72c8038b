"""Things that a photo can show about a garment's style, which no attribute records."""

_TRAITS = """
ruffles, frills, lace, bows, puff sleeves, bell sleeves, thin straps, a halter neck, a high neck,
a plunging neckline, bare shoulders, a shirt collar, a hood, a wrap front, buttons down the front,
a zip, a belted waist, a drawstring, big pockets, pleats, tiers, draping, cut-outs, a slit,
an asymmetric cut, fringe and tassels, embroidery, crochet, sequins, studs and chains, sheer mesh,
a logo, a slogan, a cartoon print, a tiny floral print, a bold floral print, a tropical print,
a paisley print, an animal print, a geometric print, an abstract print, an ethnic print, polka dots,
stripes, sporty side stripes, checks, colour blocks, plain fabric, pastel colours, bright colours,
dark colours, neutral colours, earthy colours, a metallic shine, glossy satin, floaty chiffon,
soft jersey, sweatshirt fabric, crisp cotton, linen, denim, leather, velvet, tweed, a ribbed knit,
a chunky knit, quilting, fur, a tight fit, an oversized fit, sharp tailoring, a boxy shape,
a flared shape, a flowing shape, a very short hem, a floor-length hem, clean lines,
a romantic look, a cute look, a sexy look, an elegant look, a glamorous look, a formal look,
a businesslike look, a modest look, a relaxed look, a sporty look, a streetwear look, a punk look,
a gothic look, a bohemian look, a vintage look, a preppy look, a minimalist look, a luxurious look,
an avant-garde look, a playful look, an outdoor look, a summery look, a wintry look
"""

TRAITS = [trait.strip() for trait in _TRAITS.split(",")]
TRAIT_PROMPTS = [f"clothing with {trait}" for trait in TRAITS]
