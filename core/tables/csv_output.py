"""Write CSV that a spreadsheet will not run as formulas, and read such cells back."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
# Spreadsheets and shop systems also put an apostrophe before digits, to keep leading zeros.
_MARKED_AS_TEXT = re.compile(r"'+(?:\s*[=+\-@]|[\t\r]|[\d.,]+$)")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


def escape_cell(value: object) -> str:
    """Mark as text whatever could run as a formula. A negative number stays a number."""
    text = "" if value is None else str(value)
    if (_FORMULA.match(text) and not _NUMBER.fullmatch(text)) or _MARKED_AS_TEXT.match(text):
        return "'" + text
    return text


def unescape_cell(text: str) -> str:
    if _MARKED_AS_TEXT.match(text):
        return text[1:]
    if formula := _TEXT_FORMULA.fullmatch(text):
        return formula[1]
    return text


def csv_lines(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """The lines of a CSV file, one at a time, for a response or a stream."""
    line = io.StringIO()
    writer = csv.writer(line)

    def render(row: Iterable[object]) -> str:
        line.seek(0)
        line.truncate()
        writer.writerow(map(escape_cell, row))
        return line.getvalue()

    yield render(header)
    yield from map(render, rows)
