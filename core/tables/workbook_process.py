"""Print the table of the workbook on standard input, a JSON line for each row.

Calamine lays out a whole sheet in memory before its size can be asked, and one stray cell makes
that gigabytes. So it runs in this process of its own, under a memory limit.
"""

import datetime
import json
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

# Exit statuses. Any other failure is for want of memory.
DAMAGED = 3
TOO_MANY_CELLS = 4


def main(most_bytes: int, most_cells: int) -> int:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # A lower limit is in force, or this is macOS, which takes none.
        resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes))
    try:
        sheet = _choose_sheet(CalamineWorkbook.from_filelike(sys.stdin.buffer))
    except (CalamineError, NotImplementedError, OSError, ValueError) as error:
        return TOO_MANY_CELLS if "Cell limit" in str(error) else DAMAGED
    if sheet and sheet.height * sheet.width > most_cells:
        return TOO_MANY_CELLS
    if sheet:
        sys.stdout.writelines(f"{json.dumps(record)}\n" for record in _records(sheet))
    return 0


def _choose_sheet(workbook: CalamineWorkbook) -> CalamineSheet | None:
    """The first visible sheet that holds a table; a cover sheet of notes is passed over."""
    first_filled = None
    for listed in workbook.sheets_metadata:
        if listed.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(listed.name, load_merged_cells=False)
            if sheet.height > 1 and sheet.width > 1:
                return sheet
            first_filled = first_filled or (sheet if sheet.height else None)
    return first_filled


def _records(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(rows, 1):
        if cells.count("") < len(cells):
            yield number, list(map(_cell_text, cells))


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, which hides binary noise such as 19.990000000000002.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, CellError):
        return value.value
    return str(value)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
