"""What a table of garments can say, and the headers that people give each thing."""

import re

from catalog.formats import lookalikes
from catalog.language.lexicon import STARTER
from core.tables.cells import YES_OR_NO
from core.tables.columns import Field

CUSTOMER = "customer"  # A column for this field shows that the file is of the wrong kind.
AVAILABILITY_HEADERS = "in stock, is in stock, availability, available, stock status"


def _has_words(value: str) -> bool:
    return bool(re.search(r"[^\W\d]{3}", value))


def _is_a_name(value: str) -> bool:
    return " " in value or value.istitle()


def _is_short(value: str) -> bool:
    return all(len(size) <= 20 for size in re.split(r"[|,;/]", value))


def _is_yes_or_no(value: str) -> bool:
    return YES_OR_NO.get(value) is not None


def _is_an_item(value: str) -> bool:
    return bool(STARTER.canonical("item", value) or STARTER.canonical("style", value))


CATALOGUE_FIELDS = (
    Field(
        "sku",
        "SKU",
        """sku, variant sku, product sku, item sku, sku code, article id, article number, article
        no, item number, item no, item code, item id, stock code, reference, ref, code,
        artikelnummer, referencia, référence, id, product id, product code, style code, style
        number, ean, barcode""",
    ),
    Field("item", "Item", "item, item type", _is_an_item),
    Field(
        "name",
        "Name",
        """name, product name, title, product title, item name, prod name, product display name,
        display name, article name, style name, garment, nombre, nom, nome, naam, titel, titre,
        bezeichnung, produktname, artikelname""",
    ),
    Field("name", "Name", "product, item, article, producto, produit, artikel", _is_a_name),
    Field(
        "product",
        "Product (groups colours and sizes)",
        """product, handle, parent, parent sku, parent id, item group id, group id, style id,
        style code, style number, style no, product code, model, product id""",
    ),
    Field(
        "price",
        "Price",
        """price, selling price, current price, sell price, price inc vat, price incl vat, regular
        price, retail price, product price, item price, unit price, list price, original price,
        full price, rrp, mrp, precio, prix, preis, verkaufspreis, prezzo, prijs, preço, pvp""",
        lookalikes=lookalikes.PRICE,
    ),
    Field(
        "sale_price",
        "Sale price",
        """sale price, special price, discount price, discounted price, offer price, promo price,
        reduced price, angebotspreis""",
        lookalikes=lookalikes.SALE_PRICE,
    ),
    Field(
        "former_price",
        "Former price",
        """former price, compare at price, was price, was, old price, original price, regular
        price, full price, list price""",
        lambda value: bool(re.search(r"\d", value)),
    ),
    # A plain "Discount" is asked about, since the price may already have it taken off.
    Field(
        "discount",
        "Discount to take off, as 20% or an amount",
        "discount to take off",
        lookalikes=lookalikes.DISCOUNT,
    ),
    Field(
        "discount_percent",
        "Per cent to take off",
        "per cent to take off",
        lookalikes=lookalikes.DISCOUNT_PERCENT,
    ),
    Field("on_sale", "Whether the sale price applies", "on sale", _is_yes_or_no),
    Field(
        "sale_starts",
        "Sale starts",
        "sale starts, sale start, sale start date, sale from, special price from date",
        lookalikes=lookalikes.SALE_STARTS,
    ),
    Field(
        "sale_ends",
        "Sale ends",
        "sale ends, sale end, sale end date, sale to, sale until, special price to date",
        lookalikes=lookalikes.SALE_ENDS,
    ),
    Field(
        "description",
        "Description",
        """description, product description, long description, detail desc, desc, details, body,
        body html, short description, summary, descripción, descripcion, beschreibung,
        descrizione""",
    ),
    Field(
        "photos",
        "Photos",
        """photos, photo, images, image, image url, image urls, image link, image src, photo url,
        main image, product image, image file, image path, picture, pictures, pic, img, img url,
        filename, file, thumbnail, imagen, foto, bild, image 1, photo 1, picture 1, image url 1""",
        lambda value: not value.isdecimal(),
    ),
    Field(
        "link",
        "Link",
        "link, url, product url, product link, permalink, page url, web address, enlace, lien",
    ),
    Field(
        "stock",
        "Stock",
        f"""qty available, quantity available, available qty, available quantity, available stock,
        stock available, free stock, stock, quantity, qty, inventory, stock quantity, stock qty,
        stock level, stock count, current stock, inventory quantity, inventory qty, qty in stock,
        quantity in stock, units in stock, {AVAILABILITY_HEADERS}, on hand, qty on hand, quantity
        on hand, stock on hand, bestand, lagerbestand, existencias, quantité, cantidad, quantità,
        voorraad""",
        lookalikes=lookalikes.STOCK,
    ),
    Field("availability", "In stock or not, beside a count", AVAILABILITY_HEADERS),
    Field(
        "sold_out",
        "Sold out, yes or no",
        "sold out, is sold out, out of stock, is out of stock",
        lookalikes=lookalikes.SOLD_OUT,
    ),
    Field("location", "Location (its counts are added up)", "location, warehouse, store, branch"),
    Field(
        "size",
        "Size",
        """size, sizes, size name, variant size, available sizes, sizes available, uk size, eu size,
        us size, dress size, shoe size, waist size, talla, taille, pointure, größe, taglia, maat""",
        _is_short,
        lookalikes=lookalikes.SIZE,
    ),
    Field(
        "status",
        "Published",
        """status, product status, published, is published, active, is active, live, enabled,
        visible""",
        lookalikes=lookalikes.STATUS,
    ),
    Field("visibility", "Visible, beside a status", "visibility, visible, is visible, published"),
    Field(
        "hidden",
        "Hidden, yes or no",
        "hidden, is hidden, archived, discontinued, disabled, deleted, draft, inactive",
        _is_yes_or_no,
        lookalikes=lookalikes.HIDDEN,
    ),
    Field(
        "category",
        "Category",
        """product type, product type name, article type, type, subcategory, category, categories,
        category name, product category, categoría, categoria, catégorie, kategorie""",
        _has_words,
    ),
    Field(
        "department",
        "Department",
        "department, section, index group name, division, section name, department name",
        _has_words,
    ),
    Field("tags", "Tags", "tags, tag, terms"),
    Field("collections", "Collections", "collections, collection"),
    Field("age_group", "Age group", "age group, audience"),
    Field("gender", "Gender", "gender, sex, target gender, género, geschlecht"),
    Field("occasion", "Occasion", "occasion, usage"),
    Field("style", "Style", "style", lambda value: not re.search(r"\d\d", value)),
    Field("fit", "Fit", "fit, fit type"),
    Field("keyword", "Keyword", "keyword, keywords, pattern, graphical appearance name"),
    Field(
        "brand",
        "Brand",
        "brand, brand name, product brand, vendor, manufacturer, designer, marca, marque, marke",
    ),
    Field(
        "colour",
        "Colour",
        """colour, colour name, colours, primary colour, base colour, main colour, product colour,
        colour group name, colourway, couleur, farbe, colore, kleur""",
    ),
    Field("sleeve", "Sleeve", "sleeve, sleeves, sleeve length", lambda v: not v.isdecimal()),
    Field("length", "Length", "length, dress length, garment length", _has_words),
    Field("material", "Material", "material, materials, fabric, composition"),
    Field(
        CUSTOMER,
        "Customer or order, which no catalogue has",
        "customer or order",
        lookalikes=lookalikes.CUSTOMER,
    ),
)
