"""Guess which column holds which field, from headers and a look at the values."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from catalog.importing.drafts import UnreadableFile
from catalog.lexicon import Lexicon

_SAMPLE_ROWS = 500
_STARTER = Lexicon()


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    headers: str  # those that mean it, best first, with commas between
    suits: Callable[[str], Any] = bool  # most of a column's values must pass, for a guess


def header_key(header: str) -> str:
    """What "Image Link", "image_link" and "g:image_link" have in common."""
    return re.sub(r"^g:|[\W_]+", "", header.casefold()).replace("color", "colour")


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
FIELD_LABELS = {field.name: field.label for field in CATALOGUE_FIELDS}
_OTHER_FIELD_NAMES = {"image": "photos", "images": "photos", "photo": "photos", "color": "colour"}


def guess_columns(
    table: pd.DataFrame, fields: Sequence[Field] = CATALOGUE_FIELDS
) -> dict[str, str]:
    """Field name -> column. Earlier fields choose first, and a column serves one field."""
    # "Price (INR)" and "price_eur" are prices, but a plain "Price" comes first.
    units = re.compile(r"\(.*?\)|\[.*?\]|[ _](?:in )?(?:usd|eur|gbp|inr|aud|cad|chf)$", re.I)
    columns = {header_key(units.sub("", column)): column for column in reversed(table.columns)}
    columns |= {header_key(column): column for column in reversed(table.columns)}
    sample = table.head(_SAMPLE_ROWS)
    guess: dict[str, str] = {}
    for field in fields:
        for header in field.headers.split(","):
            column = columns.get(header_key(header))
            if field.name in guess or column is None or column in guess.values():
                continue
            values = list(filter(None, sample[column]))
            if 2 * sum(bool(field.suits(value)) for value in values) >= len(values):
                guess[field.name] = column
    return guess


def check_mapping(
    table: pd.DataFrame, mapping: Mapping[str, str], fields: Sequence[Field] = CATALOGUE_FIELDS
) -> dict[str, str]:
    """A person's choice of columns, spelt as the table does. "" leaves a field unused."""
    names = list(dict.fromkeys(field.name for field in fields))
    columns = {header_key(column): column for column in table.columns}
    checked = {}
    for spelling, column in mapping.items():
        name = _OTHER_FIELD_NAMES.get(spelling.lower(), spelling.lower())
        if name not in names:
            raise UnreadableFile(f"“{spelling}” is not a field. Choose from: {', '.join(names)}.")
        if column and column not in table and header_key(column) not in columns:
            raise UnreadableFile(f"There is no column “{column}”. {describe_columns(table)}")
        checked[name] = column if not column or column in table else columns[header_key(column)]
    return checked


def choose_columns(
    table: pd.DataFrame, mapping: Mapping[str, str], fields: Sequence[Field] = CATALOGUE_FIELDS
) -> dict[str, str]:
    """The guess, corrected by a person's choices."""
    chosen = guess_columns(table, fields) | check_mapping(table, mapping, fields)
    return {name: column for name, column in chosen.items() if column}


def describe_columns(table: pd.DataFrame) -> str:
    return f"The file's columns are: {', '.join(column[:40] for column in table.columns[:40])}."
