"""What reading a shop's prose takes besides the vocabulary.

A hint points to a broader value: "navy" in a name is Blue. It never rewrites a column, and gives
way once the shop's vocabulary has the word itself.
"""

from catalog.language.starter_terms import parse_entries

AUDIENCE = "audience"
ADULT, CHILDREN, NOT_CLOTHING = "adult", "children", "not_clothing"

_HINTS = {
    "style": """Top: crop top, tube top, bustier, corset, halter, longsleeve, base layer; T-shirt:
        henley, camiseta; Shirt: overshirt, button down, camisa; Blouse: blusa; Jumper: knitwear,
        sweater vest, slipover; Sweatshirt: sudadera; Cardigan: shrug, bolero; Polo shirt: polo t
        shirt, rugby shirt; Vest top: vest, undershirt; Bra: bralette; Bodysuit: leotard; Trousers:
        slacks, culottes, capris, palazzos, cords, flares, pantalon, cargos, churidar; Joggers:
        sweats, tracksuit bottoms; Leggings: jeggings, treggings; Shorts: bermudas, hotpants,
        boardshorts; Skirt: skort, miniskirt, falda, sarong; Tights: stockings; Underwear: briefs,
        boxers, trunks, knickers, panties, thong, lingerie, boxer shorts, shapewear; Dress: gown,
        sundress, shirtdress, minidress, pinafore, vestido, kleid; Jumpsuit: boiler suit, catsuit;
        Pyjamas: nightdress, nightgown, nightie, nightwear, sleepwear, night suit, pyjama set,
        dressing gown, bathrobe; Suit: salwar, lehenga, sherwani; Swimsuit: swimwear; Bikini: bikini
        top, bikini bottoms, tankini; Jacket: bomber, anorak, windbreaker, puffer, shacket, cagoule,
        chaqueta, jacke; Coat: trench, trenchcoat, overcoat, raincoat, peacoat, abrigo; Blazer: suit
        jacket, sport coat; Gilet: puffer vest, padded vest, quilted vest, down vest, fleece vest,
        outer vest; Poncho: cape; Boots: booties, wellies, wellingtons, chukka; Sandals: flip flops,
        slides, sliders, espadrilles; Heels: pumps, court shoes, stilettos, wedges; Flats:
        ballerinas, ballet pumps; Loafers: moccasins; Shoes: brogues, oxford shoes, derbys, mules,
        clogs, slip ons; Trainers: plimsolls, running shoes, high tops; Bag: satchel, duffel,
        holdall, pouch, crossbody, fanny pack; Tote: shopper; Wallet: purse, card holder; Hat:
        beanie, beret, fedora, balaclava; Cap: snapback, visor; Scarf: shawl, snood, bandana,
        dupatta, stole; Gloves: mittens; Tie: bow tie, pocket square; Bracelet: bangle, anklet;
        Necklace: pendant, choker; Earrings: ear cuff, studs, hoops; Jewellery: brooch, cufflinks;
        Hair accessory: scrunchie, hair clip, hair claw, hair elastic, hair tie, hair band,
        headband, alice band, hair grip, hair slide""",
    "gender": "Female: for her, maternity, girls; Male: for him, boys",
    "occasion": """Casual: everyday, streetwear, weekend; Smart: formal, office, business, tailored,
        workwear; Sport: running, gym, yoga, training, workout, activewear, athletic;
        Party: evening, cocktail; Beach: swim, beachwear""",
    "fit": "Loose: baggy; Oversized: boxy; Fitted: figure hugging; Regular: classic fit",
    "keyword": """Check: plaid, tartan, gingham, houndstooth; Stripe: pinstripe, pinstriped, breton;
        Pattern: print, printed, paisley; Graphic: print motif, graphic print, printed motif,
        slogan; Floral: flower, floral print; Dot: spotted, spot print; Padded: quilted;
        Ruffle: frilled, flounced; Metallic: glitter, glittery; Teddy: borg, sherpa;
        Melange: marled, heathered""",
    "colour": """Blue: navy, navy blue, indigo, cobalt, azure, sapphire, turquoise, teal, aqua;
        Green: olive, khaki, sage, emerald, mint, lime, moss; Grey: charcoal, anthracite, slate,
        graphite; White: ivory, cream, off white, ecru; Beige: sand, camel, taupe, oatmeal;
        Brown: tan, chocolate, mocha, cognac; Red: scarlet, crimson; Burgundy: maroon, wine,
        oxblood; Pink: blush, fuchsia, magenta; Purple: lilac, lavender, violet, mauve, plum;
        Orange: rust, coral, peach, terracotta; Yellow: mustard, ochre; Gold: golden, rose gold""",
    "sleeve": """Sleeveless: strapless, spaghetti straps, narrow shoulder straps;
        Short: cap sleeve, half sleeve; 3/4 Length: 3/4 sleeved""",
    "length": "Long: maxi, floor length, full length, longline; Midi: calf length",
    "material": """Wool: merino, lambswool, mohair, alpaca, tweed; Leather: nubuck;
        Faux leather: faux suede, imitation suede""",
    AUDIENCE: """children: kids, children, childrens, childrenswear, kidswear, boys, girls, toddler,
        infant, newborn, baby, babies, babywear, youth, junior; not_clothing: gift card, gift
        voucher, gift certificate, gift wrap, voucher, mug, cup, tumbler, bottle, flask, drinkware,
        poster, art print, sticker, patches, pin badge, keyring, keychain, magnet, pennant, book, e
        book, notebook, journal, album, candle, soap, scrub, shampoo, skincare, lotion, serum,
        perfume, fragrance, eau de toilette, eau de parfum, deodorant, lipstick, mascara, eyeliner,
        nail polish, cushion, cushion cover, pillow, blanket, bedsheet, duvet, quilt, curtain, rug,
        carpet, mat, doormat, towel, lamp, lantern, headlamp, vase, clock, wall art, painting,
        showpiece, coaster, bowl, plate, tray, planter, stool, chair, toy, phone case, headphones,
        suitcase, trolley bag, sleeping bag, tent, placemat, table runner, tablecloth, napkin,
        bathmat, comforter, shelf, jar, photo frame, plant, bin, desk organiser, lip gloss, lip
        balm, snowboard, shoe care, shoe polish, cleaner, toilet brush, bed cover, bedspread, bed
        runner, floor runner, soap dispenser, face powder, cheek powder, compact powder, concealer,
        waterbottle, eyeshadow, face wash, body wash, moisturiser, sunscreen""",
}
HINTS = [entry for attribute, text in _HINTS.items() for entry in parse_entries(attribute, text)]

# Shop departments that hold no clothes. In a product's name these words prove nothing.
OTHER_DEPARTMENTS = """home, homeware, home garden, decor, furniture, kitchen, music, media, beauty,
    health beauty, cosmetics, electronics, stationery, office supplies, food, toys games,
    arts entertainment, sporting goods, animals pet supplies, pets, software, hardware"""

# Right as a whole cell of their column, but everyday words in a sentence.
CELL_ONLY = {
    "gender": "f, m, w, u, both, donna, dames",
    "brand": "boss, farah, homme, milk, only, replay, tommy, vero, vila, warehouse",
    "style": "midi, twill, wrap, skater, smock",
    "fit": "regular, straight, wide, muscle, small, normal",
    "keyword": "tie, denim, contrast, treatment",
    "sleeve": "short, long, 3/4, three quarter, 3/4 length",
    "length": "medium, normal, regular",
}
PLACEHOLDERS = "other, unknown, undefined, none, default, misc, various, assorted, mixed, all"

# Phrases that hold a vocabulary word and mean something else.
DECOYS = """baby doll, baby tee, baby cord, baby rib, baby alpaca, baby shower, boot cut, top
    quality, top stitching, at the top, on top, on the top, to the top, top and bottom, at the
    bottom, bell bottom, lace up, stone wash, stone washed, long lasting, long line, short of, man
    made, tie up, tie front, tie back, tie detail, self tie, d ring, o ring, ring spun, dress up,
    dress it, dress code, to suit, suit you, watch out, plain weave, cup size, cap toe, screw top,
    flip top, top handle, top notes"""

# A word just before one of these describes a part, not the garment: "tie waist", "leather trim".
PARTS = """waist, waistband, neck, neckline, collar, cuff, hem, sleeve, sleeved, pocket, trim,
    lining, lined, strap, button, zip, zipper, sole, insole, outsole, detail, detailing, panel,
    loop, buckle, fastening, closure, edge, patch, logo, label, hardware, stitching, padding,
    drawstring, slit, opening, handle, look, effect, inspired"""
# After a style only: "sweatshirt fabric" is not a sweatshirt, but "cotton fabric" is cotton.
NOT_THE_GARMENT = "fabric, style, material, print, length"
