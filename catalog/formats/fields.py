"""What a table of garments can say, and the headers that people give each thing."""

import re

from catalog.language import Lexicon
from core.tables.columns import Field

_STARTER = Lexicon()


def _has_words(value: str) -> bool:
    return bool(re.search(r"[^\W\d]{3}", value))


def _is_a_name(value: str) -> bool:
    return " " in value or value.istitle()


def _is_short(value: str) -> bool:
    return all(len(size) <= 20 for size in re.split(r"[|,;/]", value))


def _is_an_item(value: str) -> bool:
    return bool(_STARTER.canonical("item", value) or _STARTER.canonical("style", value))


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
        """price, regular price, retail price, selling price, product price, unit price, current
        price, list price, price inc vat, rrp, mrp, precio, prix, preis, prezzo, prijs, pvp""",
    ),
    Field(
        "sale_price",
        "Sale price",
        "sale price, special price, discount price, discounted price, offer price",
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
        """stock, in stock, quantity, qty, inventory, stock quantity, stock qty, stock level,
        inventory quantity, on hand, availability, available, stock status, bestand, existencias""",
    ),
    Field("size", "Size", "size, sizes, size name, talla, taille, größe, taglia, maat", _is_short),
    Field("status", "Published", "status, published, active, visible, enabled"),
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
    Field("tags", "Tags", "tags, tag, terms, collection"),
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
)
