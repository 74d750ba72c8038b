"""Price limits in a shopper's words: "under £80", "I have 90 to spend", "thirty quid max"."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from price_parser import Price

_NO_PRICE_IS_HIGHER = Decimal(10**10)
_LEAST_BARE_BUDGET = 10  # "Dinner for 2" counts people.
_MOST_DOUBTFUL = 500
_YEARS = range(1901, 2100)

_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {
    **{word: number for number, word in enumerate(_UNITS.split(), 1)},
    **{word: 10 * number for number, word in enumerate(_TENS.split(), 2)},
    "fiver": 5,
    "tenner": 10,
    "couple": 2,
}
_MULTIPLES = {"hundred": 100, "thousand": 1000, "grand": 1000}


def _any_of(listing: str) -> str:
    """A pattern for any of these comma-separated patterns, as whole words."""
    patterns = (" ".join(pattern.split()) for pattern in listing.split(","))
    return rf"(?<![^\W\d])(?:{'|'.join(patterns)})(?![^\W\d])"


_SMALL = _any_of(",".join(word for word in _NUMBER_WORDS if word != "couple"))
_SPELT = (
    rf"(?:(?:{_SMALL} |\ba (?:couple (?:of )?)?)?"
    r"\b(?:hundred|thousand|(?<=[a-z] )grand(?! [a-z]))\b"
    rf"(?: (?:and )?{_SMALL}(?:[ -]{_SMALL})?)?|(?:\ba )?{_SMALL}(?:[ -]{_SMALL})?)"
)
_DIGITS = r"(?<![\d.,])\d++(?:[.,]\d++|[ '](?=\d{3}\b)\d++)*+(?:k\b)?"
_CURRENCY = r"(?:[$£€₹¥]|{})".format(
    _any_of(
        "pounds?, quid, dollars?, bucks, euros?, gbp, usd, eur, aud, cad, chf, kr, rs\\.?, rupees"
    )
)
_AMOUNT = rf"(?:{_CURRENCY} ?|(?<![^\W_]))(?:{_DIGITS}|{_SPELT})(?: ?{_CURRENCY}(?! ?\d))?"
_FIGURES = re.compile(
    rf"(?P<first>{_AMOUNT})(?:(?P<link> ?(?:-|–|to|and) ?)(?P<second>{_AMOUNT}))?"
    r"(?P<roughly>[ -]?ish\b| or so\b)?"
)

_ABOUT = _any_of("about, around, roughly, approx\\.?, approximately, circa, maybe, say, like")
_PADDING = _any_of(
    """is, of, at, to, a, only, just, be, would, will, should, must, price[ds]?, costs?, costing,
    spend, total, in total, today, here, for (?:this|it|everything)"""
)
_GAP = rf"(?:[ :=~]|'s|{_ABOUT}|{_PADDING})*$"
_NOT = _any_of("no, not, nothing, never, without, cannot, (?:do|does|ca|wo|would|should|must)n'?t")
_BETWEEN_NOT_AND_LIMIT = _any_of(
    """really, want, wanna, wanting, like, looking, willing, to, spend, spending, pay, paying, go,
    going, be, cost, costs, costing, afford, have, anything, that, that's, it, is, priced, much, a
    penny, single, items?, pieces?, for, any, show, me"""
)
_NEGATED = rf"(?P<negated>{_NOT} (?:{_BETWEEN_NOT_AND_LIMIT} )*)?"
_BELOW = _any_of("under, below, beneath, less th[ae]n, cheaper than, lower than, sub-?")
_ABOVE = _any_of(
    """over, above, more th[ae]n, dearer than, higher than, more expensive than, pricier than,
    exceed(?:ing|s)?, beyond, past, upwards of"""
)
_AT_MOST = _any_of(
    """up ?to(?: and including)?, (?:keep|stick|stay)(?: it| things)? (?:to|at), at most, at the
    most, (?<!air )max(?:imum)?\\.?, within, budget, limit, (?:price|spending) cap, capped, ceiling,
    spend(?:ing)?, afford, pay(?:ing)?, stretch to, tops out"""
)
_AT_LEAST = _any_of("at least, min(?:imum)?, starting(?: from)?")
# These come before many a figure that is no price.
_PERHAPS_AT_MOST = _any_of("for, have, got, with, costs?, costing, price[ds]?, total")

_BELOW_BEFORE = re.compile(rf"{_NEGATED}(?:{_BELOW}|<=?|≤){_GAP}")
_ABOVE_BEFORE = re.compile(rf"{_NEGATED}(?:{_ABOVE}|>=?|≥){_GAP}")
_AT_MOST_BEFORE = re.compile(rf"{_AT_MOST}{_GAP}")
_AT_LEAST_BEFORE = re.compile(rf"{_AT_LEAST}{_GAP}")
_FROM_BEFORE = re.compile(r"\bfrom $")
_RANGE_BEFORE = re.compile(rf"\b(?:between|from|range){_GAP}")
_PERHAPS_BEFORE = re.compile(rf"(?:{_PERHAPS_AT_MOST}|{_ABOUT}|~){_GAP}")
_AT_MOST_AFTER = re.compile(
    r",? ?(?:is )?(?:my |the |absolute |total )*"
    + _any_of(
        """(?:or|and) (?:less|under|below|cheaper|lower), max(?:imum)?, at (?:the |the very )?most,
        budget, limit, (?:price )?(?:range|bracket), to (?:spend|play with|blow), all in, (?:in
        )?total, altogether, or near offer, is all i (?:have|can spend|can afford), for
        (?:everything|the lot|the whole \\w+)"""
    )
    + r"(?![ :]*(?:of |is )?[$£€₹¥]?\d)"
)
_TOPS_AFTER = re.compile(r",? tops\b(?=$|[,.;!]| for| please)")
_AT_LEAST_AFTER = re.compile(
    r" ?(?:\+|{})".format(
        _any_of("(?:or|and) (?:more|over|above|up|upwards), plus(?! size), minimum, upwards")
    )
)
_EACH = re.compile(_any_of("each, apiece, (?:per|an?|no|every|single) (?:piece|item|garment)"))
_CLAUSE_ENDS = re.compile(
    r" ?(?:$|[,.;!?)]|{})".format(
        _any_of("for, to, and, but, please, no, not, in, on, with, each, per, only, left, spare")
    )
)

# A figure with these after it measures the weather, the day or the company, and limits nothing.
_NO_LIMIT_AFTER = re.compile(
    r"[ -]?(?:°|:\d|/\d|'?s\b|{})".format(
        _any_of(
            """degrees?, deg, c, f, celsius, fahrenheit, st, nd, rd, th, am, pm, o'?clock, km,
            miles?, mins?, minutes?, hours?, hrs?, days?, nights?, weeks?, months?, years?, yrs?,
            yo, people, guests, friends, of us, kids, outfits?, looks"""
        )
    )
)
_NO_LIMIT_BEFORE = re.compile(
    _any_of(
        """i'?m, i am, aged?, turning, wom[ae]n, m[ae]n, lad(?:y|ies), someone, mum,
        temperatures?"""
    )
    + rf" (?:is )?(?:(?:{_ABOVE}|{_BELOW}|{_ABOUT}) )?$"
)
_MEASURE_AFTER = re.compile(
    r"[ -]?(?:%|\"|{})".format(
        _any_of(
            """percent, per cent, cm, mm, inch(?:es)?, ft, feet, denier, den, kg, lbs?, stone,
            litres?, pieces?, items?, pack, pairs?, pockets?, colou?rs?"""
        )
    )
)
_SIZE = re.compile(
    r"(?:\bin )?(?:\b(?:an?|my) )?(?:\b(?:sizes?|uk|eu|us(?= size)|waist)[ :]*)+"
    r"(?:\d+(?:\.5)?(?: ?(?:-|to|or|/) ?\d+)?|x*[sml]|small|medium|large)\b"
)


class Limit(NamedTuple):
    """What `text[start:end]` says of the price. With neither price, it was not understood."""

    start: int
    end: int
    lowest: Decimal | None = None
    highest: Decimal | None = None


def find_limits(text: str) -> list[Limit]:
    """`text` is in lower case, with single spaces and straight apostrophes."""
    limits = [Limit(*size.span()) for size in _SIZE.finditer(text)]
    text = _SIZE.sub(lambda size: ";" * len(size[0]), text)
    taken = 0
    for figures in _find_figures(text):
        if figures.start() >= taken and (limit := _read_limit(figures, taken)):
            limits.append(limit)
            taken = limit.end
    return sorted(limits, key=lambda limit: limit.start)


def is_price_each(text: str) -> bool:
    return bool(_EACH.search(text))


def _find_figures(text: str) -> Iterator[re.Match[str]]:
    """Single figures and ranges. "And" makes a range only after "between"."""
    position = 0
    while figures := _FIGURES.search(text, position):
        if "and" in (figures["link"] or "") and "between" not in text[: figures.start()]:
            figures = _FIGURES.match(text, figures.start(), figures.end("first")) or figures
        yield figures
        position = figures.end()


def _read_limit(figures: re.Match[str], taken: int) -> Limit | None:
    text, (start, end) = figures.string, figures.span()
    is_money = bool(re.search(rf"{_CURRENCY}|fiver|tenner|grand", figures[0]))
    if not is_money and (
        _NO_LIMIT_AFTER.match(text, end) or _NO_LIMIT_BEFORE.search(text, taken, start)
    ):
        return None
    amounts = sorted(_amount(part) for part in figures.group("first", "second") if part)
    limit = _worded_limit(figures, taken, amounts, is_money=is_money)
    if not is_money and (measure := _MEASURE_AFTER.match(text, end)):
        is_bound = limit and not _PERHAPS_BEFORE.match(text, limit.start, start)
        return Limit(limit.start, measure.end()) if limit and is_bound else None
    if limit:
        return limit if amounts[-1] else Limit(limit.start, limit.end)
    if is_money:
        return Limit(start, end, amounts[0] if amounts[1:] else None, amounts[-1] or None)
    # "Dress 50" may be a price or a size. Higher figures, and those of "Air Max", are names.
    is_bare = figures[0].isdecimal() and not text[:start].endswith(("max ", "minus ", "-"))
    is_doubtful = is_bare and amounts[-1] <= _MOST_DOUBTFUL and _CLAUSE_ENDS.match(text, end)
    return Limit(start, end) if is_doubtful and amounts[-1] >= _LEAST_BARE_BUDGET else None


def _worded_limit(
    figures: re.Match[str], taken: int, amounts: list[Decimal], *, is_money: bool
) -> Limit | None:
    """The limit that the words around the figures make of them."""
    text, (start, end) = figures.string, figures.span()
    least, most = amounts[0], amounts[-1]

    def before(pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.search(text, taken, start)

    at_most_after = _AT_MOST_AFTER.match(text, end) or _TOPS_AFTER.match(text, end)
    last = at_most_after.end() if at_most_after else end
    if amounts[1:] and (cue := before(_RANGE_BEFORE) or before(_AT_MOST_BEFORE)):
        return Limit(cue.start(), last, least, most)
    if cue := before(_BELOW_BEFORE) or before(_ABOVE_BEFORE):
        is_ceiling = (cue.re is _BELOW_BEFORE) != bool(cue["negated"])
        return Limit(cue.start(), last, *((None, most) if is_ceiling else (least, None)))
    if cue := before(_AT_LEAST_BEFORE) or (before(_FROM_BEFORE) if is_money else None):
        return Limit(cue.start(), end, least, None)
    if (cue := _AT_LEAST_AFTER.match(text, end)) and (is_money or "+" not in cue[0]):
        return Limit(start, cue.end(), least, None)

    lowest = least if amounts[1:] else None
    cue = before(_AT_MOST_BEFORE) or before(_PERHAPS_BEFORE)
    is_plausible = (
        most >= _LEAST_BARE_BUDGET and most not in _YEARS and _CLAUSE_ENDS.match(text, end)
    )
    is_hinted = (cue or figures["roughly"] or amounts[1:]) and (is_money or is_plausible)
    if at_most_after or is_hinted or (cue and cue.re is _AT_MOST_BEFORE):
        return Limit(cue.start() if cue else start, last, lowest, most)
    return None


def _amount(figure: str) -> Decimal:
    if digits := re.search(_DIGITS, figure):
        amount = Price.fromstring(digits[0].replace("'", "")).amount or Decimal(0)
        return min(amount * (1000 if digits[0].endswith("k") else 1), _NO_PRICE_IS_HIGHER)
    total = 0
    for word in re.findall("[a-z]+", figure):
        if word in _MULTIPLES:
            total = (total or 1) * _MULTIPLES[word]
        total += _NUMBER_WORDS.get(word, 0)
    return Decimal(total)
