from django.db import migrations

AESTHETIC, OCCASION, WEATHER = "Aesthetic", "Occasion", "Weather"

READY_LABELS = {
    AESTHETIC: {
        "Feminine": "Soft, pretty and romantic. Ruffles, lace, bows, frills and puff sleeves."
        " Floral chiffon in pink and pastel shades.",
        "Classic": "Timeless, elegant and tailored. A blazer, trench coat, sheath dress, crisp"
        " shirt or loafers. Fine wool and cashmere in navy, camel and black.",
        "Edgy": "Bold, dark and rebellious, with a rock attitude. Black leather, studs, chains,"
        " mesh and biker details. Ripped denim, asymmetric cuts and snake print.",
        "Boho": "Bohemian, flowing and free-spirited. A tiered maxi, peasant blouse or kaftan"
        " in paisley. Crochet, fringe, tassels, suede and folk embroidery.",
        "Retro": "Vintage looks from the fifties to the eighties. Polka dot, gingham and"
        " geometric seventies prints. Flared corduroy, swing skirts and tea dresses.",
        "Athleisure": "Sporty activewear, worn in the gym and the street. Leggings, joggers,"
        " hoodies, tracksuits and trainers. Technical sport fabric with an athletic logo.",
        "Minimalist": "Simple, plain and understated. Clean lines and a sleek, unadorned shape."
        " Solid black, white, grey or beige.",
        "Preppy": "Neat collegiate style from the Ivy League. A polo, Oxford shirt, chinos,"
        " pleated skirt or loafers. Cable knit, argyle, tartan and nautical stripes.",
    },
    OCCASION: {
        "Party": "Glamorous clothes for a party or a night out. Sequins, glitter, metallic"
        " shine and velvet. A cocktail dress, heels or a clutch.",
        "Casual/Lounge": "Cosy loungewear for relaxing at home. Joggers, sweatshirts, hoodies,"
        " pyjamas and slippers. Soft, slouchy fleece.",
        "Resort": "Beach wear for a holiday in the sun. A swimsuit, bikini, kaftan, sundress or"
        " sandals. Linen, straw and tropical prints.",
        "Date Night": "Alluring evening wear for a romantic dinner. A satin slip, bodycon dress"
        " or silk camisole. Lace, a low neckline and heels.",
        "Work": "Smart business wear for the office. A tailored blazer, suit, formal shirt or"
        " pencil skirt. Pressed trousers and polished loafers.",
        "Everyday": "Easy casual basics for any day. A T-shirt, jeans, a jumper or trainers."
        " Practical cotton jersey and denim.",
        "Wedding Guest": "Elegant occasion wear for a guest at a wedding. A formal gown or midi"
        " dress in chiffon, satin or lace. A smart suit and tie, or heels and a clutch.",
    },
    WEATHER: {
        "Cold Weather": "Thick winter clothing. A padded coat, parka, chunky jumper,"
        " scarf, gloves or boots. Wool, cashmere, fleece and fur.",
        "Warm Weather": "Light summer clothing. Shorts, sandals, a swimsuit or a sleeveless"
        " sundress. Airy linen.",
        "Year-round": "Midweight staples for any season. Jeans, trousers, a shirt, a blazer or"
        " trainers. Bags, belts and jewellery.",
    },
}


def add_ready_labels(apps, schema_editor):
    Label = apps.get_model("labels", "Label")
    Label.objects.bulk_create(
        Label(
            name=name,
            key=name.casefold(),
            description=description,
            family=family,
            group=family if family == WEATHER else "",
            is_published=True,
            only_where_confident=True,
        )
        for family, labels in READY_LABELS.items()
        for name, description in labels.items()
    )


class Migration(migrations.Migration):
    dependencies = [("labels", "0001_initial")]

    operations = [migrations.RunPython(add_ready_labels, migrations.RunPython.noop)]
