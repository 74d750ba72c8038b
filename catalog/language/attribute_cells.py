"""Read the cells of a real attribute column, keeping the shop's own distinctions."""

import re

from catalog.attributes import join_values, split_values
from catalog.language.lexicon import Lexicon
from catalog.language.materials import main_materials, without_parts
from catalog.language.spelling import spelling_key, stems
from catalog.language.starter_terms import TermEntry
from core.tables.cells import NO_VALUE

MAX_VALUE_LENGTH = 100
CLOSED_ATTRIBUTES = ("gender", "item")

# "Black/White" is two colours, but "Leggings/Tights" is one style and "Dolce & Gabbana" one brand.
_LISTED_ATTRIBUTES = ("colour", "material", "occasion")
_LIST_SEPARATOR = re.compile(r"[,;/&]| and ")


class CellReader:
    """Turns cells into "a|b" values, and gathers those that are new to the vocabulary."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._new: dict[tuple[str, str], TermEntry] = {}

    @property
    def new_entries(self) -> list[TermEntry]:
        return list(self._new.values())

    def read(self, attribute: str, cell: str) -> str:
        parts = [part for part in split_values(cell) if part.lower() not in NO_VALUE]
        values = [value for part in parts for value in self._read_part(attribute, part)]
        if attribute == "gender" and len(set(values)) > 1 and len(parts) == 1:
            return "Unisex"
        return join_values(values)

    def _read_part(self, attribute: str, text: str) -> list[str]:
        if known := self._lexicon.canonical(attribute, text):
            return [known]
        if attribute in CLOSED_ATTRIBUTES:
            return self._closed_values(attribute, text)
        if attribute == "material" and "%" in text:
            words = stems(text)
            if materials := main_materials(words, without_parts(words, self._lexicon.match(words))):
                return materials
        if attribute in _LISTED_ATTRIBUTES:
            listed = [
                self._lexicon.canonical(attribute, part) for part in _LIST_SEPARATOR.split(text)
            ]
            if all(listed):
                return list(filter(None, listed))
        entry = TermEntry(attribute, _tidy(attribute, text))
        return [self._new.setdefault((attribute, spelling_key(entry.name)), entry).name]

    def _closed_values(self, attribute: str, text: str) -> list[str]:
        if attribute == "item":
            return [item] if (item := self._lexicon.item_of(text)) else []
        return [found.value for found in self._lexicon.find(text) if found.attribute == attribute]


def _tidy(attribute: str, text: str) -> str:
    text = " ".join(text.split())[:MAX_VALUE_LENGTH].strip()
    if attribute != "brand" and (text.islower() or (text.isupper() and len(text) > 3)):
        return text.capitalize()
    return text
