from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from core.tables.dates import DateReader, has_time
from core.tables.problems import AmbiguousDates

MADRID = ZoneInfo("Europe/Madrid")


def read(text, *others, day_first=None):
    return DateReader([text, *others], MADRID, day_first).read(text)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-04 15:30",
        "2026-03-04 09:30:00 -0500",
        "2026-03-04 14:30:00 UTC",
        "2026/03/04 15:30",
        "Mar 4, 2026 3:30:00 PM",
        "Mar 4, 2026 9:30 a.m. EST",
        "Wed, 04 Mar 2026 16:30:00 GMT+2",
        "4. März 2026 um 15:30 Uhr",
        "4 de marzo de 2026 15:30",
        "04.03.2026 15:30",
        "04/03/26 15:30",
        "46085.6458333",
        "1772634600",
    ],
)
def test_one_moment_as_systems_and_people_write_it(text):
    assert read(text, "25/03/2026") == datetime(2026, 3, 4, 14, 30, tzinfo=UTC)
    assert has_time(text)


@pytest.mark.parametrize("text", ["2026-03-04", "4 mars 2026", "04.03.2026", "46085", "20260304"])
def test_a_day_starts_at_the_shops_midnight(text):
    assert read(text) == datetime(2026, 3, 4, tzinfo=MADRID)
    assert not has_time(text)


@pytest.mark.parametrize("text", ["", "n/a", "0000-00-00 00:00:00"])
def test_blanks(text):
    assert read(text) is None


@pytest.mark.parametrize("text", ["March 2026", "4 March", "soon", "12", "2026-03-04 10:00 XYZ"])
def test_a_gap_is_never_filled_in(text):
    with pytest.raises(ValueError, match="cannot be read"):
        read(text)


@pytest.mark.parametrize("others", [(), ("25/03/2026", "03/25/2026")])
def test_a_person_says_what_the_rows_do_not(others):
    with pytest.raises(AmbiguousDates, match="--day-first or --month-first"):
        read("04/03/2026", *others)
    assert read("04/03/2026 12:00", *others, day_first=True).month == 3
    assert read("04/03/2026 12:00", *others, day_first=False).month == 4


def test_the_rows_outrank_a_person():
    assert read("04/03/2026 12:00", "03/25/2026", day_first=True).month == 4
