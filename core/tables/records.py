"""The rows of a CSV, a workbook or an XML feed, as lists of text, before any is the header."""

import csv
from collections import Counter, deque
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

import chardet

from core.tables.feeds import feed_records
from core.tables.limits import MAX_COLUMNS, MAX_ROW_LENGTH, check_table_size
from core.tables.problems import TooLarge, UnreadableFile, WrongEncoding
from core.tables.workbooks import workbook_records

Record = tuple[int, list[str]]  # the row's number as the user sees it, and its cells

# What spreadsheets write. Pages offer these, and commands take any that Python knows.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-32": "UTF-32",
    "cp1252": "Western European (Windows)",
    "mac_roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "gb18030": "Chinese",
}

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Cyrillic and Central European are left out, since short Western text gets mistaken for them.
_DETECTED_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "cp932", "gb18030"]
_SAMPLE_BYTES = 128 * 1024
_NOT_A_TABLE = "This is not a table or a feed. Save it as CSV (UTF-8) or XLSX."
_SAMPLE_LINES = 200
_SPREADSHEET_WIDTH = 16_384  # A row may be padded with empty cells as far as this.
_END = "\x00end of file"

csv.field_size_limit(2 * MAX_ROW_LENGTH)


def read_records(path: Path, encoding: str = "") -> Iterator[Record]:
    """Judge the file by its content: people save CSV as .xls and feeds as .txt."""
    check_table_size(path.stat().st_size)
    if _is_workbook(path):
        return workbook_records(path)
    if _is_xml(path):
        return feed_records(path)
    return _text_records(path, encoding or detect_encoding(path))


def detect_encoding(path: Path) -> str:
    """The likeliest encoding of a text file, or "" for a workbook or XML, which name their own."""
    check_table_size(path.stat().st_size)
    if _is_workbook(path) or _is_xml(path):
        return ""
    with path.open("rb") as file:
        # ASCII fits every encoding, so the sample is the first block with anything else in it.
        blocks = iter(partial(file.read, _SAMPLE_BYTES), b"")
        sample = next((block for block in blocks if not block.isascii()), b"")
    found = chardet.detect(sample, include_encodings=_DETECTED_ENCODINGS, compat_names=False)
    return (found["encoding"] or "utf-8").removesuffix("-sig")


def ends_with_line_break(path: Path) -> bool:
    """A text file that does not may have been cut off. A cut workbook or XML cannot be read."""
    if _is_workbook(path) or _is_xml(path):
        return True
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 4))
        return file.read().rstrip(b"\x00").endswith((b"\n", b"\r"))


def find_cut_row(path: Path, encoding: str = "") -> int | None:
    """The last row's number, if the file stops before that row has as many cells as the others."""
    if ends_with_line_break(path):
        return None
    filled = ((number, len(cells)) for number, cells in read_records(path, encoding) if any(cells))
    *others, (number, last) = deque(filled, _SAMPLE_LINES)
    widths = {width for _, width in others}
    return number if len(others) > 1 and len(widths) == 1 and last < min(widths) else None


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(256)


def _is_workbook(path: Path) -> bool:
    return _start_of(path).startswith(_WORKBOOK_SIGNATURES)


def _is_xml(path: Path) -> bool:
    start = _start_of(path).replace(b"\x00", b"")
    return start.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<")


def _text_records(path: Path, encoding: str) -> Iterator[Record]:
    try:
        with path.open(encoding=encoding, newline="") as file:
            sample = _first_lines(file)
            if "\x00" in sample[0]:
                raise UnreadableFile(_NOT_A_TABLE)
            if sample[0].lower().startswith("sep=") and sample[0][4:5] in tuple(",;\t|"):
                delimiter = sample.pop(0)[4]
            else:
                delimiter = _choose_delimiter(sample)
            yield from _parse(chain(sample, _lines(file)), delimiter)
    except UnicodeError as error:
        raise WrongEncoding(
            f"This is not a table, or its text is not in {ENCODINGS.get(encoding, encoding)}. Save"
            " it as CSV (UTF-8) or XLSX, or name its encoding on its page or with --encoding."
        ) from error


def _lines(file: IO[str]) -> Iterator[str]:
    """A line that is too long is cut, so that it can be refused without being held."""
    return iter(partial(file.readline, MAX_ROW_LENGTH + 2), "")


def _first_lines(file: IO[str]) -> list[str]:
    sample = [next(_lines(file), "").removeprefix("\ufeff")]
    for line in _lines(file):
        sample.append(line)
        if len(sample) > _SAMPLE_LINES or sum(map(len, sample)) > MAX_ROW_LENGTH:
            break
    return sample


def _parse(lines: Iterator[str], delimiter: str) -> Iterator[Record]:
    number = length = 0

    def measured() -> Iterator[str]:
        nonlocal length
        for line in lines:
            length += len(line)
            if length > MAX_ROW_LENGTH:
                raise UnreadableFile(
                    f"Row {number + 1} is longer than {MAX_ROW_LENGTH:,} characters, or opens a"
                    ' quotation mark (") that is never closed.'
                )
            yield line
        yield _END  # An unclosed quote swallows the rest of the file, and with it this mark.

    try:
        for cells in csv.reader(measured(), delimiter=delimiter, skipinitialspace=True):
            if cells and cells[-1].endswith(_END):
                if cells == [_END]:
                    return
                break
            if len(cells) > _SPREADSHEET_WIDTH:
                raise TooLarge(f"{MAX_COLUMNS:,} columns")
            number, length = number + 1, 0
            yield number, cells
    except csv.Error:
        pass
    raise UnreadableFile(f'Row {number + 1} opens a quotation mark (") that is never closed.')


def _choose_delimiter(sample: list[str]) -> str:
    """The mark that splits the most rows, and most evenly."""
    lines = [line[:100_000] for line in sample if line.strip()][:100]

    def merit(delimiter: str) -> tuple[int, int]:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width, even = max(widths.items(), key=lambda pair: pair[::-1], default=(0, 0))
        return widths.total() + even, width

    # A bar also parts several values in one cell, so it must show in the first line.
    return max(",;\t|" if lines and "|" in lines[0] else ",;\t", key=merit)
