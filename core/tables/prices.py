"""Read prices as people write them: "1.299,00 €", "Now 40.00", "75.00 USD"."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

from babel.numbers import get_currency_precision, list_currencies
from price_parser import Price

from core.tables.cells import NO_VALUE

MAX_PRICE = Decimal(10) ** 8

_CENT = Decimal("0.01")
_CURRENT_PRICE = re.compile(r"\b(?:now|sale)\b(?=.*\d)", re.I)
_DECIMAL_MARK = re.compile(r"\d([.,])(?:\d{1,2}|\d{4,})(?![\d.,])")
_THREE_DIGITS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,])")
_EXPONENT = re.compile(r"\d+(?:[.,]\d+)?[eE][-+]?\d{1,3}")
_SWISS_THOUSANDS = re.compile(r"(?<=\d)['’](?=\d{3})")
_ONE_AMOUNT = re.compile(
    r"""(?P<before>\D*?)
    (?P<amount>
        \d{1,3} (?P<group>[., ]) (?:\d{2,3}(?P=group))* \d{3} (?:(?!(?P=group))[.,]\d+)?
        | \d+ (?:[.,€]\d*)?
        | (?<![^\W\d])[.,]\d+
    )
    (?:(?<=[.,])[-–—]+|/-)?  # "40,-" has no cents
    (?P<after>\D*)""",
    re.VERBOSE,
)
# What may stand beside an amount, apart from a currency's sign or code.
_WORDS = re.compile(
    r"""price|from|only|each|ea|inc|incl|including|vat|gst|tax|mwst|inkl|ttc|iva|btw|mrp|rrp
    |euros?|pounds?|dollars?|rupees?|kr|kn|zł|zl|kč|ft|lei|лв|руб|р|грн|rs|rp|rm|r|s?fr|tl|ksh|dhs?
    |kd|円|元|원""",
    re.VERBOSE | re.I,
)


class PriceReader:
    """Reads one file's prices. Whether "1.299" holds a decimal point shows in the others."""

    def __init__(self, texts: Iterable[str], *, currency: str = "", decimal_mark: str = "") -> None:
        """`currency` is that of prices which name none. A format may fix the `decimal_mark`."""
        self._currency, self._fixed_mark = currency, decimal_mark
        self._decimal_marks = {mark for text in texts for mark in _DECIMAL_MARK.findall(text)}
        self._assumed = self._rounded = ""

    @property
    def notes(self) -> list[str]:
        """What was assumed about the prices that have been read."""
        notes = []
        if self._assumed:
            notes.append(
                f"No price shows its decimals, so the mark in “{self._assumed}” is taken to part "
                "thousands. If it is a decimal mark, write prices with two decimals."
            )
        if self._rounded:
            notes.append(f"Prices such as “{self._rounded}” are rounded to two decimals.")
        return notes

    def read(self, text: str) -> Decimal | None:
        """The amount, or None for a blank. Raises ValueError, worded for staff."""
        text = unicodedata.normalize("NFKC", text)
        if text.lower() in NO_VALUE and not text.startswith("#"):
            return None
        amount = self._amount(text) if len(text) <= 100 else None
        if amount is None:
            raise ValueError(f"“{text[:40]}” is not a price.")
        if amount >= MAX_PRICE:
            raise ValueError(f"The price “{text[:40]}” is too large.")
        if (rounded := round_price(amount)) != amount:
            self._rounded = self._rounded or text
        return rounded

    def _amount(self, text: str) -> Decimal | None:
        if _EXPONENT.fullmatch(text):
            return Decimal(text.replace(",", "."))
        parts = _ONE_AMOUNT.fullmatch(_SWISS_THOUSANDS.sub("", _CURRENT_PRICE.split(text)[-1]))
        if not parts or not _only_names_a_currency(parts["before"], parts["after"]):
            return None
        currency = re.search("[A-Z]{3}", text)
        mark = self._decimal_mark(parts["amount"], currency[0] if currency else self._currency)
        return Price.fromstring(parts["amount"], decimal_separator=mark).amount

    def _decimal_mark(self, amount: str, currency: str) -> str | None:
        """The mark before three digits, if it is a decimal mark. Other amounts leave no doubt."""
        if below_one := re.match(r"0?([.,])\d", amount):
            return below_one[1]
        three = re.search(r"([.,])\d{3}$", amount)
        if not three or amount.count(three[1]) > 1:
            return None
        mark = three[1]
        has_three_decimals = mark == "." and currency and get_currency_precision(currency) == 3
        if mark == self._fixed_mark or has_three_decimals or not _THREE_DIGITS.fullmatch(amount):
            return mark
        if mark in self._decimal_marks:
            raise ValueError(
                f"The price “{amount}” is ambiguous: other rows use “{mark}” for decimals. "
                "Write it with two decimals."
            )
        if not self._decimal_marks:
            self._assumed = self._assumed or amount
        return None


def round_price(amount: Decimal) -> Decimal:
    return amount.quantize(_CENT, ROUND_HALF_UP)


def _only_names_a_currency(before: str, after: str) -> bool:
    """Anything else changes what the amount means: a minus, "off", or the letter O for a zero."""
    if "(" in before:  # Accountants' minus.
        return False
    text = re.sub(r"(?i)\b[a-z]{1,3}(?=[$£¥])", "", f"{before} {after}")  # US$, R$
    words = "".join(
        " " if mark in ".:()*" or unicodedata.category(mark) == "Sc" else mark for mark in text
    )
    return all(_WORDS.fullmatch(word) or word.upper() in _currencies() for word in words.split())


_currencies = cache(list_currencies)
