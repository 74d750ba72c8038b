"""Tell what a product's options mean, from names such as "Size (UK)" and "Choose a colour"."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import pandas as pd

from catalog.formats.size_cells import is_letter_size
from core.tables.cells import plain_words
from core.tables.columns import header_key
from core.tables.frames import map_distinct

Option = tuple[str, str]  # a name and a value

# What shops call the options and custom attributes that we have a field for.
_NAMES = {
    "colour": "colour, colours, colourway, colour pattern, shade, wash, farbe, couleur, coloris, "
    "colore, kleur, cor",
    "size": "size, sizes, talla, taille, pointure, größe, taglia, misura, maat, tamanho",
    "material": "material, fabric, footwear material, composition, matière, materiale, materiaal",
    "gender": "gender, target gender",
    "age_group": "age group",
    "brand": "brand, manufacturer, marke, marque, marca, merk",
    "fit": "fit",
    "occasion": "occasion, dress occasion, occasion style",
    "keyword": "pattern",
    "sleeve": "sleeve, sleeves, sleeve length, sleeve length type",
    "length": "skirt dress length type, top length type, pants length type",
}
_FIELDS = {header_key(name): field for field, names in _NAMES.items() for name in names.split(",")}
# Words that give an option away within a longer name. The first that fits counts.
_TELLING_WORDS = {
    "": r"\b(guide|chart|model|type|system|range|group|code|family|swatch|pack)\b",
    "leg": r"\b(leg|inseam|length|lange|longueur|lengte)\b|beinlange|lengtemaat",
    "cup": r"\b(cup|bonnet|copa|coppa)\b|korbchen|cupmaat",
    "size": r"\b(sizes?|sizing|talla|taille|pointure|taglia|misura|uk|eu|us)\b|grosse|maat\b",
    "girth": r"\b(waist|chest|collar|neck|band|bust|cintura|vita)\b|weite\b",
    "colour": r"\b(colou?rs?|colou?rway|shade|couleur|coloris|colore)\b|farbe|kleur",
}


def option_field(name: str) -> str:
    """The field that is called exactly this, if any."""
    return _FIELDS.get(header_key(name), "")


def read_options(options: pd.Series) -> dict[str, pd.Series]:
    """A column for each field, from a tuple of options a row. There is always one of sizes."""
    read = map_distinct(options, read_row_options).tolist()
    fields = sorted({"size", *(field for row in read for field in row)})
    return {
        field: pd.Series([row.get(field, "") for row in read], options.index, object)
        for field in fields
    }


def options_column(rows: Iterable[Iterable[Option]], index: pd.Index) -> pd.Series:
    return pd.Series(map(tuple, rows), index, object)


def read_row_options(options: tuple[Option, ...]) -> dict[str, str]:
    found: dict[str, str] = {}
    # "Colour" counts before "Thread colour".
    for name, value in sorted(options, key=lambda option: not option_field(option[0])):
        for field in _meanings(name, value):
            found.setdefault(field, value)
    leg, cup, girth, letters = (found.pop(part, "") for part in ("leg", "cup", "girth", "letters"))
    size = found.get("size") or girth or letters
    if leg.isdecimal() and (waist := re.fullmatch(r'W? ?(\d\d)(?:"| ?W)?', size)):
        size = f"W{waist[1]} L{leg}"
    elif cup.isalpha() and size.isdecimal():
        size += cup.upper()
    return found | {"size": size}


def _meanings(name: str, value: str) -> Iterator[str]:
    if not value:
        return
    field = _field_of(name)
    if field == "girth" and not re.search(r"\d", value):  # "Waist: High" is no size.
        field = None
    if field:
        yield field
    elif field is None and is_letter_size(value) and not re.search(r"(?i)width|rise|weight", name):
        yield "letters"


@lru_cache(maxsize=1024)
def _field_of(name: str) -> str | None:
    """Blank for a name that is known to be neither size nor colour."""
    words = plain_words(name).removeprefix("pa ")  # WooCommerce's mark of a shared attribute
    telling = (field for field, pattern in _TELLING_WORDS.items() if re.search(pattern, words))
    return option_field(words) or next(telling, None)
