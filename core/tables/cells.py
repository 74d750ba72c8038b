"""Read the cells that any table has: codes, yes or no, and other fixed words."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")

MAX_ID_LENGTH = 200
NO_VALUE = {"", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "nan", "null"}
YES = "yes, y, true, t, 1, x, ✓, ✔, ☑, ja, j, wahr, waar, oui, vrai, si, verdadero, vero, sim"
NO = "no, n, false, f, 0, ✗, ✘, ☐, nein, falsch, nee, onwaar, non, faux, falso, não, nej"


def plain_words(text: str) -> str:
    """Lower case, without accents or punctuation: "isOpted_Out?" gives "is opted out"."""
    parted = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text)
    letters = unicodedata.normalize("NFKD", parted).casefold()
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+", bare))


class Words(Generic[Meaning]):
    """The words that a column may hold, whatever their case, accents and punctuation."""

    def __init__(self, what: str, meanings: Mapping[Meaning, str]) -> None:
        """`what` ends "… is not", as in "a known status". Commas part each meaning's words."""
        self._what = what
        self._meanings = {
            _word_key(word): meaning
            for meaning, words in meanings.items()
            for word in words.split(",")
        }

    def get(self, text: str) -> Meaning | None:
        return self._meanings.get(_word_key(text))

    def read(self, text: str) -> Meaning | None:
        """The meaning, or None for a blank. Raises ValueError, worded for staff."""
        meaning = self.get(text)
        if meaning is None and text.lower() not in NO_VALUE:
            raise ValueError(f"“{text[:40]}” is not {self._what}.")
        return meaning


def _word_key(text: str) -> str:
    text = re.sub(r"^(\d+)[.,]0+$", r"\1", text.strip())
    # A number keeps its sign and its point, and a tick has no letters.
    has_letters = any(map(str.isalpha, text))
    return plain_words(text).replace(" ", "") if has_letters else text


YES_OR_NO = Words("a yes or a no", {True: YES, False: NO})


def read_id(text: str) -> str:
    """An sku or product key, without what spreadsheets add. Raises ValueError if it is spoilt."""
    if "+" in text and re.fullmatch(r"\d[.,]\d+E\+\d+", text, re.I):
        raise ValueError(
            f"A spreadsheet has rounded the code “{text}”. Format the column as text and export "
            "it again."
        )
    if len(text) > MAX_ID_LENGTH:
        raise ValueError(f"The code “{text[:30]}…” is longer than {MAX_ID_LENGTH} characters.")
    return plain_id(text)


def plain_id(text: str) -> str:
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text.lstrip("'")


def is_no(text: str) -> bool:
    return YES_OR_NO.get(text) is False


def read_one_or_zero(text: str) -> bool:
    """For a cell that must say one or the other. Raises ValueError, worded for staff."""
    if (answer := YES_OR_NO.get(text)) is None:
        raise ValueError(f"It must say 1 or 0, not “{text[:40]}”.")
    return answer
