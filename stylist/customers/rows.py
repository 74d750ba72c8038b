"""What reading customers and reading orders share: the wanted columns, and rows set aside."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from catalog.importing.columns import Field, choose_columns, describe_columns
from catalog.importing.drafts import Problem, UnreadableFile
from catalog.importing.formats.sheet import Sheet
from catalog.importing.tables import convert_cells, drop_overflowing, preview_table, read_table

MAX_ROWS = 3_000_000
WRITE_STEP = 10_000

Progress = Callable[[float], Any]  # told the share that is written

EMAIL = Field(
    "email",
    "Email",
    """email, email address, customer email, billing email, email billing, user email, contact
    email, buyer email, mail, correo, courriel""",
)

_MAX_EMAIL_LENGTH = 254


class Rows:
    """A file's mapped columns under their field names. No other column is ever held."""

    def __init__(self, path: Path, fields: Sequence[Field], mapping: Mapping[str, str]) -> None:
        self._preview = preview_table(path)
        self.mapping = choose_columns(self._preview, mapping, fields)
        self.require("email", holding="email addresses")
        table = read_table(path, max_rows=MAX_ROWS, only=set(self.mapping.values()))
        table, overflowing = drop_overflowing(table)
        self._causes = dict(overflowing)
        columns = {field: table.get(column, "") for field, column in self.mapping.items()}
        self.sheet = Sheet(pd.DataFrame(columns, index=table.index, dtype=object))

    @property
    def problems(self) -> list[Problem]:
        return [Problem(*cause) for cause in sorted(self._causes.items())]

    def require(self, *fields: str, holding: str) -> None:
        if not self.mapping.keys() & fields:
            raise UnreadableFile(f"No column holds {holding}. {describe_columns(self._preview)}")

    def convert(self, column: pd.Series, read: Callable[[Any], Any]) -> pd.Series:
        """Read each cell, and set its row aside if that raises ValueError."""
        values, causes = convert_cells(column, read)
        self._causes = causes | self._causes
        return values

    def set_aside(self, which: pd.Series, message: str) -> None:
        self._causes = dict.fromkeys(which.index[which].tolist(), message) | self._causes

    def usable(self, **columns: pd.Series) -> pd.DataFrame:
        frame = pd.DataFrame(columns)
        return frame[~frame.index.isin(self._causes)]


def read_email(text: str) -> str:
    # The message leaves the cell out: in a wrongly chosen column it could be a phone number.
    if not text:
        raise ValueError("It has no email address.")
    address = re.sub(r"^.*<|^mailto:|>$", "", text.lower()[:1000]).strip()
    try:
        validate_email(address)
    except ValidationError as error:
        raise ValueError("Its email address is not valid.") from error
    if len(address) > _MAX_EMAIL_LENGTH:
        raise ValueError("Its email address is too long.")
    return address
