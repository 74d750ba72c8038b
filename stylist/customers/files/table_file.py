"""What every file of customers, orders or ratings offers to the page and the commands."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import pandas as pd

from core.memory import collecting_garbage_rarely
from core.progress import Listener
from core.tables.rows import Rows
from stylist.customers.models import WRITE_STEP

REPEATED = "Repeated rows"


class TableFile(ABC):
    """A file that has been read and checked. Nothing is written before `save`."""

    rows: Rows
    counts: list[tuple[str, int]]  # Every row is in exactly one, and the last is those left out.
    notes: list[str]

    @property
    def is_all_bad(self) -> bool:
        *used, left_out = (number for _, number in self.counts)
        return left_out > 0 and not any(used)

    @abstractmethod
    def save(self, *, name: str, progress: Listener) -> None:
        """Doing it again changes nothing. `name` is the file's, as evidence."""


def values_of(frame: pd.DataFrame, *columns: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(frame[column].tolist() for column in columns), strict=True)


def in_steps(frame: pd.DataFrame, step: str, progress: Listener) -> Iterator[pd.DataFrame]:
    """As many rows as one transaction should write, with each address's rows together.

    Addresses come in the order of their first rows.
    """
    people = pd.Series(pd.factorize(frame["email"].to_numpy())[0]).sort_values(kind="stable")
    written = 0
    for _, part in people.groupby(people.searchsorted(people) // WRITE_STEP):
        with collecting_garbage_rarely():
            yield frame.iloc[part.index]
        written += len(part)
        progress(step, written, len(frame))
