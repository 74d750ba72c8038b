"""What a prompt demands of each garment, and what may truly be said of the outfits that result."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from catalog.language.requests import Refusal, Thing, Value
from catalog.refusals import is_checkable, refused
from catalog.search.conditions import with_marks
from core.arrays import Floats, Mask
from recommender.outfits.dressing.appeal import (
    niche_appeal,
    price_appeal,
    suitability,
    wariness,
)
from recommender.outfits.dressing.aspects import Aspect
from recommender.outfits.dressing.beam_search import ANY_PRICE, Budget, Draft
from recommender.outfits.dressing.brief import Brief
from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.dressing.occasions import MANNERS, Setting
from recommender.outfits.dressing.plan import Plan
from recommender.outfits.dressing.traits import MEN, WOMEN
from recommender.outfits.wants import wants_of, with_labels
from recommender.outfits.wardrobe import StockedWardrobe

_TAGGED = 0.25
_DEPARTMENTS = {"Female": (WOMEN, "Womenswear"), "Male": (MEN, "Menswear")}
_WHOLE_SLOTS = {
    **{Value("item", slot.name.title()): slot for slot in Slot},
    Value("style", "Jacket"): Slot.OUTERWEAR,  # Whoever wants none does not want a coat instead.
}


class Badges(NamedTuple):
    """The parts of a prompt, in the shopper's terms."""

    held: list[str]  # by every outfit
    partly_held: list[str]
    unmet: list[str]  # by any outfit
    unread: list[str]  # what looks like a limit, and was not understood or cannot be checked


class Demands:
    """Its arrays have an entry for each row of the wardrobe."""

    def __init__(self, brief: Brief, stocked: StockedWardrobe, allowed: Mask) -> None:
        """`allowed` is what may be suggested to the shopper."""
        self.brief, self._stocked, self._traits = brief, stocked, stocked.traits
        self._request = request = brief.request
        self._is_clothes = self._traits.any_of(["clothes"])
        self._refused = {
            refusal: stocked.align(refused([refusal], stocked.snapshot))
            for refusal in request.refusals
            if is_checkable(refusal, stocked.snapshot)
        }
        self._suitability = {
            setting: suitability(self._traits, setting) for setting in brief.settings
        }
        self.wants = wants_of(request, stocked)

        self._has_prices = request.has_price and bool((stocked.prices[allowed] >= 0).any())
        is_for_total = self._has_prices and not request.is_price_each
        self.budget = _budget(request.lowest, request.highest) if is_for_total else ANY_PRICE
        self.within_limits = self._within_limits(allowed)
        self._asked_for = self._find_asked_for()
        self.plan = self._plan()

    @property
    def suited(self) -> Mask:
        """The garments that suit every setting, or that were asked for by name."""
        return np.all([self._suited_to(setting) for setting in self._suitability], axis=0)

    def appeal(self) -> Floats:
        """Minus infinity for what a setting never has, whether or not it is within limits."""
        traits, stocked = self._traits, self._stocked
        appeal = niche_appeal(traits, self.brief.settings)
        appeal += price_appeal(traits, stocked.stock.cents, self.budget)
        appeal += _TAGGED * with_labels(self._request.labels, stocked)
        for setting, fares in self._suitability.items():
            is_tagged = stocked.align(stocked.snapshot.having("occasion", setting.tagged))
            appeal += fares.appeal + _TAGGED * is_tagged
            appeal[(fares.objections > 0) & ~self._asked_for] = -np.inf
        for want in self.wants:
            appeal += want.appeal
        for refusal in self._refused:
            if len(refusal.things) == 1 and not refusal.unless:
                appeal -= wariness(traits, refusal.things[0].words)
        return appeal

    def has_all_wants(self, rows: Sequence[int]) -> bool:
        """Those that the shop cannot meet do not count."""
        possible = (want for want in self.wants if (want.matches & self.within_limits).any())
        return all(want.is_met(list(rows), self._is_clothes) for want in possible)

    def keeping_promises(self, rows: list[int], out: int) -> Mask:
        """The garments that can take the place of `out` and leave every badge true."""
        suited, rest = self.suited, [row for row in rows if row != out]
        fine = suited | ~suited[out]
        for want in self.wants:
            is_needed = want.is_for_all or not want.matches[rest].any()
            if is_needed and want.matches[out]:
                fine &= want.matches
        return fine

    def badges(
        self, outfits: Sequence[Draft], *, chosen: Sequence[int], money: Callable[[Decimal], str]
    ) -> Badges:
        """`chosen` are the shopper's own choice of rows, which no setting objects to."""
        by_outfit = [dict(self._claims(outfit, chosen)) for outfit in outfits]
        shares = {
            words[0].upper() + words[1:]: np.mean([claims[words] for claims in by_outfit])
            for words in (by_outfit[0] if outfits else ())
        }
        prices = list(self._price_words(money))
        unchecked = [str(r) for r in self._request.refusals if r not in self._refused]
        return Badges(
            held=[words for words, share in shares.items() if share == 1]
            + prices * (self._has_prices and bool(outfits)),
            partly_held=[words for words, share in shares.items() if 0 < share < 1],
            unmet=[words for words, share in shares.items() if share == 0],
            unread=[*self._request.unread, *unchecked, *prices * (not self._has_prices)],
        )

    def _claims(self, outfit: Draft, chosen: Sequence[int]) -> Iterator[tuple[str, bool]]:
        rows, ours = list(outfit.rows), [row for row in outfit.rows if row not in chosen]
        for setting in self.brief.named:
            is_guess = self.brief.is_guessed and setting is self.brief.occasion
            is_manner = setting.name in MANNERS
            suits = self._suited_to(setting)[rows if is_manner else ours].all()
            is_whole = set(outfit.missing).isdisjoint(setting.with_slots)
            holds = bool(suits or (outfit.is_look and not is_manner)) and is_whole
            yield f"Nearest occasion: {setting.name.lower()}" if is_guess else setting.name, holds
        if department := _DEPARTMENTS.get(self._request.department):
            yield department[1], bool((self._traits.departments[rows] != -department[0]).all())
        for want in self.wants:
            yield want.words, want.is_met(rows, self._is_clothes)
        for refusal, shows in self._refused.items():
            yield str(refusal), not shows[rows].any()
        for mark in self._request.marks:
            yield str(mark), bool(self.within_limits[ours].all())

    def _price_words(self, money: Callable[[Decimal], str]) -> Iterator[str]:
        each = " each" * self._request.is_price_each
        if self._request.lowest is not None:
            yield f"At least {money(self._request.lowest)}{each}"
        if self._request.highest is not None:
            yield f"Up to {money(self._request.highest)}{each}"

    def _suited_to(self, setting: Setting) -> Mask:
        return self._suitability[setting].suits | (self._asked_for & (setting.name not in MANNERS))

    def _plan(self) -> Plan:
        """The shopper's own words come first, then the weather's needs, then the occasion's."""
        settings = self.brief.settings
        named = {want.slot for want in self.wants if want.slot is not None}
        if not (self.within_limits & self._traits.any_of(["dress"])).any():
            named.discard(Slot.DRESS)
        turned_down = {slot for r in self._request.refusals if (slot := _whole_slot(r)) is not None}
        needed = {slot for setting in settings for slot in setting.with_slots}
        needed -= {slot for slot in needed if slot.name.lower() in settings[0].never}
        needless = {slot for setting in settings for slot in setting.without_slots}
        extras = Plan.extras.union(*(setting.extra_slots for setting in settings))
        return Plan(
            frozenset((named | needed) - turned_down), frozenset(turned_down | needless), extras
        )

    def _within_limits(self, allowed: Mask) -> Mask:
        request, stocked = self._request, self._stocked
        hidden = ~(allowed & stocked.align(with_marks(request, stocked.snapshot)))
        for refusal, shows in self._refused.items():
            hidden |= shows | (self._traits.slots == _whole_slot(refusal))
            if all(_is_colour(thing) for thing in refusal.things):
                hidden |= self._traits.having(Aspect.MULTIPACK)
        for setting, fares in self._suitability.items():
            if setting.name in MANNERS:
                hidden |= fares.objections > 0
        if department := _DEPARTMENTS.get(request.department):
            hidden |= self._traits.departments == -department[0]
        if self._has_prices:
            hidden |= np.isnan(stocked.prices)
        if self._has_prices and request.is_price_each:
            least, most = _budget(request.lowest, request.highest)
            hidden |= (stocked.stock.cents < least) | (stocked.stock.cents > most)
        return ~hidden

    def _find_asked_for(self) -> Mask:
        """Of each thing wanted, the garments that the settings object to least.

        So jeans may go to the office, but not ripped ones; and a funeral's dress is still dark.
        """
        objections = np.sum([fares.objections for fares in self._suitability.values()], axis=0)
        suits = np.all([fares.suits for fares in self._suitability.values()], axis=0)
        asked_for = np.zeros(len(self._traits), bool)
        for want in self.wants:
            matches = want.matches & self.within_limits
            if matches.any() and not (matches & suits).any():
                asked_for |= matches & (objections == objections[matches].min())
        return asked_for


def _is_colour(thing: Thing) -> bool:
    return any(value.attribute == "colour" for value in thing.values)


def _whole_slot(refusal: Refusal) -> Slot | None:
    (thing, *more), slots = refusal.things, _WHOLE_SLOTS
    if more or refusal.unless or thing.is_narrower:
        return None
    return next((slots[value] for value in thing.values if value in slots), None)


def _budget(lowest: Decimal | None, highest: Decimal | None) -> Budget:
    return Budget(float((lowest or 0) * 100), np.inf if highest is None else float(highest * 100))
