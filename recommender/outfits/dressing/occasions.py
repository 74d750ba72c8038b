"""The occasions and weathers that a prompt can name, read from `occasions.toml`."""

import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.dressing.phrases import Phrases, listed


class Range(NamedTuple):
    least: float
    ideal: float
    most: float


@dataclass(frozen=True, eq=False)
class Setting:
    """An occasion, a weather or a manner of dress. `occasions.toml` explains each entry."""

    name: str
    words: str = ""
    hints: str = ""
    refused: str = ""
    pictured: str = ""
    shoes: str = ""
    unlike: str = ""
    polish: Range | None = None
    warmth: Range | None = None
    suits: tuple[str, ...] = ()
    allows: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    never: tuple[str, ...] = ()
    with_slots: tuple[Slot, ...] = ()
    without_slots: tuple[Slot, ...] = ()
    extra_slots: tuple[Slot, ...] = ()
    weather: str = ""
    tagged: str = ""


def _read_setting(entry: dict[str, Any], base: Setting | None = None) -> Setting:
    base, fields = base or Setting(""), {}
    for key, value in entry.items():
        if key in ("suits", "allows", "avoid", "never"):
            fields[key] = (*getattr(base, key), *listed(value))
        elif key in ("with", "without", "extra"):
            fields[f"{key}_slots"] = tuple(Slot[name.upper()] for name in listed(value))
        elif key != "based_on":
            fields[key] = Range(*value) if key in ("polish", "warmth") else value
    return replace(base, **{"hints": ""} | fields)  # type: ignore[arg-type]


def _read_settings(entries: list[dict[str, Any]]) -> dict[str, Setting]:
    bases = {entry["name"]: _read_setting(entry) for entry in entries}
    return {e["name"]: _read_setting(e, bases.get(e.get("based_on"))) for e in entries}


_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
OCCASIONS = _read_settings(_TABLES["occasion"])
WEATHERS = _read_settings(_TABLES["weather"])
RAIN = _read_setting(_TABLES["rain"])
ANY_OCCASION = _read_setting(_TABLES["any_occasion"])
PRACTICAL = _read_setting(_TABLES["practical_occasion"])
ANY_WEATHER = _read_setting(_TABLES["any_weather"])
MANNERS = _read_settings(_TABLES["manner"])
SETTINGS = (*OCCASIONS.values(), *WEATHERS.values(), RAIN, *MANNERS.values())
PICTURED_SETTINGS = tuple(
    s for s in (*SETTINGS, ANY_OCCASION, PRACTICAL, ANY_WEATHER) if s.pictured
)

SETTING_WORDS = Phrases(
    {setting: setting.words for setting in SETTINGS},
    decoys="""hot pink, hot pants, cold shoulder, up to date, sun dress, court shoes, will work,
        to match, box office, with a cold, got a cold, have a cold""",
)
HINTS = Phrases({occasion: occasion.hints for occasion in OCCASIONS.values()})
REFUSED_WORDS = Phrases({manner: manner.refused for manner in MANNERS.values()})


def settings_in(name: str) -> list[Setting]:
    """Those that a look, a label or a value is named after."""
    return SETTING_WORDS.find(name) or HINTS.find(name)


def weather_at(celsius: float) -> Setting:
    if celsius <= 0:
        return WEATHERS["Snow and ice"]
    name = "Cold" if celsius < 8 else "Cool" if celsius < 16 else "Mild" if celsius < 23 else "Hot"
    return WEATHERS[f"{name} weather"]
