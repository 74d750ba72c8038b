"""The occasion, weather and manner of dress in a request: "a rainy Friday at the office"."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from catalog.language.requests import Request
from catalog.language.spelling import stems
from recommender.outfits.dressing import occasions
from recommender.outfits.dressing.occasions import Setting

_DEGREES = re.compile(
    r"(?P<minus>(?<![\w-])-|\bminus )?\b(?P<figure>\d{1,3})(?!\d)(?P<degrees> ?°| degrees?)?"
    r"(?: ?(?P<unit>[cf])(?:\b|elsius|ahrenheit))?"
)
_HIGHEST_CELSIUS = 45  # A higher figure with no unit is Fahrenheit.


class Guess(NamedTuple):
    """The listed occasion that some words are much like, and what to wear if there is none."""

    occasion: Setting | None = None
    stand_in: Setting = occasions.ANY_OCCASION


NO_GUESS = Guess()


@dataclass(frozen=True)
class Brief:
    request: Request  # less the refusals and unread limits that became manners
    occasion: Setting | None = None
    is_guessed: bool = False  # The words name no listed occasion, and this is the nearest.
    stand_in: Setting = occasions.ANY_OCCASION
    weather: Setting | None = None
    others: tuple[Setting, ...] = ()  # rain, and manners
    says_more: bool = False  # than its settings and the vocabulary can

    @property
    def named(self) -> list[Setting]:
        return [setting for setting in (self.occasion, self.weather, *self.others) if setting]

    @property
    def settings(self) -> list[Setting]:
        """Those named, and what stands in for an occasion or a weather that is not."""
        occasion = self.occasion or self.stand_in
        usual = occasions.WEATHERS.get(occasion.weather, occasions.ANY_WEATHER)
        return [occasion, self.weather or usual, *self.others]


def read_brief(request: Request, guess: Callable[[str], Guess] = lambda words: NO_GUESS) -> Brief:
    """`guess` places words that name no listed occasion."""
    found = set(occasions.SETTING_WORDS.find(request.words))
    refused = {
        refusal: occasions.REFUSED_WORDS.find(refusal.things[-1].words)
        for refusal in request.refusals
    }
    unread = {words: occasions.REFUSED_WORDS.find(words) for words in request.unread}
    found.update(*refused.values(), *unread.values())

    hinted = occasions.HINTS.find(request.words)
    known = stems(" ".join([*(s.words for s in found), *(s.hints for s in hinted)]))
    says_more = not set(known).issuperset(request.free_words)
    named, hint = _first(occasions.OCCASIONS, found), _first(occasions.OCCASIONS, hinted)
    guessed = guess(request.words) if says_more and not named else NO_GUESS
    return Brief(
        request=replace(
            request,
            refusals=tuple(refusal for refusal, manners in refused.items() if not manners),
            unread=tuple(words for words, manners in unread.items() if not manners),
        ),
        occasion=named or guessed.occasion or hint,
        is_guessed=guessed.occasion not in (None, hint),
        stand_in=guessed.stand_in,
        weather=_weather_in_degrees(request.words) or _first(occasions.WEATHERS, found),
        others=tuple(s for s in (occasions.RAIN, *occasions.MANNERS.values()) if s in found),
        says_more=says_more,
    )


def _first(table: dict[str, Setting], found: Collection[Setting]) -> Setting | None:
    return next((setting for setting in table.values() if setting in found), None)


def _weather_in_degrees(text: str) -> Setting | None:
    """A figure is a temperature if it has a unit, or is below zero."""
    for found in _DEGREES.finditer(text):
        if found["minus"] or found["degrees"] or found["unit"]:
            degrees = int(found["figure"]) * (-1 if found["minus"] else 1)
            unit = found["unit"] or ("f" if degrees > _HIGHEST_CELSIUS else "c")
            return occasions.weather_at((degrees - 32) / 1.8 if unit == "f" else degrees)
    return None
