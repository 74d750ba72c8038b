"""Give each item a row of its own, in exports that hold a whole order in one row."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from core.tables.columns import Field, header_key
from core.tables.limits import check_count
from core.tables.table import Table

_NUMBERED = re.compile(r"(\D*?)[ _#]*(\d{1,3})(\D*)")


class Packing(NamedTuple):
    """Items written into one cell as keys and values."""

    column: str
    key: str  # a pattern for what stands before a value, with the key as its group
    keys: tuple[str, ...]  # those that become columns
    between_items: str = r"\Z"  # a pattern


class ItemColumns:
    """Columns such as "Item 1 SKU" and "Item 2 SKU", and a column of packed items."""

    def __init__(self, top: pd.DataFrame, fields: Sequence[Field], packing: Packing | None) -> None:
        self._packing = packing
        packed = {header_key(packing.column)} if packing else set()
        naming = _header_keys([f for f in fields if f.name in ("sku", "name")]) | packed
        known = _header_keys(fields) | packed
        self._numbered: dict[int, dict[str, str]] = defaultdict(dict)  # number -> header -> stem
        for header in top.columns:
            if parts := _NUMBERED.fullmatch(header):
                stem = f"{parts[1]}{parts[3]}".strip(" _")
                if header_key(stem) in known:
                    self._numbered[int(parts[2])][header] = stem
        self._stems = {h: stem for group in self._numbered.values() for h, stem in group.items()}
        if naming.isdisjoint(map(header_key, self._stems.values())):
            self._numbered, self._stems = {}, {}
        self.sources = {*self._stems, *(h for h in top.columns if header_key(h) in packed)}

    def unfolded_name(self, header: str) -> str:
        return self._stems.get(header, header)

    def unfold(self, frame: pd.DataFrame, *, most_items: int) -> pd.DataFrame:
        """Each item keeps its row's number. A row with no item gives one that is blank."""
        if self._numbered:
            frame = self._unfold_numbered(frame)
        if self._packing and Table(frame).has(self._packing.column):
            frame = _unpack(frame, self._packing, most_items)
        check_count(len(frame), most_items, "items")
        return frame

    def _unfold_numbered(self, frame: pd.DataFrame) -> pd.DataFrame:
        groups = [
            frame[list(group)].rename(columns=group) for _, group in sorted(self._numbered.items())
        ]
        items = pd.concat(group[(group != "").any(axis=1)] for group in groups)
        shared = frame.drop(columns=[*self._stems, *self._stems.values()], errors="ignore")
        return shared.join(items).fillna("").sort_index(kind="stable")


def _header_keys(fields: Sequence[Field]) -> set[str]:
    return {header_key(header) for field in fields for header in field.headers.split(",")}


def _unpack(frame: pd.DataFrame, packing: Packing, most_items: int) -> pd.DataFrame:
    numbers, items = [], []
    for number, cell in Table(frame).get(packing.column).items():
        for text in [*filter(None, re.split(packing.between_items, cell))] or [""]:
            _, *parts = re.split(packing.key, text)
            values = dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
            numbers.append(number)
            items.append([values.get(key, "") for key in packing.keys])
        check_count(len(items), most_items, "items")
    columns = pd.DataFrame(items, columns=list(packing.keys), dtype=object)
    # Rows that were unfolded before repeat their number, and hold one item each.
    rows = frame if len(numbers) == len(frame) else frame.loc[numbers]
    return rows.assign(**{key: columns[key].to_numpy() for key in packing.keys})
