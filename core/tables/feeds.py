"""The rows of an XML product feed."""

import marshal
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from core.tables.limits import MAX_COLUMNS, MAX_ROW_LENGTH, WHOLE_TABLE, check_count
from core.tables.problems import UnreadableFile

_FEED_ITEMS = ("item", "entry", "product")
_GOOGLE_NAMESPACE = "base.google.com"
_MAX_DEPTH = 100
_NOT_A_FEED = "so it is not a product feed."


def feed_records(path: Path) -> Iterator[tuple[int, list[str]]]:
    """A row for each item, and a column for each of its own elements, but not nested ones."""
    columns: dict[str, None] = {}
    count = 0
    # The last item may bring a new column, so the items wait on disk until all have been seen.
    with path.open("rb") as file, tempfile.TemporaryFile() as waiting:
        for count, item in enumerate(_items(_MeteredFile(file)), 1):
            columns |= dict.fromkeys(item)
            check_count(count, WHOLE_TABLE.rows, "items")
            check_count(len(columns), MAX_COLUMNS, "columns")
            marshal.dump(item, waiting)
        if not columns:
            raise UnreadableFile(f"The file holds no <item> or <entry>, {_NOT_A_FEED}")
        yield 0, list(columns)
        waiting.seek(0)
        for number in range(1, count + 1):
            item = marshal.load(waiting)
            yield number, [item.get(column, "") for column in columns]


class _MeteredFile:
    """Stops the parser, which keeps all that it reads until an item ends, when none does."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.since_item = 0

    def read(self, size: int = 16 * 1024) -> bytes:
        if self.since_item > MAX_ROW_LENGTH:
            megabytes = MAX_ROW_LENGTH // 10**6
            raise UnreadableFile(f"No <item> or <entry> ends within {megabytes} MB, {_NOT_A_FEED}")
        self.since_item += size
        return self._file.read(size)


def _items(file: _MeteredFile) -> Iterator[dict[str, str]]:
    opened: list[Element] = []
    item = None
    try:
        for event, element in ElementTree.iterparse(file, events=("start", "end")):
            if event == "start":
                if item is None and _local_name(element) in _FEED_ITEMS:
                    item = element
                opened.append(element)
                if len(opened) > _MAX_DEPTH:
                    raise UnreadableFile(f"The XML is over {_MAX_DEPTH} levels deep, {_NOT_A_FEED}")
            elif opened.pop() is item:
                yield _feed_item(element)
                item, file.since_item = None, 0
                for ancestor in opened:
                    ancestor.clear()
    except DefusedXmlException as error:
        raise UnreadableFile("The feed defines XML entities, which are not read.") from error
    except (ParseError, LookupError, ValueError) as error:
        raise UnreadableFile(f"The feed is not well-formed XML: {error}.") from error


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
