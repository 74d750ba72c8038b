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
from recommender.outfits.dressing.kinds import BROAD, KIND_NUMBERS, KIND_WORDS, NO_SLOT, Kind, Slot
from recommender.outfits.dressing.marks import Mark
from recommender.outfits.dressing.occasions import SETTING_WORDS
from recommender.outfits.dressing.phrases import listed
from recommender.outfits.dressing.shades import SHADE_WORDS, SHADES
from recommender.outfits.wardrobe import StockedWardrobe

# A garment that was asked for outweighs being wrong for the occasion, and having been seen.
_KIND = 4.0
_IN_FULL = 4.0
_VERY_KIND = 0.7
_EVERYWHERE = 4.0
_ON_THE_LEAD = 3.5
_ELSEWHERE = 0.3

_ALL_OVER = re.compile(r"\b(?:all|only|entirely|monochrome|(?:head|top)[ -]to[ -]toe)\b(?! day)")
_SUIT = Value("style", "Suit")
_JACKET_AND_TROUSERS = (
    Thing("blazer", (Value("style", "Blazer"),)),
    Thing("trousers", (Value("style", "Trousers"),)),
)
# Other garments that will do for a shopper who names a kind.
_ALSO = {
    "dress": "gown",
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
    wants += [finder.label(name) for name in request.labels if not SETTING_WORDS.find(name)]
    return _layered(wants, stocked)


def with_labels(names: Iterable[str], stocked: StockedWardrobe) -> Mask:
    ids = [pk for name in names for pk in current_labels().garment_ids(name)]
    return stocked.align(np.isin(stocked.snapshot.ids, ids))


class _Finder:
    def __init__(self, request: Request, stocked: StockedWardrobe) -> None:
        self._words, self._stocked = request.words, stocked
        self._traits, self._snapshot = stocked.traits, stocked.snapshot

    def wants(self, wish: Wish) -> Iterator[Want]:
        qualities = [self._quality(choice) for choice in wish.qualities if not _is_setting(choice)]
        kinds = [thing for thing in wish.kinds if _kind_of(thing).slot != NO_SLOT]
        if [thing.values for thing in kinds] == [(_SUIT,)] and not self._sells_suits():
            yield from (self._garment([thing], qualities) for thing in _JACKET_AND_TROUSERS)
        elif wish.kinds:
            yield self._garment(list(wish.kinds), qualities)
        else:
            yield from (self._theme(words, matches) for words, matches in qualities)
        for detail in wish.details:
            matches = self._stocked.align(described_as(detail, self._snapshot))
            yield self._theme(detail.words, matches)

    def label(self, name: str) -> Want:
        matches = with_labels([name], self._stocked)
        return Want(name, matches, self._theme_appeal(matches))

    def _garment(self, things: list[Thing], qualities: list[tuple[str, Mask]]) -> Want:
        is_kind = np.any([self._of_kind(thing) for thing in things], axis=0)
        has_qualities = np.array([is_kind & matches for _, matches in qualities] or [is_kind])
        kinds = list(map(_kind_of, things))
        is_very_kind = np.isin(self._traits.kinds, [KIND_NUMBERS[kind.name] for kind in kinds])
        slots = {kind.slot for kind in kinds} - {NO_SLOT}
        words = [*(words for words, _ in qualities), " or ".join(thing.words for thing in things)]
        return Want(
            " ".join(words),
            np.all(has_qualities, axis=0),
            is_kind * (_KIND + _VERY_KIND * is_very_kind) + _IN_FULL * has_qualities.mean(axis=0),
            Slot(slots.pop()) if len(slots) == 1 else None,
        )

    def _of_kind(self, thing: Thing) -> Mask:
        kind, value = _kind_of(thing), thing.values[0]
        if kind.slot == NO_SLOT:
            return np.zeros(len(self._traits), bool)
        if not KIND_WORDS.find(thing.words) and value.attribute == "style":
            found = self._stocked.align(being(value, self._snapshot))  # a scarf, a skater dress
        elif value.attribute == "item" and kind.slot != Slot.DRESS and kind in BROAD.values():
            found = self._traits.slots == kind.slot
        else:
            found = self._traits.any_of(listed(_ALSO.get(kind.name, "")))
            found |= self._traits.kinds == KIND_NUMBERS[kind.name]
        if thing.is_narrower and thing.words not in listed(kind.words)[:1]:
            is_called = self._stocked.align(described_as(Thing(thing.words), self._snapshot))
            is_own_kind = KIND_WORDS.find(value.name) != [kind] and kind not in BROAD.values()
            return found if is_own_kind else found & is_called
        return found

    def _quality(self, choice: Choice) -> tuple[str, Mask]:
        found = dict(map(self._value, choice))
        return " or ".join(found), np.any(list(found.values()), axis=0)

    def _value(self, value: Value) -> tuple[str, Mask]:
        """The shopper's word may be more exact than the vocabulary's: navy is not any blue."""
        words = str(value).lower()
        matches = self._stocked.align(described_as(Thing(words, (value,)), self._snapshot))
        if value.attribute != "colour" or not (shades := set(SHADE_WORDS.find(value.name))):
            return words, matches
        said = shades.intersection(SHADE_WORDS.find(self._words))
        if len(said) == 1 and len(shades) > 1:
            shades, names = said, listed(SHADES[min(said)].words)
            words = next((name for name in names if name in self._words), words)
        return words, np.isin(self._traits.shades, list(shades))

    def _theme(self, words: str, matches: Mask) -> Want:
        if _ALL_OVER.search(self._words):
            appeal = np.float32(_EVERYWHERE) * (matches - np.float32(1))
            return Want(f"all in {words}", matches, appeal, is_for_all=True)
        return Want(words, matches, self._theme_appeal(matches))

    def _theme_appeal(self, matches: Mask) -> Floats:
        """ "Something red" wants one red piece: the top or the dress if it can be."""
        leads = matches & self._traits.any_of(["top", "dress"])
        return _ELSEWHERE * matches + _ON_THE_LEAD * (leads if leads.any() else matches)

    def _sells_suits(self) -> bool:
        on_sale = self._stocked.align(self._snapshot.on_sale)
        return bool((on_sale & self._traits.any_of(["suit"])).any())


def _kind_of(thing: Thing) -> Kind:
    [value] = thing.values
    item = value.name if value.attribute == "item" else current_lexicon().item_of(value.name)
    named = KIND_WORDS.find(value.name) + KIND_WORDS.find(thing.words)
    return named[-1] if named else BROAD.get(item or "", Kind(NO_SLOT, "garment"))


def _is_setting(choice: Choice) -> bool:
    return all(kind == "occasion" and SETTING_WORDS.find(name) for kind, name in choice)


def _layered(wants: list[Want], stocked: StockedWardrobe) -> list[Want]:
    """Of a shirt and a jumper, the jumper is the layer."""
    tops = [want for want in wants if want.slot == Slot.TOP]
    is_pullover = stocked.traits.marked(Mark.PULLOVER)
    over = [want for want in tops if want.matches.any() and is_pullover[want.matches].all()]
    if len(tops) < 2 or len(over) != 1:
        return wants
    return [replace(want, slot=Slot.LAYER) if want is over[0] else want for want in wants]
