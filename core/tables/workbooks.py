"""The rows of an XLSX, XLS, XLSB or ODS workbook."""

import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import msgspec

from core.tables import workbook_process
from core.tables.limits import (
    MAX_ROW_LENGTH,
    MAX_WORKBOOK_CELLS,
    MAX_WORKBOOK_MEMORY,
    check_count,
    check_table_size,
)
from core.tables.problems import UnreadableFile
from core.tables.zips import open_zip

_DAMAGED = "This is a damaged or locked workbook, or a ZIP. Save the table as XLSX or CSV."
_TOO_LARGE = (
    f"The workbook is too large: a sheet may span {MAX_WORKBOOK_CELLS:,} cells, and take 1 GB once"
    " opened. If the table is smaller, a stray cell lies far below or beside it: Ctrl+End goes"
    " there. Delete that, or save the table as CSV."
)


def workbook_records(path: Path) -> Iterator[tuple[int, list[str]]]:
    _check_unpacked_size(path)
    # With -P, this package's modules are not taken for the standard library's of the same name.
    program = [sys.executable, "-P", workbook_process.__file__]
    with (
        path.open("rb") as file,
        subprocess.Popen(
            [*program, str(MAX_WORKBOOK_MEMORY), str(MAX_WORKBOOK_CELLS)],
            stdin=file,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process,
    ):
        for line in process.stdout or ():
            check_count(len(line), MAX_ROW_LENGTH, "characters in one row")
            if line.endswith(b"\n"):  # Otherwise the process died in the middle of it.
                number, cells = msgspec.json.decode(line)
                yield number, cells
    if process.returncode:
        is_damaged = process.returncode == workbook_process.DAMAGED
        raise UnreadableFile(_DAMAGED if is_damaged else _TOO_LARGE)


def _check_unpacked_size(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return
    try:
        with path.open("rb") as file:
            check_table_size(sum(member.file_size for member in open_zip(file).infolist()))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise UnreadableFile(_DAMAGED) from error
