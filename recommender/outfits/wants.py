"""The garments, colours and labels that a request asks for, and the rows that have each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from catalog.labels.shown import current_labels
from catalog.language.requests import Choice, Request, Thing, Value, Wish
from catalog.refusals import being, described_as
from catalog.vocabulary import current_lexicon
from core.arrays import Floats, Mask
from recommender.outfits.dressing.aspects import NOTHING, Aspect, aspects_in
from recommender.outfits.dressing.kinds import (
    BROAD,
    KIND_NUMBERS,
    KIND_WORDS,
    NO_SLOT,
    UNKNOWN,
    Kind,
    Slot,
)
from recommender.outfits.dressing.occasions import settings_in
from recommender.outfits.dressing.phrases import listed
from recommender.outfits.dressing.shades import SHADE_WORDS, SHADES
from recommender.outfits.wardrobe import StockedWardrobe

# A garment that was asked for outweighs being wrong for the occasion, and having been shown.
_KIND = 6.0
_IN_FULL = 5.0
_IN_PART = 2.0
_LOOKS_SO = 1.5
_VERY_KIND = 0.7
_EVERYWHERE = 6.0
_ON_THE_LEAD = 6.0
_ELSEWHERE = 0.3

_ALL = "all|only|entirely|head.to.toe|top.to.toe"
_LEADS = ("top", "dress")
_SUIT = Value("style", "Suit")
_JACKET_AND_TROUSERS = (
    Thing("blazer", (Value("style", "Blazer"),)),
    Thing("trousers", (Value("style", "Trousers"),)),
)
_WHOLE_SLOTS = ("top", "shoes", "bag", "accessory")  # any garment in the slot is one
# Other garments that will do for a shopper who names a kind.
_ALSO = {
    "dress": "gown, blazer dress",
    "trousers": "chinos",
    "jacket": "blazer, raincoat, puffer, overshirt, parka",
    "coat": "trenchcoat, parka, puffer, raincoat",
    "shirt": "blouse",
    "heels": "heeled",
    "flats": "shoes + not heeled",
    "sandals": "flip-flops, espadrilles",
    "jumpsuit": "boiler suit",
    "tank top": "camisole",
}
# Values that a photo can show where a garment's words do not.
_SEEN_AS = {
    Value("keyword", "Floral"): Aspect.FLORAL,
    Value("keyword", "Pattern"): Aspect.PATTERNED,
    Value("material", "Denim"): Aspect.DENIM,
    Value("length", "Mini"): Aspect.MINI,
    Value("sleeve", "Sleeveless"): Aspect.SLEEVELESS,
    Value("sleeve", "Short"): Aspect.SHORT_SLEEVED,
    Value("sleeve", "Long"): Aspect.LONG_SLEEVED,
}


@dataclass(frozen=True, eq=False)
class Want:
    words: str
    matches: Mask
    appeal: Floats
    slot: Slot | None = None  # where a garment is named
    is_for_all: bool = False  # "all in black"

    def is_met(self, rows: list[int], is_clothes: Mask) -> bool:
        if self.is_for_all:
            return bool(self.matches[rows][is_clothes[rows]].all())
        return bool(self.matches[rows].any())


def wants_of(request: Request, stocked: StockedWardrobe) -> list[Want]:
    finder = _Finder(request, stocked)
    wants = [want for wish in request.wishes for want in finder.wants(wish)]
    wants += [finder.label(name) for name in request.labels if not settings_in(name)]
    return _layered(wants, stocked)


def with_labels(names: Iterable[str], stocked: StockedWardrobe) -> Mask:
    ids = [pk for name in names for pk in current_labels().garment_ids(name)]
    return stocked.align(np.isin(stocked.snapshot.ids, ids))


class _Finder:
    def __init__(self, request: Request, stocked: StockedWardrobe) -> None:
        self._words, self._stocked = request.words, stocked
        self._traits, self._snapshot = stocked.traits, stocked.snapshot
        self._asks_for_a_print = bool(aspects_in(request.words) & Aspect.PATTERNED)

    def wants(self, wish: Wish) -> Iterator[Want]:
        qualities = [self._quality(choice) for choice in wish.qualities if not _is_setting(choice)]
        if [thing.values for thing in wish.kinds] == [(_SUIT,)] and not self._sells_suits():
            yield from (self._garment([thing], qualities) for thing in _JACKET_AND_TROUSERS)
        elif wish.kinds:
            yield self._garment(list(wish.kinds), qualities)
        else:
            yield from (self._theme(words, matches) for words, matches in qualities)
        # Alone, a word for a part is seldom meant as one: "a gallery opening".
        for detail in wish.details if wish.kinds or "with" in self._words.split() else ():
            matches = self._stocked.align(described_as(detail, self._snapshot))
            yield self._theme(detail.words, matches)

    def label(self, name: str) -> Want:
        return self._somewhere(name, with_labels([name], self._stocked))

    def _garment(self, things: list[Thing], qualities: list[tuple[str, Mask]]) -> Want:
        names = " or ".join(thing.words for thing in things)
        words = " ".join([*(words for words, _ in qualities), names])
        kinds = list(map(_kind_of, things))
        named = list(zip(kinds, things, strict=True))
        near = [self._of_kind(*pair) for pair in named]
        called = [self._called(*pair) for pair in named]
        is_near, is_called = np.any(near, axis=0), np.any(np.logical_and(near, called), axis=0)
        has_each = np.array([is_near & has for has in (is_called, *(has for _, has in qualities))])
        matches = np.all(has_each, axis=0)
        # Failing a match, what looks like one will do: a long skirt for a midi skirt.
        looks_so = self._traits.look_like(words)
        is_very_kind = np.isin(self._traits.kinds, [KIND_NUMBERS[kind.name] for kind in kinds])
        appeal = is_near * (_KIND + _LOOKS_SO * looks_so + _VERY_KIND * is_very_kind)
        slots = {kind.slot for kind in kinds} - {NO_SLOT}
        return Want(
            words,
            matches,
            appeal + _IN_FULL * matches + _IN_PART * has_each.mean(axis=0),
            Slot(slots.pop()) if len(slots) == 1 else None,
        )

    def _of_kind(self, kind: Kind, thing: Thing) -> Mask:
        traits, [value] = self._traits, thing.values
        is_whole_item = value.attribute == "item" and kind in BROAD.values()
        if kind.name in _WHOLE_SLOTS or (is_whole_item and kind.slot != Slot.DRESS):
            return traits.slots == kind.slot
        is_kind = traits.kinds == KIND_NUMBERS[kind.name]
        return (is_kind | traits.any_of(listed(_ALSO.get(kind.name, "")))) & traits.wearable

    def _called(self, kind: Kind, thing: Thing) -> Mask:
        """The garments that are what the words say beyond their kind: a scarf, a shirt dress."""
        [value] = thing.values
        is_the_kind = kind.is_called(thing.words) and kind not in BROAD.values()
        is_plain = value.attribute == "item" or kind.is_called(value.name)
        if is_the_kind or (is_plain and not thing.is_narrower):
            return np.ones(len(self._traits), bool)
        found = described_as(Thing(thing.words), self._snapshot)
        if not thing.is_narrower:
            found |= being(value, self._snapshot)
        return self._stocked.align(found)

    def _quality(self, choice: Choice) -> tuple[str, Mask]:
        found = dict(map(self._value, choice))
        return " or ".join(found), np.any(list(found.values()), axis=0)

    def _value(self, value: Value) -> tuple[str, Mask]:
        """The shopper's word may be more exact than the vocabulary's: navy is not any blue."""
        words = (value.name if value.attribute == "length" else str(value)).lower()
        matches = self._stocked.align(described_as(Thing(words, (value,)), self._snapshot))
        if value.attribute != "colour" or not (shades := set(SHADE_WORDS.find(value.name))):
            return words, matches | self._traits.having(_SEEN_AS.get(value, NOTHING))
        said = shades.intersection(SHADE_WORDS.find(self._words))
        if len(said) == 1 and len(shades) > 1:
            shades, names = said, listed(SHADES[min(said)].words)
            words = next((name for name in names if name in self._words), words)
        # A print that is filed under its ground is hardly of that colour.
        is_plain = ~self._traits.having(Aspect.FLORAL | Aspect.LOUD) | self._asks_for_a_print
        return words, np.isin(self._traits.shades, list(shades)) & is_plain

    def _theme(self, words: str, matches: Mask) -> Want:
        said = re.escape(words.split()[0])
        if re.search(
            rf"\b(?:{_ALL})[ -](?:in )?{said}|{said} (?:from )?(?:{_ALL})\b(?! day)", self._words
        ):
            appeal = np.float32(_EVERYWHERE) * (matches - np.float32(1))
            return Want(f"all in {words}", matches, appeal, is_for_all=True)
        return self._somewhere(words, matches)

    def _somewhere(self, words: str, matches: Mask) -> Want:
        """One red piece answers "something red": the top or the dress, if it can be."""
        leads = matches & self._traits.any_of(_LEADS)
        clothes = matches & self._traits.any_of(["clothes"])
        appeal = _ELSEWHERE * matches + _ON_THE_LEAD * (leads if leads.any() else matches)
        appeal += _LOOKS_SO * (self._traits.look_like(words) & self._traits.any_of(_LEADS))
        return Want(words, clothes if clothes.any() else matches, appeal)

    def _sells_suits(self) -> bool:
        on_sale = self._stocked.align(self._snapshot.on_sale)
        return bool((on_sale & self._traits.any_of(["suit"])).any())


def _kind_of(thing: Thing) -> Kind:
    [value] = thing.values
    item = value.name if value.attribute == "item" else current_lexicon().item_of(value.name)
    named = KIND_WORDS.find(value.name) + KIND_WORDS.find(thing.words)
    return named[-1] if named else BROAD.get(item or "", UNKNOWN)


def _is_setting(choice: Choice) -> bool:
    return all(kind in ("occasion", "fit") and settings_in(name) for kind, name in choice)


def _layered(wants: list[Want], stocked: StockedWardrobe) -> list[Want]:
    """Of a shirt and a jumper, the jumper is the layer."""
    tops = [want for want in wants if want.slot == Slot.TOP]
    is_pullover = stocked.traits.having(Aspect.PULLOVER)
    over = [want for want in tops if want.matches.any() and is_pullover[want.matches].all()]
    if len(tops) < 2 or len(over) != 1:
        return wants
    return [replace(want, slot=Slot.LAYER) if want is over[0] else want for want in wants]
