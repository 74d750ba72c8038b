"""The rows of a CSV, a workbook or an XML feed, as lists of text, before any is the header."""

import csv
import datetime
import zipfile
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

import chardet
from defusedxml import DefusedXmlException, ElementTree
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from core.tables.problems import UnreadableFile, WrongEncoding

Record = tuple[int, list[str]]  # the row's number as the user sees it, and its cells

MAX_WORKBOOK_BYTES = 2 * 1024**3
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
_FEED_ITEMS = ("item", "entry", "product")
_GOOGLE_NAMESPACE = "base.google.com"
_END = "\x00end of file"

csv.field_size_limit(16 * 1024**2)


def read_records(path: Path, encoding: str = "") -> Iterator[Record]:
    """Judge the file by its content: people save CSV as .xls and feeds as .txt."""
    if _is_workbook(path):
        return _workbook_records(path)
    if _is_xml(path):
        return _feed_records(path)
    return _text_records(path, encoding or detect_encoding(path))


def detect_encoding(path: Path) -> str:
    """The likeliest encoding of a text file, or "" for a workbook or XML, which name their own."""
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
    filled = (record for record in read_records(path, encoding) if any(record[1]))
    *others, (number, last) = deque(filled, _SAMPLE_LINES)
    widths = {len(cells) for _, cells in others}
    return number if len(others) > 1 and len(widths) == 1 and len(last) < min(widths) else None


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
            sample = [file.readline().removeprefix("\ufeff"), *islice(file, _SAMPLE_LINES)]
            if "\x00" in sample[0]:
                raise UnreadableFile(_NOT_A_TABLE)
            if sample[0].lower().startswith("sep=") and sample[0][4:5] in tuple(",;\t|"):
                delimiter = sample.pop(0)[4]
            else:
                delimiter = _choose_delimiter(sample)
            yield from _parse(chain(sample, file), delimiter)
    except UnicodeError as error:
        raise WrongEncoding(
            f"This is not a table, or its text is not in {ENCODINGS.get(encoding, encoding)}. Save"
            " it as CSV (UTF-8) or XLSX, or name its encoding on its page or with --encoding."
        ) from error


def _parse(lines: Iterator[str], delimiter: str) -> Iterator[Record]:
    # An unclosed quote swallows the rest of the file, and with it the end mark.
    reader = csv.reader(chain(lines, [_END]), delimiter=delimiter, skipinitialspace=True)
    number = 0
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if cells == [_END]:
                    return
                break
            number += 1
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


def _workbook_records(path: Path) -> Iterator[Record]:
    """The first visible sheet that holds a table; a cover sheet of notes is passed over."""
    try:
        _refuse_oversized(path)
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
        raise UnreadableFile(
            "This is a damaged or locked workbook, or a ZIP. Save the table as XLSX or CSV."
        ) from error
    filled = [sheet for sheet in sheets if sheet.height]
    tables = [sheet for sheet in filled if sheet.height > 1 and sheet.width > 1]
    for sheet in (tables or filled)[:1]:
        rows: Iterable[Iterable[object]] = sheet.iter_rows(preserve_errors=True)
        for number, cells in enumerate(rows, 1):
            yield number, list(map(_cell_text, cells))


def _refuse_oversized(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise UnreadableFile("The workbook unpacks to more than 2 GB. Save it as CSV.")


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, which hides binary noise such as 19.990000000000002.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, CellError):
        return value.value
    return str(value)


def _feed_records(path: Path) -> Iterator[Record]:
    """A row for each item, and a column for each of its own elements, but not nested ones."""
    columns: dict[str, None] = {}
    items = []
    open_items = 0
    try:
        for event, element in ElementTree.iterparse(path, events=("start", "end")):
            if _local_name(element) not in _FEED_ITEMS:
                continue
            open_items += 1 if event == "start" else -1
            if not open_items:
                items.append(_feed_item(element))
                columns |= dict.fromkeys(items[-1])
                element.clear()
    except DefusedXmlException as error:
        raise UnreadableFile("The feed defines XML entities, which are not read.") from error
    except (ParseError, LookupError, ValueError) as error:
        raise UnreadableFile(f"The feed is not well-formed XML: {error}.") from error
    if not columns:
        raise UnreadableFile("The file holds no <item> or <entry>, so it is not a product feed.")
    yield 0, list(columns)
    for number, item in enumerate(items, 1):
        yield number, [item.get(column, "") for column in columns]


def _feed_item(item: Element) -> dict[str, str]:
    texts: dict[str, dict[str, None]] = {}
    # Atom has an id of its own, which says nothing of the product where Google's is given.
    googles = {_local_name(child) for child in item if _GOOGLE_NAMESPACE in child.tag}
    for child in item:
        if _local_name(child) in googles and _GOOGLE_NAMESPACE not in child.tag:
            continue
        text = (child.text or "").strip() or child.get("href", "")
        texts.setdefault(_local_name(child), {})[text] = None
    return {name: "\n".join(filter(None, found)) for name, found in texts.items()}


def _local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()
