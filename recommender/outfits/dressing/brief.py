"""The occasion, weather and manner of dress in a request: "a rainy Friday at the office"."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from catalog.language.requests import Request
from catalog.language.spelling import stems
from recommender.outfits.dressing import occasions
from recommender.outfits.dressing.occasions import Setting

_DEGREES = re.compile(r"((?:-|minus )?\b\d{1,3}) ?(?:° ?|degrees? ?|(?=[cf]\b))(c|f)?")
_HIGHEST_CELSIUS = 45  # A higher figure with no unit is Fahrenheit.


@dataclass(frozen=True)
class Brief:
    request: Request  # less the refusals and unread limits that became manners
    occasion: Setting | None = None
    is_guessed: bool = False  # The words name no listed occasion, and this is the nearest.
    weather: Setting | None = None
    others: tuple[Setting, ...] = ()  # rain, and manners
    says_more: bool = False  # than its settings and the vocabulary can

    @property
    def named(self) -> list[Setting]:
        return [setting for setting in (self.occasion, self.weather, *self.others) if setting]

    @property
    def settings(self) -> list[Setting]:
        """Those named, and what stands in for an occasion or a weather that is not."""
        stand_in = occasions.UNKNOWN_OCCASION if self.says_more else occasions.ANY_OCCASION
        occasion = self.occasion or stand_in
        usual = occasions.WEATHERS.get(occasion.weather, occasions.ANY_WEATHER)
        return [occasion, self.weather or usual, *self.others]


def read_brief(
    request: Request, guess: Callable[[str], Setting | None] = lambda words: None
) -> Brief:
    """`guess` places words that name no listed occasion."""
    found = set(occasions.SETTING_WORDS.find(request.words))
    refused = {
        refusal: occasions.REFUSED_WORDS.find(refusal.things[-1].words)
        for refusal in request.refusals
    }
    unread = {words: occasions.REFUSED_WORDS.find(words) for words in request.unread}
    found.update(*refused.values(), *unread.values())

    listed = next((setting for setting in occasions.OCCASIONS.values() if setting in found), None)
    known = {stem for setting in found for stem in stems(setting.words)}
    says_more = not known.issuperset(request.free_words)
    guessed = guess(request.words) if says_more and not listed else None
    weathers = (setting for setting in occasions.WEATHERS.values() if setting in found)
    return Brief(
        request=replace(
            request,
            refusals=tuple(refusal for refusal, manners in refused.items() if not manners),
            unread=tuple(words for words, manners in unread.items() if not manners),
        ),
        occasion=listed or guessed,
        is_guessed=guessed is not None,
        weather=_weather_in_degrees(request.words) or next(weathers, None),
        others=tuple(s for s in (occasions.RAIN, *occasions.MANNERS.values()) if s in found),
        says_more=says_more,
    )


def _weather_in_degrees(text: str) -> Setting | None:
    if not (found := _DEGREES.search(text)):
        return None
    degrees = int(found[1].replace("minus ", "-"))
    is_fahrenheit = found[2] == "f" or (not found[2] and degrees > _HIGHEST_CELSIUS)
    return occasions.weather_at((degrees - 32) / 1.8 if is_fahrenheit else degrees)
