"""Lay out a weekly bar chart, for a template to draw as SVG."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

from stylist.staff.rates import FEWEST_FOR_A_RATE

TALLEST = 110
BASELINE = 130


class Bar(NamedTuple):
    """Across, in per cent of the plot's width; down, in pixels."""

    monday: date
    label: str
    description: str
    left: str
    middle: str
    top: int
    height: int


def count_bars(
    mondays: Sequence[date], counts: Sequence[int], describe: Callable[[int], str] = "{:,}".format
) -> list[Bar]:
    most = max(*counts, 1)
    return _lay_out(mondays, [(count / most, _short(count), describe(count)) for count in counts])


def rate_bars(mondays: Sequence[date], parts: Sequence[int], wholes: Sequence[int]) -> list[Bar]:
    """A full bar is 100%. A week with too few to count has no bar and no label."""
    return _lay_out(
        mondays,
        [
            (part / whole, f"{part / whole:.0%}", f"{part:,} of {whole:,}")
            if whole >= FEWEST_FOR_A_RATE
            else (0, "", f"{part:,} of {whole:,}" if whole else "none")
            for part, whole in zip(parts, wholes, strict=True)
        ],
    )


def _lay_out(mondays: Sequence[date], weeks: Sequence[tuple[float, str, str]]) -> list[Bar]:
    pitch = 100 / len(mondays)
    bars = []
    for index, (monday, (size, label, description)) in enumerate(zip(mondays, weeks, strict=True)):
        height = max(round(size * TALLEST), 1) if size else 0
        left, middle = (f"{(index + offset) * pitch:.2f}%" for offset in (0.14, 0.5))
        bars.append(Bar(monday, label, description, left, middle, BASELINE - height, height))
    return bars


def _short(count: int) -> str:
    """Four characters at most, to fit over a bar on a phone."""
    if count < 1000:
        return str(count or "")
    size, unit = (count / 1e3, "k") if count < 999_500 else (count / 1e6, "m")
    return f"{size:.1f}{unit}" if size < 9.95 else f"{size:.0f}{unit}"
