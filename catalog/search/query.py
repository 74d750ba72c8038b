"""Reads a shopper's words: prices and attribute values are conditions, and the rest is meaning."""

import math
import re
from dataclasses import dataclass
from itertools import groupby, pairwise

from price_parser import Price

from catalog.language import Lexicon
from catalog.language.refusals import REFUSING
from catalog.language.spelling import stems

MAX_QUERY_LENGTH = 200

Value = tuple[str, str]  # an attribute and one of its values

_NO_PRICE_IS_HIGHER = 10**10
_SIGN = "[$£€₹¥]"
_UNIT = rf"\s?(?:{_SIGN}|(?:pounds?|dollars?|euros?|gbp|usd|eur)\b)"
_NUMBER = r"(\d+(?:[.,]\d+)*)(?![.,]?\d)"
_AMOUNT = rf"{_SIGN}?\s?{_NUMBER}(?:{_UNIT}|(?![\w/]|\s?(?:%|cm\b|mm\b|inch|denier|years?\b)))"
_TO = r"\s?(?:and|to|-|–)\s?"
_BELOW, _ABOVE = "under|below|less than|cheaper than", "over|above|more than"
_BETWEEN = re.compile(
    rf"(?:\bbetween\s|\bfrom\s|(?={_SIGN})){_AMOUNT}{_TO}{_AMOUNT}|{_NUMBER}{_TO}{_NUMBER}{_UNIT}",
    re.I,
)
_AT_MOST = re.compile(
    rf"(?:\b(?:{_BELOW}|not? (?:{_ABOVE})|up to|at most|maximum|(?<!air )max)|<=?)\s?{_AMOUNT}"
    rf"|{_AMOUNT}\sor (?:less|under)\b",
    re.I,
)
_AT_LEAST = re.compile(
    rf"(?:\b(?:{_ABOVE}|at least|minimum|min)|>=?)\s?{_AMOUNT}|{_AMOUNT}\sor (?:more|over)\b", re.I
)
_NEGATION = re.compile(rf"(?:{REFUSING}|\bnon)[\s-]+(?:(?:in|an?|any|anything|made of)\s+)*$", re.I)
_ALTERNATIVE = re.compile(r"\s*(?:,|/|&|,? ?\b(?:or|nor|and)\b)\s*", re.I)
# What follows these is another garment or a detail: "a jacket to wear with blue jeans".
_ASIDE = re.compile(r"\b(?:with|over|under|to match|matching)\b", re.I)
_SAFE_IN_ASIDES = {"gender", "brand", "sleeve", "keyword", "fit"}
_KINDS = {"style", "item"}
_FILLERS = frozenset(
    stems("a an and any for i in is it me my of on or show some something that the to wear with")
)


@dataclass(frozen=True)
class Condition:
    """A garment must have one of these values or, if the condition is negated, none of them."""

    values: tuple[Value, ...]
    negated: bool = False

    def __str__(self) -> str:
        names = " or ".join(dict.fromkeys(map(describe_value, self.values)))
        return f"Not {names}" if self.negated else names


@dataclass(frozen=True)
class Query:
    conditions: tuple[Condition, ...] = ()
    lowest: float = -math.inf
    highest: float = math.inf
    meaning: str = ""  # for the encoder, which understands neither prices nor "not"
    words: tuple[str, ...] = ()  # the stems of `meaning`
    free_words: tuple[str, ...] = ()  # those of them that set no condition

    @property
    def has_price(self) -> bool:
        return math.isfinite(self.lowest) or math.isfinite(self.highest)


@dataclass(frozen=True)
class _Phrase:
    start: int
    end: int
    values: tuple[Value, ...]

    @property
    def attributes(self) -> set[str]:
        return {attribute for attribute, _ in self.values}


def describe_value(value: Value) -> str:
    """A value's name, with its attribute where the name alone is unclear."""
    attribute, name = value
    is_unclear = attribute in ("sleeve", "fit", "length") and attribute not in name.lower()
    return f"{name} {attribute}" if is_unclear else name


def read_query(text: str, lexicon: Lexicon) -> Query:
    text = " ".join(text[:MAX_QUERY_LENGTH].split())
    text, lowest, highest = _take_prices(text)
    conditions = []
    meaning, free = list(text), list(text)
    for phrase in _find_phrases(text, lexicon):
        negation = _NEGATION.search(text, 0, phrase.start)
        start = negation.start() if negation else phrase.start
        conditions.append(Condition(phrase.values, negated=bool(negation)))
        for letters in (free, meaning) if negation else (free,):
            letters[start : phrase.end] = " " * (phrase.end - start)
    return Query(
        conditions=tuple(dict.fromkeys(conditions)),
        lowest=lowest,
        highest=highest,
        meaning=" ".join("".join(meaning).split()),
        words=_telling_words("".join(meaning)),
        free_words=_telling_words("".join(free)),
    )


def is_negated(text: str, start: int) -> bool:
    return bool(_NEGATION.search(text, 0, start))


def _telling_words(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(w for w in stems(text) if w.isalnum() and w not in _FILLERS))


def _take_prices(text: str) -> tuple[str, float, float]:
    """The text without its prices, and the lowest and highest price that they allow."""
    lowest, highest = -math.inf, math.inf
    for pattern in (_BETWEEN, _AT_MOST, _AT_LEAST):
        for match in pattern.finditer(text):
            amounts = [
                min(Price.fromstring(part).amount_float or 0, _NO_PRICE_IS_HIGHER)
                for part in match.groups()
                if part
            ]
            if pattern is not _AT_MOST:
                lowest = max(lowest, min(amounts))
            if pattern is not _AT_LEAST:
                highest = min(highest, max(amounts))
        text = pattern.sub(" ", text)
    return text, lowest, highest


def _find_phrases(text: str, lexicon: Lexicon) -> list[_Phrase]:
    """The phrases that describe the garment which is wanted. One may have several meanings."""
    phrases = []
    for (start, end), mentions in groupby(lexicon.find(text), lambda m: (m.start, m.end)):
        values = {mention.attribute: mention.value for mention in mentions}
        if "item" in values:  # A skater is a dress too, so "dress" means the item.
            values = {"item": values["item"]}
        if text[start:end] not in ("only", "Only"):  # The brand spells itself ONLY.
            phrases.append(_Phrase(start, end, tuple(values.items())))
    kinds = [phrase for phrase in phrases if phrase.attributes & _KINDS]
    # English puts the thing itself last: a shirt dress is not a shirt.
    modifiers = [a for a, b in pairwise(kinds) if text[a.end : b.start] in (" ", "-")]
    phrases = _join_alternatives([phrase for phrase in phrases if phrase not in modifiers], text)
    aside = _ASIDE.search(text, kinds[0].end if kinds else len(text))
    end = aside.start() if aside else len(text)
    return [
        p
        for p in phrases
        if p.start < end or p.attributes <= _SAFE_IN_ASIDES or is_negated(text, p.start)
    ]


def _join_alternatives(phrases: list[_Phrase], text: str) -> list[_Phrase]:
    """Make one phrase of "red or blue", and of "jeans and skirts"."""
    joined: list[_Phrase] = []
    for phrase in phrases:
        last = joined[-1] if joined else None
        if last and _are_alternatives(last, phrase, text):
            joined[-1] = _Phrase(last.start, phrase.end, last.values + phrase.values)
        else:
            joined.append(phrase)
    return joined


def _are_alternatives(first: _Phrase, second: _Phrase, text: str) -> bool:
    between = text[first.end : second.start]
    if is_negated(text, first.start) and between.strip(" ,").lower() in ("or", "nor"):
        return True
    are_kinds = first.attributes & _KINDS and second.attributes & _KINDS
    are_alike = are_kinds or first.attributes & second.attributes
    return bool(are_alike and (_ALTERNATIVE.fullmatch(between) or between == " "))
