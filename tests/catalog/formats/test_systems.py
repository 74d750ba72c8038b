"""Each shop system's export, in the shape that the system writes it."""

from decimal import Decimal

import pytest

from tests.catalog.formats.conftest import offer, outline

SHOP = "https://shop.example"
SHOWN, HIDDEN = "published", "draft"

WOOCOMMERCE_HEADERS = {
    "British": "Type;SKU;Name;Published;Visibility in catalogue;Date sale price ends;In stock?;"
    "Stock;Low stock amount;Sale price;Regular price;Images;Parent;Attribute 1 name;"
    "Attribute 1 value(s)",
    "German": "Typ;Artikelnummer;Name;Veröffentlicht;Sichtbarkeit im Katalog;Datum, an dem "
    "Angebotspreis endet;Vorrätig?;Lager;Geringe Lagermenge;Angebotspreis;Regulärer Preis;Bilder;"
    "Übergeordnetes Produkt;Attribut 1 Name;Attribut 1 Wert(e)",
    "French": "Type;UGS;Nom;Publié;Visibilité dans le catalogue;Date de fin de promo;En stock ?;"
    "Stock;Montant de stock faible;Tarif promo;Tarif régulier;Images;Parent;Nom de l’attribut 1;"
    "Valeur(s) de l’attribut 1 ",
    "Spanish": "Tipo;SKU;Nombre;Publicado;Visibilidad en el catálogo;Día en que termina el precio "
    "rebajado;¿Existencias?;Inventario;Cantidad de bajo inventario;Precio rebajado;Precio normal;"
    "Imágenes;Superior;Nombre del atributo 1;Valor(es) del atributo 1",
    "Italian": "Tipo;SKU;Nome;Pubblicato;Visibilità nel catalogo;Data in cui termina l'offerta;"
    "In stock?;Magazzino;Quantità in magazzino bassa;Prezzo in offerta;Prezzo di listino;Immagine;"
    "Genitore;Nome dell'attributo 1;Valore dell'attributo 1",
    "Dutch": "Type;SKU;Naam;Gepubliceerd;Zichtbaarheid in catalogus;Einddatum actieprijs;"
    "Op voorraad?;Voorraad;Lage voorraad;Actieprijs;Reguliere prijs;Afbeeldingen;Hoofd;"
    "Attribuut 1 naam;Attribuut 1 waarde(n)",
}
SIZE_IN = ["Size", "Größe", "Taille", "Talla", "Taglia", "Maat"]


@pytest.mark.parametrize(("language", "size"), [*zip(WOOCOMMERCE_HEADERS, SIZE_IN, strict=True)])
def test_woocommerce_in_each_language(read, language, size):
    reading = read(f"""
        {WOOCOMMERCE_HEADERS[language]}
        variable;P;Polo;1;visible;;1;;;;;p.jpg;;{size};S, M, L, XL, XXL
        variation;P-S;Polo - S;1;visible;;0;0;2;;45,00;;P;{size};S
        variation;P-M;Polo - M;1;visible;2030-03-09 23:59:59;1;6;2;39,50;45,00;;P;{size};M
        variation;P-L;Polo - L;1;visible;2030-01-09 23:59:59;1;parent;;9,00;45,00;;P;{size};L
        variation;P-XL;Polo - XL;1;visible;;1;;;;;;P;{size};XL
        variation;P-XXL;Polo - XXL;0;visible;;1;3;;;5,00;;P;{size};XXL
        simple;A;Anorak;1;hidden;;1;;;;90;;;;
        simple;B;Blazer;2;visible;;1;;;;90;;;;
        simple;C;Cape;'-1;visible;;0;;;;90;;;;
    """)
    assert (reading.format, reading.supporting_rows) == ("WooCommerce", 1)
    assert outline(reading) == {
        "P": (Decimal("39.50"), "M|L", SHOWN),
        "A": (90, "", HIDDEN),
        "B": (90, "", HIDDEN),
        "C": (90, False, HIDDEN),
    }
    assert reading.drafts[0].photos == ("p.jpg",)


def test_woocommerce_keeps_ids_tags_categories_and_plain_text(read):
    (draft,) = read(r"""
        ID,Type,Name,Short description,Regular price,Categories,Tags,Stock,Backorders allowed?
        8,simple,Vest,'- Ribbed,12,"Men > Tops, Sale","new, warm\, soft",-1,notify
    """).drafts
    assert (draft.description, draft.tags) == ("- Ribbed", "new|warm, soft")
    assert (draft.collections, draft.store_id) == ("Men > Tops|Sale", "8")
    assert (draft.variants[0].store_id, offer(draft).in_stock) == ("8", True)


@pytest.mark.parametrize(
    ("options", "size", "colour"),
    [
        ("Size (EU),38,Pick your color,Teal", "38", "Teal"),
        ("Shoe Size,7.5,Width,M", "7.5", ""),
        ("Waist,32,Inside leg,34", "W32 L34", ""),
        ("Band,34,Cup size,b", "34B", ""),
        ("Thread colour,Gold,Colour,Teal", "", "Teal"),
        ("Choose one,Large,Waist,High", "L", ""),
    ],
)
def test_options_are_known_by_the_names_that_people_give_them(read, options, size, colour):
    (draft,) = read(f"""
        Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant Price,\
Variant Compare At Price
        a,A thing,{options},20.00,25.00
    """).drafts
    assert (offer(draft)[:4], draft.colourway) == ((20, 25, True, size), colour)


@pytest.mark.parametrize(
    "export",
    [
        """
        Handle,Title,Option1 Name,Option1 Value,SKU,COO,Location,Committed,Available,On hand
        mac,Mac,Size,S,M-S,,York,2,0,2
        mac,Mac,Size,S,M-S,,Hull,not stocked,not stocked,not stocked
        mac,Mac,Size,M,M-M,,York,0,3,3
        mac,Mac,Size,M,M-M,,Hull,0,4,4
        """,
        """
        Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO,York,Hull
        mac,Mac,Size,S,M-S,,,0,not stocked
        mac,Mac,Size,M,M-M,,,3,4
        """,
    ],
)
def test_shopifys_inventory_adds_up_locations_and_can_make_no_garment(read, export):
    (draft,) = read(export).drafts
    assert [(variant.sku, variant.stock) for variant in draft.variants] == [("M-S", 0), ("M-M", 7)]
    assert not draft.can_be_new


def test_magentos_weightless_sizes_are_clothing_with_photos_on_the_shop(read):
    reading = read(
        """
        sku,attribute_set_code,product_type,name,price,base_image,qty,configurable_variations
        V-S,Top,virtual,Vest-S,12.000000,/v/e/vest.jpg,2.0000,
        V,Top,configurable,Vest,,no_selection,0.0000,"sku=V-S,size=S"
        W,Top,virtual,Warranty,5.000000,,9,
        """,
        shop_address=SHOP,
    )
    vest, warranty = reading.drafts
    assert (vest.audience, vest.photos, warranty.audience) == (
        "adult",
        ("/v/e/vest.jpg",),
        "not_clothing",
    )
    assert reading.photo_folder == f"{SHOP}/media/catalog/product"


def test_google_has_exact_sale_periods_numbered_categories_and_coded_sizes(read):
    reading = read("""
        id,title,price,sale_price,sale_price_effective_date,google_product_category,size
        1,Alba,9.500 OMR,5.250 OMR,2030-03-01T00:00Z/2030-03-04T13:00+0200,5424,
        2,Bria,9.500 OMR,5.250 OMR,2030-03-04T20:00+0900/2030-03-09T00:00Z,204,300|034
    """)
    assert outline(reading) == {
        "1": (Decimal("9.5"), "", SHOWN),
        "2": (Decimal("5.25"), "W30 L34", SHOWN),
    }
    assert [draft.audience for draft in reading.drafts] == ["children", "adult"]


def test_atoms_own_id_is_not_the_sku(read):
    (draft,) = read("""
        <feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="http://base.google.com/ns/1.0">
        <entry><g:id>Z9</g:id><id>urn:uuid:1</id><title>Mac</title><g:image_link/></entry></feed>
    """).drafts
    assert draft.sku == "Z9"


def test_squarespace(read):
    reading = read(
        """
        Product ID [Non Editable],Product Page,Product URL,Title,SKU,Option Name 1,Option Value 1,\
Price,Sale Price,On Sale,Stock,Length,Visible,Hosted Image URLs
        a1,store,mac,Mac,Q1,Size,S,90,45,No,0,12,Yes,https://x.example/1 https://x.example/2
        ,,,,Q2,Size,M,90,45,No,Unlimited,12,,
        b2,store,cap,Cap,Q3,,,20,15,Yes,2,3,No,
        """,
        shop_address=SHOP,
    )
    assert outline(reading) == {"mac": (90, "M", SHOWN), "Q3": (15, "", HIDDEN)}
    assert (reading.drafts[0].link, len(reading.drafts[0].photos)) == (f"{SHOP}/store/p/mac", 2)


def test_wix(read):
    reading = read("""
        handleId,fieldType,name,productImageUrl,sku,price,surcharge,visible,discountMode,\
discountValue,inventory,productOptionName1,productOptionDescription1,productOptionName2,\
productOptionDescription2
        p1,Product,Mac,9f_7e~mv2.png,,90,,true,PERCENT,10,InStock,Size,S;M;L,Color,#000000:Black
        p1,Variant,,,W-S,,,true,,,0,,S,,#000000:Black
        p1,Variant,,,W-M,,10,true,,,2,,M,,#000000:Black
        p1,Variant,,,W-L,,,false,,,2,,L,,#000000:Black
        p2,Product,Cap,,CAP,20,,true,AMOUNT,5,OutOfStock,,,,
    """)
    assert outline(reading) == {"p1-black": (90, "M", SHOWN), "CAP": (15, False, SHOWN)}
    assert reading.drafts[0].photos == ("https://static.wixstatic.com/media/9f_7e~mv2.png",)


def test_bigcommerce(read):
    reading = read("""
        Item,ID,Name,SKU,Options,Inventory Tracking,Current Stock,Price,Sale Price,Is Visible,\
Internal Image URL (Export)
        Product,1,Mac,MAC,,variant,0,90.00,80.00,TRUE,
        Variant,7,,MAC-S,Type=Swatch|Name=Color|Value=Red:#f00Type=Rectangle|Name=Size|Value=S,,0,,,,
        Variant,8,,MAC-M,Type=Swatch|Name=Color|Value=Red:#f00Type=Rectangle|Name=Size|Value=M,,2,,,,
        Image,3,,,,,,,,,https://x.example/mac.jpg
        Product,2,Cap,CAP,,none,0,20.00,0.00,FALSE,
        Product,3,Tee,TEE,,product,4,15.00,0.00,TRUE,
        Variant,9,,TEE-L,Type=Rectangle|Name=Size|Value=L,,0,,,,
    """)
    assert outline(reading) == {
        "MAC": (80, "M", SHOWN),
        "CAP": (20, "", HIDDEN),
        "TEE-L": (15, "L", SHOWN),
    }
    mac = reading.drafts[0]
    assert (mac.photos, mac.colourway, reading.supporting_rows) == (
        ("https://x.example/mac.jpg",),
        "Red",
        3,
    )


def test_square(read):
    reading = read("""
        Token,Item Name,Variation Name,SKU,Price,Archived,Enabled York,Current Quantity York,\
New Quantity York,Enabled Hull,Current Quantity Hull
        t1,Mac,Small,M-S,90.00,N,Y,0,5,N,8
        t2,Mac,Medium,M-M,90.00,N,Y,0,,Y,1
        t3,Cap,Regular,CAP,20.00,Y,Y,0,,Y,0
    """)
    assert outline(reading) == {"mac": (90, "M", SHOWN), "CAP": (20, False, HIDDEN)}


def test_etsy(read):
    reading = read("""
        TITLE,PRICE,CURRENCY_CODE,QUANTITY,TAGS,IMAGE1,VARIATION 1 NAME,VARIATION 1 VALUES,\
VARIATION 2 NAME,VARIATION 2 VALUES,SKU
        "Skirt, Goes With Boots",50,GBP,4,boho_skirt,a.jpg,Size,"S,M",Colour,"Red,Blue","1,2,3,4"
    """)
    red, blue = reading.drafts
    assert [(v.sku, v.size) for v in blue.variants] == [("2", "S"), ("4", "M")]
    assert (red.attributes["item"], red.tags, red.photos) == ("Bottom", "boho skirt", ("a.jpg",))
    assert (red.row_count + blue.row_count, red.variants[0].stock) == (1, "in stock")


def test_prestashop_prefers_the_price_with_tax_and_says_when_it_has_none(read):
    export = """
        Product ID;Active (0/1);Name *;Price tax excluded;{};Discount percent;Reference #;Quantity
        1;1;Mac;75;90;10;MAC;2
        2;0;Cap;10;12;;CAP;2
    """
    both, untaxed = read(export.format("Price tax included")), read(export.format("Cost price"))
    assert (outline(both), both.notes) == ({"MAC": (81, "", SHOWN), "CAP": (12, "", HIDDEN)}, [])
    assert offer(untaxed.drafts[1]).price == 10 and "tax excluded" in untaxed.notes[0]
