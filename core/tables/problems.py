"""What can be wrong with a file, in words for staff."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple


class UnreadableFile(Exception):
    """Nothing can be taken from the file. The message names the cause."""


class TooLarge(UnreadableFile):
    def __init__(self, limit: str) -> None:
        super().__init__(f"The file has more than {limit}. Split it into parts.")


class WrongEncoding(UnreadableFile):
    """The file may yet be read if a person names its encoding."""


class Question(NamedTuple):
    """Unread columns that seem to bear on a field. It can be stored as JSON."""

    field: str
    label: str
    doubtful: list[str]
    current: str  # the column that the field is read from, if any

    def __str__(self) -> str:
        names = " and ".join(f"“{header}”" for header in self.doubtful)
        said = f"The column {names} is" if len(self.doubtful) == 1 else f"The columns {names} are"
        return f"{said} not read, but may be about “{self.label}”."

    @property
    def advice(self) -> str:
        """How to answer in a command."""
        reading = " or ".join(map(self._option, self.doubtful))
        keeping = f"keep to “{self.current}”" if self.current else "ignore it"
        return f"To read it, give {reading}. To {keeping}, give {self._option(self.current)}"

    def _option(self, header: str) -> str:
        return f"--map {shlex.quote(f'{self.field}={header}')}"


class OpenQuestions(UnreadableFile):
    """The file can be read once a person has said what some of its columns mean."""

    def __init__(self, questions: Sequence[Question]) -> None:
        lines = (f"{question} {question.advice}" for question in questions)
        super().__init__("\n".join(["Nothing was changed.", *lines]))
        self.questions = list(questions)


class AmbiguousDates(UnreadableFile):
    """The file can be read once a person has said whether the day or the month comes first."""

    def __init__(self, example: str) -> None:
        self.finding = (
            f"The dates do not show whether “{example}” starts with the day or the month."
        )
        super().__init__(f"{self.finding} Give --day-first or --month-first.")


class WrongKind(UnreadableFile):
    """The file seems to be meant for another import."""

    def __init__(self, finding: str, advice: str) -> None:
        super().__init__(f"{finding} {advice}")
        self.finding = finding


class RowProblem(NamedTuple):
    """Why a row was left out. `row` is its number in a spreadsheet, or its place in a feed."""

    row: int
    message: str
