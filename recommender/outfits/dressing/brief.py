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
_SMART = 0.55  # polish
_AS_SMART = 0.6
_HIGHEST_CELSIUS = 45  # A higher figure with no unit is Fahrenheit.


class Guess(NamedTuple):
    """What the encoder makes of words that name no occasion."""

    occasion: Setting | None = None  # the listed one that they are much like
    polish: float | None = None  # how smart they sound
    weather: Setting | None = None  # if they sound hot or cold, as a place's name can


NO_GUESS = Guess()


@dataclass(frozen=True)
class Brief:
    request: Request  # less the refusals and unread limits that became manners
    occasion: Setting | None = None
    is_guessed: bool = False  # The words name no listed occasion, and this is the nearest.
    weather: Setting | None = None
    others: tuple[Setting, ...] = ()  # rain, and manners
    guess: Guess = NO_GUESS
    says_more: bool = False  # Some of its words are in no setting and not in the vocabulary.

    @property
    def named(self) -> list[Setting]:
        return [setting for setting in (self.occasion, self.weather, *self.others) if setting]

    @property
    def settings(self) -> list[Setting]:
        """Those named, and what stands in for an occasion or a weather that is not."""
        occasion = self.occasion or self._stand_in
        usual = occasions.WEATHERS.get(occasion.weather, occasions.ANY_WEATHER)
        return [occasion, self.weather or self.guess.weather or usual, *self.others]

    @property
    def _stand_in(self) -> Setting:
        if self.guess.polish is None:
            return occasions.ANY_OCCASION
        is_smart = self.guess.polish > _SMART
        return occasions.OCCASIONS["Smart casual"] if is_smart else occasions.PRACTICAL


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
        occasion=named or guessed.occasion or _if_borne_out(hint, guessed),
        is_guessed=guessed.occasion not in (None, hint),
        guess=guessed,
        weather=_weather_in_degrees(request.words) or _first(occasions.WEATHERS, found),
        others=tuple(s for s in (occasions.RAIN, *occasions.MANNERS.values()) if s in found),
        says_more=says_more,
    )


def _first(table: dict[str, Setting], found: Collection[Setting]) -> Setting | None:
    return next((setting for setting in table.values() if setting in found), None)


def _if_borne_out(hint: Setting | None, guess: Guess) -> Setting | None:
    """A book club is not a party, since it does not sound as smart as one."""
    if hint and hint.polish and guess.polish is not None:
        return hint if abs(hint.polish.ideal - guess.polish) < _AS_SMART else None
    return hint


def _weather_in_degrees(text: str) -> Setting | None:
    """A figure is a temperature if it has a unit, or is below zero."""
    for found in _DEGREES.finditer(text):
        if found["minus"] or found["degrees"] or found["unit"]:
            degrees = int(found["figure"]) * (-1 if found["minus"] else 1)
            unit = found["unit"] or ("f" if degrees > _HIGHEST_CELSIUS else "c")
            return occasions.weather_at((degrees - 32) / 1.8 if unit == "f" else degrees)
    return None
