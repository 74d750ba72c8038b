"""Read sizes from cells, and take them out of names."""

import re
from collections.abc import Iterable
from functools import lru_cache

_SIZE_NAMES = {
    "extrasmall": "XS",
    "xsmall": "XS",
    "small": "S",
    "medium": "M",
    "large": "L",
    "xlarge": "XL",
    "extralarge": "XL",
    "xxlarge": "XXL",
    "2xl": "XXL",
    "xxxl": "3XL",
    "2xs": "XXS",
    **dict.fromkeys(("os", "onesize", "osfa", "osfm"), "One size"),
}
_LETTER_SIZE = re.compile(r"\d?x*[sl]|m", re.I)
_LETTER_ORDER = ["3XS", "XXS", "XS", "S", "M", "L", "XL", "XXL", "3XL", "4XL", "5XL", "6XL"]
_BETWEEN_SIZES = re.compile(r"[|;\n]|,(?!5\b)")
_NUMBER = re.compile(r"\d+(?:[.,]5)?")
# Stock systems write a size and a leg or width as two padded codes: "320|032", "090|00W".
_CODED_PAIR = re.compile(r"([0-9A-Z]{3})[|/](0[0-9A-Z]{2})")
_ONE_SIZE_CODES = ("0OS", "1FM", "ODD")
_SMALLEST_WAIST = 20
_BEFORE_AN_OPTION = r"(?:\s[-–—/|]\s*|,\s*|\s*\(|-(?=\S+$))"


def read_sizes(text: str) -> tuple[str, ...]:
    """The sizes in a cell, with "Small" and "s" both as "S"."""
    if coded := _CODED_PAIR.fullmatch(text):
        return (_decode(*coded.groups()),)
    sizes = (size for part in _BETWEEN_SIZES.split(text) for size in _split_run(part.strip()))
    return tuple(dict.fromkeys(_size_name(size) for size in sizes if size))


def as_one_size(text: str) -> str:
    """For a source that gives one size a row, even if it is written in two parts."""
    return text.replace("|", "/")


def is_letter_size(text: str) -> bool:
    return _size_name(text) in _LETTER_ORDER


@lru_cache(maxsize=4096)
def in_size_order(sizes: tuple[str, ...]) -> Iterable[str]:
    """Smallest first, if they are all letters or all numbers."""
    if all(size in _LETTER_ORDER for size in sizes):
        return sorted(sizes, key=_LETTER_ORDER.index)
    if all(map(_NUMBER.fullmatch, sizes)):
        return sorted(sizes, key=lambda size: float(size.replace(",", ".")))
    return sizes


def without_options(name: str, size: str, colour: str, *, is_sure: bool = False) -> str:
    """Feeds title each variant "Oxford Shirt - Blue / S"; the garment is the Oxford Shirt.

    Unless it `is_sure` that the name ends in the size, a mere space does not set one apart.
    """
    if not size or size.lower() not in name.lower():
        return name
    found = _options_pattern(size, colour, is_sure).search(name)
    return (name[: found.start()].strip() or name) if found else name


@lru_cache(maxsize=4096)
def _options_pattern(size: str, colour: str, is_sure: bool) -> re.Pattern[str]:
    mark = rf"(?:{_BEFORE_AN_OPTION}|[\s/]+)" if is_sure else _BEFORE_AN_OPTION
    sized = rf"(?:(?:{mark}|\s+)size:?\s*|{mark}){re.escape(size)}"
    coloured = rf"(?:{_BEFORE_AN_OPTION}{re.escape(colour)})?" if colour else ""
    return re.compile(rf"{coloured}{sized}{coloured}\)?$", re.I)


def _split_run(text: str) -> list[str]:
    """Three or more are a list, as in "S/M/L". Two are one size, such as "S/M" or "32/34"."""
    parts = [part.strip() for part in (text.split("/") if "/" in text else text.split())]
    is_list = all(map(is_letter_size, parts)) or all(map(_NUMBER.fullmatch, parts))
    return parts if len(parts) > 2 and is_list else [text]


def _size_name(size: str) -> str:
    key = re.sub(r"[\s-]", "", size.lower())
    return _SIZE_NAMES.get(key) or (key.upper() if _LETTER_SIZE.fullmatch(key) else size)


def _decode(first: str, second: str) -> str:
    if first in _ONE_SIZE_CODES:
        return "One size"
    if not first.isdecimal():
        return _size_name(first.lstrip("0"))
    number, leg = int(first), int(second) if second.isdecimal() else 0
    is_in_tenths = number % 5 == 0 and not (leg and number / 10 < _SMALLEST_WAIST)
    size = f"{number / 10 if is_in_tenths else number:g}"
    return f"W{size} L{leg}" if leg else size
