"""The terms under which a garment's name and description are indexed."""

from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

from catalog.language.garment_words import WordReader
from catalog.language.lexicon import STARTER
from catalog.language.own_words import BREAK, own_roots, without_advice
from catalog.language.spelling import stems

LONGEST_DESCRIPTION = 3000  # characters; what follows is care, delivery and returns
# What prose says too loosely, unless it says it of the garment itself: "Long coat in wool".
SUBJECT_ATTRIBUTES = ("style", "item", "length")


def name_term(stem: str) -> str:
    return f"name:{stem}"


def subject_term(attribute: str, name: str) -> str:
    """`name` is as the starter vocabulary has it, so that no change of vocabulary moves it."""
    return f"{attribute}={name}"


def code_of(term: str) -> int:
    """Terms are kept as checksums, which need no dictionary. Two in four billion are equal."""
    return crc32(term.encode(errors="replace"))


class TermReader:
    """Reads garments in bulk. The colours of a product share its description's reading."""

    def __init__(self) -> None:
        self._words = WordReader(STARTER)
        self._code_of = lru_cache(maxsize=50_000)(code_of)
        self._last: tuple[str, list[int]] = ("", [])

    def codes(self, *, name: str, description: str, brand: str) -> list[int]:
        """The name's words, what the garment is said to be, and all its own words in order."""
        # The brand's own words say nothing of the garment: Red Wing, Pepe Jeans.
        own_name = name.removeprefix(f"{brand} ")
        terms = [
            *(name_term(word) for word in stems(name) if word.isalnum()),
            *_subject_terms(self._words.read_name(own_name).items()),
            *own_roots(own_name),
            BREAK,
        ]
        if description != self._last[0]:
            self._last = (description, self._description_codes(description))
        return [*map(self._code_of, terms), *self._last[1]]

    def _description_codes(self, description: str) -> list[int]:
        own = without_advice(description[:LONGEST_DESCRIPTION])
        terms = [*_subject_terms(self._words.read_opening(own).items()), *own_roots(own), BREAK]
        return list(map(self._code_of, terms))


def _subject_terms(meanings: Iterable[tuple[str, str]]) -> list[str]:
    return [subject_term(name, value) for name, value in meanings if name in SUBJECT_ATTRIBUTES]
