"""Finding a table's columns however they are spelt, and combining them."""

from collections.abc import Mapping

import pandas as pd

from core.tables.cells import plain_id
from core.tables.columns import header_key
from core.tables.frames import map_distinct


class Table:
    """A table whose columns are found whatever their case, spacing and punctuation."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self._columns = {header_key(column): column for column in reversed(frame.columns)}

    def has(self, *headers: str) -> bool:
        """Whether any of these columns is there."""
        return any(header_key(header) in self._columns for header in headers)

    def get(self, *headers: str) -> pd.Series:
        """Each row's first value in these columns; blank if there is none."""
        found = (self._columns.get(header_key(header)) for header in headers)
        return first_filled(self.blank(), *(self.frame[column] for column in found if column))

    def ids(self, *headers: str) -> pd.Series:
        return map_distinct(self.get(*headers), plain_id)

    def joined(self, *headers: str) -> pd.Series:
        """All of each row's values in these columns, a line each."""
        return join_lines(self.blank(), *(self.get(h) for h in headers if self.has(h)))

    def pick(self, **fields: str) -> pd.DataFrame:
        """A frame of those fields that have a column. Other spellings follow a comma."""
        wanted = {field: headers.split(",") for field, headers in fields.items()}
        picked = {field: self.get(*found) for field, found in wanted.items() if self.has(*found)}
        return pd.DataFrame(picked, index=self.frame.index, dtype=object)

    def blank(self) -> pd.Series:
        return pd.Series("", index=self.frame.index, dtype=object)


def first_filled(first: pd.Series, *others: pd.Series) -> pd.Series:
    for other in others:
        first = first.where(first != "", other)
    return first


def join_lines(first: pd.Series, *others: pd.Series) -> pd.Series:
    for other in others:
        first = first_filled(first, other).where(
            (first == "") | (other == ""), first + "\n" + other
        )
    return first


def spread(column: pd.Series, groups: pd.Series) -> pd.Series:
    """Give every row the first value that its group has."""
    filled = column != ""
    firsts = dict(zip(groups[filled][::-1], column[filled][::-1], strict=True))
    return look_up(groups, firsts)


def look_up(keys: pd.Series, values: Mapping[str, str]) -> pd.Series:
    return map_distinct(keys, lambda key: values.get(key, ""))
