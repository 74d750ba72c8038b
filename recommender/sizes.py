"""Sizes across spellings and systems. Systems are never converted: shops disagree on how."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import product
from typing import NamedTuple

_WORDS = [
    (r"extra", "x"),
    (r"\b0+(?=(?:x*[sl]|m|os)\b)", ""),  # Stock systems pad their codes: 00M.
    (r"(?<=x)[\s-]+(?=x[\s-]|small|large)", ""),
    (r"(?<=\b[2-6]) (?=x[sl]\b)|\b1(?=xl\b)", ""),
    (r"\b1x\b", "xl"),
    (r"small|\bsm\b", "s"),
    (r"medium|\bmed\b|\bmd\b", "m"),
    (r"large|\blg\b", "l"),
    (r"(?<=\d)\s*(?:½|1/2)|(?<=\d),5\b", ".5"),
    # A leg length is not a size that we ask for: W32 L34, 32W 34L, 32x34.
    (r"(?<=[\dw])[\s/x]*l\s?[23]\d\b|(?<=w)[\s/x]*[23]\d\s?l\b|(?<=\d\d)\s?x\s?[23]\d\b", ""),
    (r"(?<=^[2-4]\d)\s?/\s?(?:2[6-9]|3[0-4])$", ""),
]
_ONE_SIZE = re.compile(r"\b(?:one[\s-]*size|free[\s-]*size|o/?s|osfa|osfm)\b")
_LETTERS = re.compile(r"(?<![\w'’])(?:([2-9])x([sl])?|(x*)([sl])|m)\b")
_BRA = re.compile(r"\b(\d{2,3})\s?([a-k]{1,2})\b")
_REGION = "uk|us|eur?|it|fr|de|au"
_REGION_FIRST = re.compile(rf"(?:\b({_REGION})\W*?)?(\d+(?:\.5)?)")
_REGION_LAST = re.compile(rf"(\d+(?:\.5)?)(?:\W*?({_REGION})\b)?")
_RANGE = re.compile(r"(?<![\d.])(\d\d?)\s?(?:[-–—]|to)\s?(\d\d?)(?![\d.])")
# Dress and shoe sizes of the UK and US lie below this; European sizes and waists lie above it.
_LOWEST_HIGH_NUMBER = 23


class Match(IntEnum):
    """Over a shopper's sizes the highest counts, and only OTHER_SIZES hides a garment."""

    OTHER_SYSTEM = 0
    OTHER_SIZES = 1
    FITS = 2


class Size(NamedTuple):
    scale: str  # "letter", "low", "high" or "bra"
    region: str  # "UK", "EU", ... or blank where it is not stated
    rank: float
    name: str

    def __str__(self) -> str:
        return f"{self.region} {self.name}".strip()

    def shares_system_with(self, other: "Size") -> bool:
        is_stated = self.region and other.region
        return self.scale == other.scale and (not is_stated or self.region == other.region)


@lru_cache(maxsize=10_000)
def parse_size(label: str) -> tuple[Size, ...]:
    """Every size that a label stands for: two for "S/M" or "UK 10 / EU 38", none if unknown."""
    text = label.lower().strip()
    for pattern, replacement in _WORDS:
        text = re.sub(pattern, replacement, text)
    if (bra := _BRA.search(text)) and not re.fullmatch(_REGION, bra[2]):
        return (Size("bra", "", int(bra[1]), bra[1] + bra[2].upper()),)
    numbers = _RANGE.sub(_list_range, _LETTERS.sub("", text))
    return (*_letter_sizes(text), *_number_sizes(numbers))


def is_one_size(label: str) -> bool:
    return bool(_ONE_SIZE.search(label.lower()))


def match_size(wanted: str, stocked: Iterable[str]) -> Match:
    theirs, best = parse_size(wanted), Match.OTHER_SYSTEM
    for label in stocked:
        if is_one_size(label):
            return Match.FITS
        for own, size in product(theirs, parse_size(label)):
            if size.shares_system_with(own):
                fits = size.name == own.name or _is_in_range(own, label)
                best = max(best, Match.FITS if fits else Match.OTHER_SIZES)
    return best


def distinct_sizes(labels: Iterable[str]) -> list[str]:
    """One spelling of each size, system by system and smallest first."""
    sizes = {size for label in labels for size in parse_size(label)}
    return list(map(str, sorted(sizes, key=lambda size: (size.scale != "letter", size))))


def _list_range(found: re.Match[str]) -> str:
    """Dress sizes go up in twos, so "8-14" is 8, 10, 12 and 14."""
    first, last = int(found[1]), int(found[2])
    if not _is_range(first, last):
        return found[0]
    between = range(first, last + 1, 1 if first % 2 or last % 2 else 2)
    return " ".join([found[1], *map(str, between[1:])])


def _is_range(first: int, last: int) -> bool:
    """Not "10-38", which is one size in two systems."""
    return first < last <= first + 16


def _is_in_range(size: Size, label: str) -> bool:
    """Socks in "4-8" fit a 5 as well."""
    ends = [(int(first), int(last)) for first, last in _RANGE.findall(label.lower())]
    is_number = size.scale in ("low", "high")
    return is_number and any(_is_range(*pair) and pair[0] < size.rank < pair[1] for pair in ends)


def _letter_sizes(text: str) -> list[Size]:
    ranks = []
    for number, numbered_end, crosses, end in _LETTERS.findall(text):
        steps = 1 + (int(number) if number else len(crosses))
        ranks.append(0 if not (number or end) else -steps if "s" in (end, numbered_end) else steps)
    if len(ranks) == 2 and "/" not in text:
        ranks = list(range(min(ranks), max(ranks) + 1))
    return [Size("letter", "", rank, _letter_name(rank)) for rank in ranks]


def _letter_name(rank: int) -> str:
    if rank == 0:
        return "M"
    crosses = abs(rank) - 1
    return ("X" * crosses if crosses < 3 else f"{crosses}X") + ("L" if rank > 0 else "S")


def _number_sizes(text: str) -> list[Size]:
    if re.match(rf"\D*\b(?:{_REGION})", text):
        found = _REGION_FIRST.findall(text)
    else:
        found = [(region, number) for number, region in _REGION_LAST.findall(text)]
    sizes = []
    region = next((stated for stated, _ in found if stated), "")
    for stated, digits in found:
        region, number = stated or region, float(digits)
        scale = "high" if number >= _LOWEST_HIGH_NUMBER else "low"
        name = digits if digits == "00" else f"{number:g}"
        sizes.append(Size(scale, region[:2].upper(), number, name))
    return sizes
