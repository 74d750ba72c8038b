"""Read prices as people write them: "1.299,00 €", "Now 40.00", "75.00 USD"."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

from price_parser import Price

from core.tables.cells import NO_VALUE

MAX_PRICE = Decimal(10) ** 8

_CENT = Decimal("0.01")
_CURRENT_PRICE = re.compile(r"\b(?:now|sale)\b(?=.*\d)", re.I)
_DECIMAL_MARK = re.compile(r"\d([.,])(?:\d{1,2}|\d{4,})(?![\d.,])")
_THREE_DIGITS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,])")
_NOT_A_PRICE = re.compile(
    r"""^\#                               # a spreadsheet's error
    | ^(?:[A-Z]{3})?\W*[-−(]\W*\d          # negative
    | \d[eE][-+]?\d                       # rounded to an exponent
    | \d[-/]\d+[-/]\d                     # turned into a date
    | ^\D*\d+\s?%$                        # a discount
    """,
    re.VERBOSE,
)
_SWISS_THOUSANDS = re.compile(r"(?<=\d)['’](?=\d{3})")


class PriceReader:
    """Reads one file's prices. Whether "1.299" holds a decimal point shows in the others."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._decimal_marks: set[str] = set()
        self._doubtful = ""
        for text in texts:
            self._decimal_marks.update(_DECIMAL_MARK.findall(text))
            if not self._doubtful and _THREE_DIGITS.search(text):
                self._doubtful = text

    @property
    def notes(self) -> list[str]:
        if not self._doubtful or self._decimal_marks:
            return []
        return [
            f"No price shows its decimals, so the mark in “{self._doubtful}” is taken to part "
            "thousands. If it is a decimal mark, write prices with two decimals."
        ]

    def read(self, text: str) -> Decimal | None:
        """The amount, or None for a blank. Raises ValueError, worded for staff."""
        text = unicodedata.normalize("NFKC", text)
        if text.lower() in NO_VALUE:
            return None
        current = _SWISS_THOUSANDS.sub("", _CURRENT_PRICE.split(text[:100])[-1])
        amount = Price.fromstring(current, decimal_separator=self._decimal_mark(current)).amount
        if amount is None or _NOT_A_PRICE.search(text):
            raise ValueError(f"“{text[:40]}” is not a price.")
        if amount >= MAX_PRICE:
            raise ValueError(f"The price “{text[:40]}” is too large.")
        return amount.quantize(_CENT, ROUND_HALF_UP)

    def _decimal_mark(self, text: str) -> str | None:
        if below_one := re.search(r"(?<![\d.,])0([.,])\d", text):
            return below_one[1]
        doubtful = _THREE_DIGITS.search(text)
        if doubtful and doubtful[1] in self._decimal_marks:
            raise ValueError(
                f"The price “{text}” is ambiguous: other rows use “{doubtful[1]}” for decimals. "
                "Write it with two decimals."
            )
        return None
