"""Read a column of dates. Whether 01/02/2024 is in January shows in the other rows."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta, tzinfo
from functools import cache, lru_cache

from babel.dates import get_month_names
from dateutil import parser

from core.tables.cells import NO_VALUE, plain_words
from core.tables.problems import AmbiguousDates

_DAY_AND_MONTH = re.compile(r"(?:[^\W\d]+\W+)?(\d\d?)([./-])(\d\d?)\2\d\d")
_ZERO_DATE = re.compile(r"0000-00-00[ T0:.]*")  # MySQL's blank
_SPREADSHEET_DAYS = re.compile(r"[345]\d{4}(?:\.\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_UNIX_TIME = re.compile(r"1\d{9}(?:\d{3})?")
_TIME = re.compile(r"\d:\d\d|\dT\d|\d ?[ap]m\b|^\d{5}\.\d|^\d{10}", re.I)
_CLOCK = re.compile(r"T?(\d\d?:\d\d.*)")
_LANGUAGES = ("de", "fr", "es", "it", "nl", "en")
_FILLERS = {"de", "um", "a", "om", "alle"}
_ZONE_HOURS = {"UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "AEST": 10, "AEDT": 11}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6}
_ZONE_HOURS |= {"PST": -8, "PDT": -7}
# A date is whole if it reads the same whichever of these fills its gaps.
_GAP_FILLERS = datetime(2000, 1, 1), datetime(2004, 3, 3)  # noqa: DTZ001


def has_time(text: str) -> bool:
    """Whether a date's text gives more than the day."""
    return bool(_TIME.search(text))


class DateReader:
    def __init__(self, texts: Iterable[str], zone: tzinfo, day_first: bool | None = None) -> None:
        """`zone` is that of times which name none. `day_first` counts where no row shows it."""
        self._zone = zone
        dates = [match for text in texts if (match := _DAY_AND_MONTH.match(text))]
        shows_day = any(int(date[1]) > 12 >= int(date[3]) for date in dates)
        shows_month = any(int(date[3]) > 12 >= int(date[1]) for date in dates)
        if shows_day != shows_month:
            day_first = shows_day
        elif day_first is None and not shows_day and any(date[2] == "." for date in dates):
            day_first = True
        doubtful = next((d for d in dates if 12 >= int(d[1]) != int(d[3]) <= 12), None)
        if doubtful and day_first is None:
            raise AmbiguousDates(doubtful.string[:30])
        self._day_first = bool(day_first)

    def read(self, text: str) -> datetime | None:
        """The moment in UTC, or None for a blank. Raises ValueError, worded for staff."""
        if text.lower() in NO_VALUE or _ZERO_DATE.fullmatch(text):
            return None
        try:
            moment = self._parse(text)
            return (moment if moment.tzinfo else moment.replace(tzinfo=self._zone)).astimezone(UTC)
        except (ValueError, OverflowError) as error:
            raise ValueError(
                f"The date “{text[:30]}” cannot be read. Write it as 2030-12-31."
            ) from error

    def _parse(self, text: str) -> datetime:
        if _SPREADSHEET_DAYS.fullmatch(text):
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text) * 86_400))
        if _UNIX_TIME.fullmatch(text):
            return datetime.fromtimestamp(int(text[:10]), UTC)
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            if text.isdecimal() or len(text) > 60:
                raise
        # Days and times repeat far more often than their pairs, and dateutil is slow.
        if clock := _CLOCK.search(text):
            day = _parse_day(text[: clock.start()], self._day_first)
            return datetime.combine(day, _parse_clock(clock[1]))
        return _parse_day(text, self._day_first)


@lru_cache(20_000)
def _parse_day(text: str, day_first: bool) -> datetime:
    english = re.sub(r"[^\W\d]+\.?", _in_english, text)
    day_first = day_first and not text[:4].isdecimal()
    one, other = (
        parser.parse(english, default=default, dayfirst=day_first) for default in _GAP_FILLERS
    )
    if one != other:
        raise ValueError("It lacks a day, a month or a year.")
    return one


@lru_cache(100_000)
def _parse_clock(text: str) -> time:
    # dateutil follows POSIX, where GMT+2 is two hours behind.
    plain = re.sub(r"(?:GMT|UTC)(?=[+-]\d)| Uhr", "", text)
    return parser.parse(plain, tzinfos=_offset).timetz()


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        if name not in _ZONE_HOURS:
            raise ValueError("Its time zone is not known.")
        return _ZONE_HOURS[name] * 3600
    return seconds


def _in_english(word: re.Match[str]) -> str:
    plain = plain_words(word[0])
    return "" if plain in _FILLERS else _months().get(plain, word[0])


@cache
def _months() -> dict[str, str]:
    english = get_month_names("abbreviated", locale="en")
    return {
        plain_words(name): english[number]
        for language in _LANGUAGES
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }
