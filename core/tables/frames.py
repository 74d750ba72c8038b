"""Read any table that people save into a frame of text."""

import re
import sys
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from core.disk import is_disk_full
from core.tables.csv_output import unescape_cell
from core.tables.limits import MAX_COLUMNS, MAX_HEADER_LENGTH, WHOLE_TABLE, Limits, check_count
from core.tables.problems import RowProblem, TooLarge, UnreadableFile
from core.tables.records import Record, read_records

OVERFLOW = "(beyond the last column)"

_HEADER_SEARCH_ROWS = 25
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\ufeff\u200b]")
_FIGURE = re.compile(r"[\W\d]*\d[\W\d]*|\d{4}-\d\d-\d\d.*")


class _CleanCells(dict[str, str]):
    """Cleans each distinct text once, and keeps one copy of it however many cells hold it."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes, self._bytes = most_bytes, 0

    def __missing__(self, raw: str) -> str:
        text = raw if raw.isprintable() else _INVISIBLE.sub("", raw.replace("\r\n", "\n"))
        text = unicodedata.normalize("NFC", text).strip()
        self[raw] = text = unescape_cell(text).strip() if text.startswith(("'", "=")) else text
        self._bytes += sys.getsizeof(raw)
        if self._bytes > self._most_bytes:
            raise TooLarge(f"{self._most_bytes // 10**6} MB of different texts")
        return text


def read_table(
    path: Path | str,
    *,
    limits: Limits = WHOLE_TABLE,
    only: Collection[str] | None = None,
    encoding: str = "",
    headerless: bool = False,
) -> pd.DataFrame:
    """A CSV, TSV, workbook or XML feed as trimmed text, indexed by the row numbers users see.

    Titles above the header and empty rows are left out. `only` names the columns to keep. Cells
    beyond the header's last column come in an extra one: see `drop_overflowing`.
    """
    return _read(Path(path), None, limits, only, encoding, headerless)


def preview_table(
    path: Path | str, *, rows: int = 200, encoding: str = "", headerless: bool = False
) -> pd.DataFrame:
    """The first rows of `read_table`, for guessing columns and showing samples."""
    return _read(Path(path), rows, WHOLE_TABLE, None, encoding, headerless).drop(
        columns=OVERFLOW, errors="ignore"
    )


def drop_overflowing(table: pd.DataFrame) -> tuple[pd.DataFrame, list[RowProblem]]:
    """Set aside rows with more cells than the header, whose values may be in the wrong columns."""
    if OVERFLOW not in table:
        return table, []
    overflowing = table[OVERFLOW] != ""
    message = "It has more cells than the header. Put quotes around text that holds the separator."
    problems = [RowProblem(row, message) for row in table.index[overflowing]]
    return table[~overflowing].drop(columns=OVERFLOW), problems


def map_distinct(column: pd.Series, convert: Callable[[Any], Any]) -> pd.Series:
    """`convert` applied to a column, called once for each distinct value."""
    codes, distinct = pd.factorize(column.to_numpy(dtype=object), use_na_sentinel=False)
    converted = np.fromiter(map(convert, distinct), dtype=object, count=len(distinct))
    return pd.Series(converted[codes], index=column.index, dtype=object)


def convert_cells(
    column: pd.Series, read: Callable[[Any], Any]
) -> tuple[pd.Series, dict[int, str]]:
    """Like `map_distinct`. Where `read` raises ValueError, gives None and the cause by row."""
    causes = {}

    def attempt(cell: Any) -> Any:
        try:
            return read(cell)
        except ValueError as error:
            causes[cell] = str(error)
            return None

    values = map_distinct(column, attempt)
    failed = column[column.isin(causes)]
    return values, {row: causes[cell] for row, cell in zip(failed.index, failed, strict=True)}


def _read(
    path: Path,
    first_rows: int | None,
    limits: Limits,
    only: Collection[str] | None,
    encoding: str,
    headerless: bool,
) -> pd.DataFrame:
    try:
        records = (
            record for record in read_records(path, encoding) if any(map(str.strip, record[1]))
        )
        top = list(islice(records, _HEADER_SEARCH_ROWS))
        if not top:
            raise UnreadableFile("The file is empty.")
        if headerless:
            blanks = [""] * max(len(cells) for _, cells in top)
            return _build_frame(blanks, islice(chain(top, records), first_rows), limits, only)
        position = _find_header([cells for _, cells in top])
        header = top[position][1]
        # A header comes again where two exports were joined.
        body = (record for record in chain(top[position + 1 :], records) if record[1] != header)
        return _build_frame(header, islice(body, first_rows), limits, only)
    except OSError as error:
        if is_disk_full(error):
            raise
        raise UnreadableFile(f"{path.name} cannot be opened: {error.strerror}.") from error


def _find_header(rows: list[list[str]]) -> int:
    """The first row that is about as full as any, and holds words rather than figures."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    widest = max(map(len, filled))
    for position, cells in enumerate(filled):
        words = {cell for cell in cells if not _FIGURE.fullmatch(cell)}
        if len(words) > 0.6 * widest:
            return position
    return next(position for position, cells in enumerate(filled) if len(cells) > 1 or widest == 1)


def _build_frame(
    header: list[str], body: Iterable[Record], limits: Limits, only: Collection[str] | None
) -> pd.DataFrame:
    width = len(header)
    check_count(sum(map(bool, header)), MAX_COLUMNS, "columns")
    clean = _CleanCells(limits.text_bytes).__getitem__
    names = list(islice(_column_names(map(clean, header)), MAX_COLUMNS))
    kept = [index for index, name in enumerate(names) if only is None or name in only]
    most_rows = min(limits.rows, limits.cells // max(len(kept), 1))
    numbers, overflow = [], {}

    def kept_cells() -> Iterator[Iterable[str]]:
        for number, row in islice(body, most_rows + 1):
            if len(row) < width:
                row += [""] * (width - len(row))
            elif len(row) > width and (extra := " ".join(row[width:]).strip()):
                overflow[number] = clean(extra)
            numbers.append(number)
            yield row[:width] if len(kept) == width else map(row.__getitem__, kept)

    cells = np.fromiter(map(clean, chain.from_iterable(kept_cells())), dtype=object)
    check_count(len(numbers), limits.rows, "rows")
    check_count(len(cells), limits.cells, "cells")
    grid = cells.reshape(len(numbers), len(kept))
    table = pd.DataFrame(grid, numbers, [names[i] for i in kept], dtype=object, copy=False)
    if overflow:
        table[OVERFLOW] = [overflow.get(number, "") for number in numbers]
    unused = [names[i] for i in kept if not header[i].strip() and not table[names[i]].any()]
    return table.drop(columns=unused)


def _column_names(header: Iterable[str]) -> Iterator[str]:
    """Each column's own name: blank and repeated headers get a number."""
    seen = {OVERFLOW}
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.split())[:MAX_HEADER_LENGTH] or f"Column {position}"
        while name in seen:
            name = f"{name} ({position})"
        seen.add(name)
        yield name
