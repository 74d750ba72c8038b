"""Finding the phrases of a small table in a text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, TypeVar

from catalog.language.spelling import stems

Meaning = TypeVar("Meaning")


def listed(text: str) -> list[str]:
    """The entries of "a, b c, d", which may run over several lines."""
    return [entry for part in text.split(",") if (entry := " ".join(part.split()))]


class Phrases(Generic[Meaning]):
    """Whole phrases and what they mean. The longest wins, so "trench coat" is not "coat"."""

    def __init__(self, table: Mapping[Meaning, str], *, decoys: str = "") -> None:
        """`table` lists each meaning's phrases. `decoys` only hide the phrases inside them."""
        self._meanings: dict[tuple[str, ...], list[Meaning]] = {
            tuple(stems(decoy)): [] for decoy in listed(decoys)
        }
        for meaning, phrases in table.items():
            for phrase in listed(phrases):
                self._meanings.setdefault(tuple(stems(phrase)), []).append(meaning)
        self._longest_from = {phrase[0]: len(phrase) for phrase in sorted(self._meanings, key=len)}

    def find(self, text: str) -> list[Meaning]:
        """The meanings in `text`, in order. Plurals count, and a hyphen is a space."""
        return list(self._among(stems(text)))

    def _among(self, words: Sequence[str]) -> Iterable[Meaning]:
        after = 0
        for first, word in enumerate(words):
            if word not in self._longest_from or first < after:
                continue
            for end in range(first + self._longest_from[word], first, -1):
                if (meanings := self._meanings.get(tuple(words[first:end]))) is not None:
                    yield from meanings
                    after = end
                    break
