"""What can be wrong with a file, in words for staff."""

from typing import NamedTuple


class UnreadableFile(Exception):
    """Nothing can be taken from the file. The message names the cause."""


class WrongEncoding(UnreadableFile):
    """The file may yet be read if a person names its encoding."""


class RowProblem(NamedTuple):
    """Why a row was left out. `row` is its number in a spreadsheet, or its place in a feed."""

    row: int
    message: str
