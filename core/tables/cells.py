"""Read the cells that any table has: codes, and yes or no."""

import re

MAX_ID_LENGTH = 200
NO_VALUE = {"", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "nan", "null"}
_YES = {"1", "yes", "y", "true"}
_NO = {"no", "n", "false", "f", "0", "nein", "non", "falsch", "faux", "falso"}


def read_id(text: str) -> str:
    """An sku or product key, without what spreadsheets add. Raises ValueError if it is spoilt."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", text, re.I):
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
    return text.lower() in _NO


def is_yes(text: str) -> bool:
    return bool(text) and not is_no(text)


def read_one_or_zero(text: str) -> bool:
    """For a cell that must say one or the other. Raises ValueError, worded for staff."""
    answer = plain_id(text).lower()
    if answer not in _YES | _NO:
        raise ValueError(f"It must say 1 or 0, not “{text[:40]}”.")
    return answer in _YES
