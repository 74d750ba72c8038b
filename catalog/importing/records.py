"""The rows of a CSV, a workbook or an XML feed, as lists of text, before any is the header."""

import csv
import datetime
import math
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

import charset_normalizer
from defusedxml import DefusedXmlException, ElementTree
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from catalog.importing.drafts import UnreadableFile

Record = tuple[int, list[str]]  # the row's number as the user sees it, and its cells

MAX_WORKBOOK_BYTES = 2 * 1024**3

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# What spreadsheets write, surest first.
_ENCODINGS = [
    "utf_8",
    "utf_32",
    "utf_16",
    "cp1252",
    "cp1250",
    "cp1251",
    "mac_roman",
    "cp932",
    "gb18030",
]
_CLEARLY_MESSIER = 0.2
_FEWEST_TELLING_BYTES = 4
_NOT_A_TABLE = "This is not a table or a feed. Save it as CSV (UTF-8) or XLSX."
_SAMPLE_LINES = 200
_FEED_ITEMS = ("item", "entry", "product")
_END = "\x00end of file"

csv.field_size_limit(16 * 1024**2)


def read_records(path: Path) -> Iterator[Record]:
    """Judge the file by its content: people save CSV as .xls and feeds as .txt."""
    with path.open("rb") as file:
        start = file.read(256)
    if start.startswith(_WORKBOOK_SIGNATURES):
        return _workbook_records(path)
    if start.replace(b"\x00", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<"):
        return _feed_records(path)
    return _text_records(path)


def _text_records(path: Path) -> Iterator[Record]:
    with path.open(encoding=_encoding_of(path), errors="replace", newline="") as file:
        sample = [file.readline().removeprefix("\ufeff"), *islice(file, _SAMPLE_LINES)]
        if "\x00" in sample[0]:
            raise UnreadableFile(_NOT_A_TABLE)
        if sample[0].lower().startswith("sep=") and sample[0][4:5] in tuple(",;\t|"):
            delimiter = sample.pop(0)[4]
        else:
            delimiter = _choose_delimiter(sample)
        yield from _parse(chain(sample, file), delimiter)


def _encoding_of(path: Path) -> str:
    fitting = charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=10)
    if not fitting:
        raise UnreadableFile(_NOT_A_TABLE)
    # The library's own favourite takes Western text for Central European or Japanese.
    can_judge = len(set(fitting[0].raw.translate(None, bytes(range(128))))) >= _FEWEST_TELLING_BYTES
    limit = min(match.chaos for match in fitting) + _CLEARLY_MESSIER if can_judge else math.inf
    plausible = [match for match in fitting if match.chaos < limit or "utf" in match.encoding]
    return min((name for m in plausible for name in m.could_be_from_charset), key=_ENCODINGS.index)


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
        for number, cells in enumerate(sheet.iter_rows(), 1):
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
    for child in item:
        text = (child.text or "").strip() or child.get("href", "")
        texts.setdefault(_local_name(child), {})[text] = None
    return {name: "\n".join(filter(None, found)) for name, found in texts.items()}


def _local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()
