"""How large a table may be. An import of anything within these limits fits in 1.5 GB of memory."""

from typing import NamedTuple

from core.tables.problems import TooLarge

MAX_TABLE_BYTES = 10**9
MAX_COLUMNS = 2_000
MAX_ROW_LENGTH = 4_000_000
MAX_HEADER_LENGTH = 200
MAX_WORKBOOK_CELLS = 12_000_000
MAX_WORKBOOK_MEMORY = 2**30


class Limits(NamedTuple):
    """They differ with what is made of each row. Only the columns that are read count."""

    rows: int
    cells: int = 15_000_000
    text_bytes: int = 300 * 10**6  # As held in memory, with a repeated text counted once.


WHOLE_TABLE = Limits(rows=500_000, cells=30_000_000, text_bytes=200 * 10**6)
FEW_COLUMNS = Limits(rows=2_500_000)


def check_table_size(size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise TooLarge(f"{MAX_TABLE_BYTES // 10**9} GB")


def check_count(count: int, most: int, things: str) -> None:
    if count > most:
        raise TooLarge(f"{most:,} {things}")
