"""Reading the wanted columns of a table, and setting aside the rows that cannot be used."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from core.tables.columns import Field, choose_columns, describe_columns
from core.tables.frames import convert_cells, drop_overflowing, preview_table, read_table
from core.tables.limits import FEW_COLUMNS
from core.tables.problems import RowProblem, UnreadableFile
from core.tables.table import Table


class Rows:
    """A file's wanted columns, under their fields' names. No other column is ever held."""

    def __init__(
        self, frame: pd.DataFrame, mapping: dict[str, str], problems: list[RowProblem]
    ) -> None:
        """`frame` is indexed by row number. A number repeats where a row held several items."""
        index = frame.index if frame.index.is_unique else pd.RangeIndex(len(frame))
        self._numbers = pd.Series(frame.index, index)
        frame = frame.set_axis(index)
        columns = {field: frame.get(column, "") for field, column in mapping.items()}
        self.table = Table(pd.DataFrame(columns, index, dtype=object))
        self.mapping = mapping  # field -> the file's header for it
        self._unread = problems
        self._causes: dict[int, str] = {}

    @property
    def problems(self) -> list[RowProblem]:
        numbers = self._numbers.loc[list(self._causes)].tolist()
        return sorted({*self._unread, *map(RowProblem, numbers, self._causes.values())})

    def convert(self, column: pd.Series, read: Callable[[Any], Any]) -> pd.Series:
        """Read each cell, and set its row aside if that raises ValueError."""
        values, causes = convert_cells(column, read)
        self._causes = causes | self._causes
        return values

    def look_up(self, column: pd.Series, ids: Mapping[str, int], thing: str) -> pd.Series:
        """Each cell's id. The row of a cell that has none is set aside."""

        def id_of(cell: str) -> int:
            if cell not in ids:
                raise ValueError(f"No {thing} is {cell[:100]!r}.")
            return ids[cell]

        return self.convert(column, id_of)

    def set_aside(self, which: pd.Series, message: str) -> None:
        self._causes = dict.fromkeys(which.index[which].tolist(), message) | self._causes

    def usable(self, **columns: pd.Series) -> pd.DataFrame:
        """These columns, without the rows that have been set aside."""
        frame = pd.DataFrame(columns)
        return frame[~frame.index.isin(self._causes)]

    def count(self, outcomes: pd.Series, labels: Sequence[str]) -> list[tuple[str, int]]:
        """How many rows ended each way, each row once. Only the first and last count may be 0.

        `outcomes` has one of `labels` for each usable item. A row takes its items' earliest.
        """
        ranks = outcomes.map({label: rank for rank, label in enumerate(labels)})
        by_row = ranks.groupby(self._numbers.loc[outcomes.index]).min()
        bad_rows = {problem.row for problem in self.problems}
        is_partial = by_row.index.isin(bad_rows)
        tally = by_row[~is_partial].value_counts()
        counts = [(label, int(tally.get(rank, 0))) for rank, label in enumerate(labels)]
        first, *others = [*counts, ("Rows partly left out", int(is_partial.sum()))]
        left_out = ("Rows left out", len(bad_rows) - int(is_partial.sum()))
        return [first, *(count for count in others if count[1]), left_out]


def read_columns(
    path: Path,
    fields: Sequence[Field],
    *,
    mapping: Mapping[str, str] | None = None,
    encoding: str = "",
) -> Rows:
    """`mapping` corrects the guessed columns."""
    preview = preview_table(path, encoding=encoding)
    chosen = choose_columns(preview, mapping or {}, fields)
    for field in fields:
        if field.required:
            require_column(preview, chosen, field.name)
    frame = read_table(path, limits=FEW_COLUMNS, only=set(chosen.values()), encoding=encoding)
    frame, overflowing = drop_overflowing(frame)
    return Rows(frame, chosen, overflowing)


def require_column(preview: pd.DataFrame, chosen: Mapping[str, str], *names: str) -> None:
    """One of these fields must have a column."""
    if chosen.keys().isdisjoint(names):
        missing = " or ".join(names)
        raise UnreadableFile(f"The file has no {missing} column. {describe_columns(preview)}")
