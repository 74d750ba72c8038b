"""Reading the wanted columns of a table, and setting aside the rows that cannot be used."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from core.tables.columns import Field, choose_columns, describe_columns
from core.tables.frames import convert_cells, drop_overflowing, preview_table, read_table
from core.tables.problems import RowProblem, UnreadableFile
from core.tables.table import Table

MAX_ROWS = 5_000_000


class Rows:
    """A file's wanted columns, under their fields' names. No other column is ever held."""

    def __init__(self, table: Table, mapping: dict[str, str], problems: list[RowProblem]) -> None:
        self.table = table
        self.mapping = mapping  # field -> the file's header for it
        self._causes = dict(problems)

    @property
    def problems(self) -> list[RowProblem]:
        return [RowProblem(*cause) for cause in sorted(self._causes.items())]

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


def read_columns(
    path: Path,
    fields: Sequence[Field],
    *,
    mapping: Mapping[str, str] | None = None,
    one_of: Sequence[str] = (),
    encoding: str = "",
) -> Rows:
    """`mapping` corrects the guessed columns. One of the fields in `one_of` must be there."""
    preview = preview_table(path, encoding=encoding)
    chosen = choose_columns(preview, mapping or {}, fields)
    for names in (*([field.name] for field in fields if field.required), one_of):
        if names and chosen.keys().isdisjoint(names):
            missing = " or ".join(names)
            raise UnreadableFile(f"The file has no {missing} column. {describe_columns(preview)}")
    frame = read_table(path, max_rows=MAX_ROWS, only=set(chosen.values()), encoding=encoding)
    frame, overflowing = drop_overflowing(frame)
    columns = {field: frame.get(column, "") for field, column in chosen.items()}
    return Rows(Table(pd.DataFrame(columns, frame.index, dtype=object)), chosen, overflowing)
