"""Finding the phrases of a small table in a text."""

import re
from collections.abc import Mapping
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")


class Phrases(Generic[Meaning]):
    """Whole phrases and what they mean. The longest wins, so "trench coat" is not "coat"."""

    def __init__(self, table: Mapping[Meaning, str]) -> None:
        """`table` gives each meaning its phrases, separated by commas."""
        self._meanings = {
            phrase.strip(): meaning
            for meaning, phrases in table.items()
            for phrase in phrases.split(",")
        }
        longest_first = sorted(self._meanings, key=len, reverse=True)
        self._pattern = re.compile(rf"\b({'|'.join(map(re.escape, longest_first))})(?:e?s)?\b")

    def find(self, text: str) -> list[Meaning]:
        """The meanings in `text`, in order. Plurals count, and a hyphen is a space."""
        found = self._pattern.findall(text.lower().replace("-", " "))
        return [self._meanings[phrase] for phrase in found]
