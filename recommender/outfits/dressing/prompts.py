"""Reading "smart casual for a rainy Friday, under 200" into a brief."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from price_parser import Price

from catalog.language import Lexicon, Mention
from catalog.language.refusals import REFUSING
from recommender.outfits.dressing import occasions
from recommender.outfits.dressing.compose import Plan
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
_REFUSAL = re.compile(rf"{REFUSING}(.*?)(?=[,.;!]|\b(?:but|with|for|please|just)\b|$)")
_BREAK = re.compile(r"[,.;]|\b(?:with|for|to|at|on)\b")
_NAMING = ("style", "item")
_DESCRIBING = ("colour", "keyword", "material", "fit", "sleeve", "length", "brand")
# Garment words in other senses: "dress me for a black tie dinner".
_IDIOMS = re.compile(r"\bdress (?:me|for|up|down|code)\b|\bblack[ -]tie\b|\btop to toe\b|\bonly\b")


class Wish(NamedTuple):
    """Values that one slot should have or, with no slot, that the outfit should."""

    slot: Slot | None
    values: tuple[Value, ...]
    called: str = ""  # the shopper's words, where they say more than the style: "trench coat"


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
        refused = {r.slot for r in self.refusals if r.slot is not None and not r.values}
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
    text = _REFUSAL.sub(lambda clause: "," + _after_refusal(clause[1], lexicon), text)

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
    """There is one refusal in "no red dresses", and there are two in "no red or pink"."""
    parts = re.split(r"\b(?:or|nor|and|no)\b", text)
    refusals = [wish for part in parts for wish in _wishes(part, lexicon)]
    # Whoever wants no jacket does not want a coat instead.
    no_jacket = Wish(Slot.OUTERWEAR, (("style", "Jacket"),))
    return [wish._replace(values=()) if wish == no_jacket else wish for wish in refusals]


def _after_refusal(clause: str, lexicon: Lexicon) -> str:
    """What follows the refused thing: "no heels wedding" is still for a wedding."""
    phrases = _phrases(clause, lexicon)
    rest = clause[phrases[-1][-1].end :] if phrases else ""
    return "" if re.search(rf"\b(?:or|nor)\b|{REFUSING}", rest) else rest


def _wishes(text: str, lexicon: Lexicon) -> list[Wish]:
    wishes = []
    for phrase in _phrases(text, lexicon):
        nouns = [mention for mention in phrase if mention.attribute in _NAMING]
        described = tuple((m.attribute, m.value) for m in phrase if m not in nouns)
        if not nouns:
            wishes.append(Wish(None, described))
        # English puts the thing itself last: a shirt dress is a dress.
        elif wish := _garment_wish(nouns[-1], text[nouns[0].start : nouns[-1].end], lexicon):
            wishes.append(wish._replace(values=(*described, *wish.values)))
    return wishes


def _phrases(text: str, lexicon: Lexicon) -> list[list[Mention]]:
    """The vocabulary's words, grouped by what they describe: "black boots", "jeans in white"."""
    phrases: list[list[Mention]] = []
    for mention in lexicon.find(text):
        if mention.attribute not in (*_NAMING, *_DESCRIBING):
            continue
        if phrases and _continues(phrases[-1], mention, text[phrases[-1][-1].end : mention.start]):
            phrases[-1].append(mention)
        else:
            phrases.append([mention])
    return phrases


def _continues(phrase: list[Mention], mention: Mention, between: str) -> bool:
    if not any(earlier.attribute in _NAMING for earlier in phrase):
        return not _BREAK.search(between)
    if mention.attribute in _NAMING:
        return not between.strip()
    return between.strip() == "in" or mention.start == phrase[-1].start


def _garment_wish(noun: Mention, words: str, lexicon: Lexicon) -> Wish | None:
    item = noun.value if noun.attribute == "item" else lexicon.item_of(noun.value) or ""
    if (slot := slot_of(item)) == NO_SLOT:
        return None
    if noun.value == "Suit":  # Shops sell its jacket and trousers apart.
        return Wish(Slot.OUTERWEAR, (("style", "Blazer"),))
    style = () if noun.value == item else (("style", noun.value),)
    says_more = lexicon.canonical(noun.attribute, words) != noun.value
    return Wish(Slot(slot), style, words if says_more else "")
