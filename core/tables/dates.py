"""Read a column of dates. Whether 01/02/2024 is in January shows in the other rows."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, tzinfo

from dateutil import parser

from core.tables.problems import UnreadableFile

_DAY_AND_MONTH = re.compile(r"(\d\d?)([./-])(\d\d?)\2\d\d")
_HAS_A_YEAR = re.compile(r"\d{4}|\d\d?[./-]\w+[./-]\d\d")


class DateReader:
    def __init__(self, texts: Iterable[str], zone: tzinfo) -> None:
        """`zone` is that of times which name none."""
        self._zone = zone
        dates = [match for text in texts if (match := _DAY_AND_MONTH.match(text))]
        self._day_first = any(int(date[1]) > 12 or date[2] == "." for date in dates)
        month_first = any(int(date[3]) > 12 for date in dates)
        doubtful = next((date for date in dates if int(date[1]) != int(date[3])), None)
        if doubtful and self._day_first == month_first:
            raise UnreadableFile(
                f"The dates do not show whether “{doubtful.string[:30]}” starts with the day or "
                "the month. Write them as 2030-12-31."
            )

    def read(self, text: str) -> datetime | None:
        """The moment in UTC, or None for a blank. Raises ValueError, worded for staff."""
        if not text:
            return None
        try:
            moment = self._parse(text)
            return (moment if moment.tzinfo else moment.replace(tzinfo=self._zone)).astimezone(UTC)
        except (ValueError, OverflowError) as error:
            raise ValueError("Its date cannot be read. Write it as 2030-12-31.") from error

    def _parse(self, text: str) -> datetime:
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            if text.isdecimal() or not _HAS_A_YEAR.search(text):
                raise
        return parser.parse(text, dayfirst=self._day_first)
