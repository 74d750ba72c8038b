"""Reading "smart casual for a rainy Friday, under 200" into a brief."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from price_parser import Price

from catalog.lexicon import Lexicon, Mention
from recommender.outfits.dressing import occasions
from recommender.outfits.dressing.composing import Plan
from recommender.outfits.dressing.occasions import Setting
from recommender.outfits.dressing.traits import EITHER, MEN, NO_SLOT, WOMEN, Slot, slot_of

Value = tuple[str, str]  # an attribute and a name

_AMOUNT = r"\d++(?:[.,]\d++)*+"
_NOT_MONEY = r"\s?(?:%|(?:k|km|cm|miles?|inch(?:es)?|min(?:ute)?s?|hours?|years?|pieces?|items?)\b)"
_CURRENCY = r"(?:[$€£¥₹]|\b(?:euros?|eur|pounds?|gbp|quid|dollars?|usd|bucks|kr)\b)"
_CEILING = r"""(?:<=?|\b(?:under|below|less\ than|(?:no|not)\ (?:more\ than|over)|up\ to|within
    |at\ most|max(?:imum)?|budget(?:\ of|\ is)?|between\ \S+\ and))"""
_BUDGET = re.compile(
    rf"""{_CEILING}[\s:]*{_CURRENCY}?\s*({_AMOUNT})(?!{_NOT_MONEY})\s*{_CURRENCY}?
    |{_CURRENCY}\s*({_AMOUNT})
    |(?<![\d.,])({_AMOUNT})\s*(?:(?:euros?|eur|gbp|usd)\b|{_CURRENCY}|max\b|or\ less\b|budget\b)""",
    re.VERBOSE,
)
_NO_LIMIT = 10**10  # No price is this high.
_DEGREES = re.compile(r"((?:-|minus )?\d{1,3}) ?(?:° ?|degrees? ?|(?=[cf]\b))(c|f)?(?:\w*)")
_HIGHEST_CELSIUS = 45  # A higher figure with no unit is Fahrenheit.
_REFUSAL = re.compile(
    r"""\b(?:no|not|without|nothing|never|avoid|except|anything\ but|hate|don['’]?t\ (?:like|want))
    \b(.*?)(?=[,.;!]|\b(?:but|with|for|please|just)\b|$)""",
    re.VERBOSE,
)
_BREAK = re.compile(r"[,.;]|\b(?:with|for|to|at|on)\b")
_FOLLOWS = re.compile(r"\s+in\s+")
_DESCRIBING = ("colour", "keyword", "material", "fit", "sleeve", "length", "brand")
# Garment words in other senses: "dress me for a black tie dinner".
_IDIOMS = re.compile(r"\bdress (?:me|for|up|down|code)\b|\bblack[ -]tie\b|\btop to toe\b|\bonly\b")


class Wish(NamedTuple):
    """Values that one slot should have or, with no slot, that the outfit should."""

    slot: Slot | None
    values: tuple[Value, ...]


@dataclass(frozen=True)
class Brief:
    words: str = ""  # what is left for the image-text encoder
    budget: Decimal | None = None
    settings: tuple[Setting, ...] = ()
    department: int = EITHER
    wishes: tuple[Wish, ...] = ()
    refusals: tuple[Wish, ...] = ()

    @property
    def plan(self) -> Plan:
        """The shopper's own words come first, then the weather's needs, then the occasion's."""
        named = {wish.slot for wish in self.wishes if wish.slot is not None}
        refused = {slot for slot, values in self.refusals if slot is not None and not values}
        needed = {slot for setting in self.settings for slot in setting.with_slots}
        needless = {slot for setting in self.settings for slot in setting.without_slots}
        return Plan(frozenset(named | (needed - refused)), frozenset(refused | needless))


def read_prompt(prompt: str, lexicon: Lexicon) -> Brief:
    text = " ".join(prompt.lower().split())
    weather = _weather_in_degrees(text)
    text = _DEGREES.sub(" ", text)
    budget = _budget(text)
    text = _BUDGET.sub(",", text)
    refusals = [wish for part in _REFUSAL.findall(text) for wish in _refusals(part, lexicon)]
    text = _REFUSAL.sub(",", text)

    found = {*occasions.SETTINGS.find(text)}
    occasion = next((setting for setting in occasions.OCCASIONS if setting in found), None)
    weather = weather or next((s for s in occasions.TEMPERATURES if s in found), None)
    rain = occasions.RAIN if occasions.RAIN in found else None
    genders = {mention.value for mention in lexicon.find(text) if mention.attribute == "gender"}
    return Brief(
        words=" ".join(text.replace(",", " ").split()),
        budget=budget,
        settings=tuple(setting for setting in (occasion, weather, rain) if setting),
        department=WOMEN * ("Female" in genders) + MEN * ("Male" in genders),
        wishes=tuple(_wishes(_IDIOMS.sub(",", text), lexicon)),
        refusals=tuple(refusals),
    )


def _budget(text: str) -> Decimal | None:
    amounts = [Price.fromstring("".join(groups)).amount for groups in _BUDGET.findall(text)]
    return max((a for a in amounts if a and 1 <= a < _NO_LIMIT), default=None)


def _weather_in_degrees(text: str) -> Setting | None:
    if not (found := _DEGREES.search(text)):
        return None
    degrees = int(found[1].replace("minus ", "-"))
    is_fahrenheit = found[2] == "f" or (not found[2] and degrees > _HIGHEST_CELSIUS)
    return occasions.weather_at((degrees - 32) / 1.8 if is_fahrenheit else degrees)


def _refusals(text: str, lexicon: Lexicon) -> list[Wish]:
    """ "No red dresses" refuses one thing, and "no red or pink" two."""
    refusals = []
    for part in re.split(r"\b(?:or|nor|and|no)\b", text):
        for slot, values in _wishes(part, lexicon):
            # Whoever wants no jacket does not want a coat instead.
            is_general = slot == Slot.OUTERWEAR and values == (("style", "Jacket"),)
            refusals.append(Wish(slot, () if is_general else values))
    return refusals


def _wishes(text: str, lexicon: Lexicon) -> list[Wish]:
    """Describing words belong to the garment that follows them: "black boots"."""
    mentions = [m for m in lexicon.find(text) if m.attribute in ("style", "item", *_DESCRIBING)]
    start = Mention("", "", 0, 0)
    wishes: list[Wish] = []
    pending: list[Value] = []
    for previous, mention in pairwise([start, *mentions]):
        between = text[previous.end : mention.start]
        follows_garment = previous.attribute in ("style", "item")
        if pending and _BREAK.search(between):
            wishes.append(Wish(None, tuple(pending)))
            pending = []
        if mention.attribute in _DESCRIBING:
            pending.append((mention.attribute, mention.value))
            if follows_garment and wishes and _FOLLOWS.fullmatch(between):  # "boots in black"
                wishes[-1] = Wish(wishes[-1].slot, (*wishes[-1].values, pending.pop()))
            continue
        if follows_garment and wishes and not between.strip():  # A shirt dress is a dress.
            pending = [value for value in wishes.pop().values if value[0] != "style"]
        wishes.append(_garment_wish(mention, pending, lexicon))
        pending = []
    wishes.append(Wish(None, tuple(pending)))
    return [wish for wish in wishes if wish.slot is not None or wish.values]


def _garment_wish(noun: Mention, described: list[Value], lexicon: Lexicon) -> Wish:
    item = noun.value if noun.attribute == "item" else lexicon.item_of(noun.value) or ""
    if (slot := slot_of(item)) == NO_SLOT:
        return Wish(None, ())
    if noun.value == "Suit":  # Shops sell its jacket and trousers apart.
        return Wish(Slot.OUTERWEAR, (*described, ("style", "Blazer")))
    style = [] if noun.value == item else [("style", noun.value)]
    return Wish(Slot(slot), (*described, *style))
