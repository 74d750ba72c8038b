"""Work out which column of a file of customers or orders holds what, and read those columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from core.tables.cells import plain_words
from core.tables.columns import (
    Field,
    check_mapping,
    find_questions,
    guess_columns,
    stop_at_questions,
)
from core.tables.frames import drop_overflowing, preview_table, read_table
from core.tables.limits import FEW_COLUMNS, Limits
from core.tables.rows import Rows, require_column
from core.tables.table import Table
from stylist.customers.files.email_column import is_email
from stylist.customers.files.item_columns import ItemColumns, Packing


class Choices(NamedTuple):
    """What a person has said about a file."""

    columns: Mapping[str, str] = {}  # field -> column, or "" for none
    encoding: str = ""
    day_first: bool | None = None
    vouched: bool = False  # that everyone agreed to mail
    picks_from: date | None = None  # when picks by mail start for its new subscribers


@dataclass(frozen=True)
class Format:
    """How one system's export differs from what the fields' own headers would give."""

    name: str = ""
    known_by: str = ""  # headers that it always has, with commas between
    headers: Mapping[str, str] = field(default_factory=dict)  # in place of a field's own
    harmless: str = ""  # a pattern for the `plain_words` of headers that need no question
    packing: Packing | None = None


@dataclass(frozen=True)
class FileKind:
    fields: Sequence[Field]
    formats: Sequence[Format]
    item_fields: Sequence[str] = ()  # those that a row may hold for several items
    # A field asks no question if one of its stand-ins has a column, or what it goes with has none.
    stand_ins: Mapping[str, Sequence[str]] = field(default_factory=dict)
    only_with: Mapping[str, str] = field(default_factory=dict)


class Layout:
    """A file's columns, as its first rows and a person's choices show them."""

    def __init__(self, path: Path, kind: FileKind, choices: Choices) -> None:
        self._path, self._kind, self.choices = path, kind, choices
        top = preview_table(path, encoding=choices.encoding)
        self.is_headerless = any(map(is_email, top.columns))
        if self.is_headerless:
            top = preview_table(path, encoding=choices.encoding, headerless=True)
        has = Table(top).has
        known = (known for known in kind.formats if all(map(has, known.known_by.split(","))))
        self.format = next(known, Format())
        fields = [
            replace(f, headers=self.format.headers.get(f.name, f.headers)) for f in kind.fields
        ]
        item_fields = [f for f in fields if f.name in kind.item_fields]
        self._items = ItemColumns(top, item_fields, self.format.packing)
        self.preview = self._items.unfold(top, most_items=FEW_COLUMNS.rows)

        chosen = {name: self._items.unfolded_name(c) for name, c in choices.columns.items()}
        self.chosen = check_mapping(self.preview, chosen, fields)
        guessed = guess_columns(self.preview, fields)
        if self.is_headerless:
            guessed["email"] = max(top.columns, key=lambda c: sum(map(is_email, top[c])))
        free = {name: c for name, c in guessed.items() if c not in self.chosen.values()}
        self.columns = {name: c for name, c in (free | self.chosen).items() if c}

    def read(self, limits: Limits) -> Rows:
        """Raises OpenQuestions if an unread column seems to matter."""
        require_column(self.preview, self.columns, "email")
        wanted = {*self.columns.values(), *self._doubtful_columns()}
        frame, overflowing = drop_overflowing(
            read_table(
                self._path,
                limits=limits,
                only=wanted | self._items.sources,
                encoding=self.choices.encoding,
                headerless=self.is_headerless,
            )
        )
        frame = self._items.unfold(frame, most_items=limits.rows)
        frame = frame[[column for column in frame.columns if column in wanted]]
        served = [n for n, others in self._kind.stand_ins.items() if self.columns.keys() & others]
        moot = [n for n, other in self._kind.only_with.items() if other not in self.columns]
        answered = [*self.chosen, *served, *moot]
        stop_at_questions(
            find_questions(frame, self._kind.fields, columns=self.columns, answered=answered)
        )
        return Rows(frame, self.columns, overflowing)

    def _doubtful_columns(self) -> list[str]:
        """Those to look at in full: a column of refunds may well be blank in the first rows."""
        fields, harmless = self._kind.fields, self.format.harmless
        signs = [sign for f in fields for sign in f.signs_of_doubt(self.columns)]
        return [
            header
            for header, cells in self.preview.items()
            if isinstance(header, str)
            and not (harmless and re.search(harmless, plain_words(header)))
            if any(s.fits_header(header) and (s.header or s.fits_cells(cells)) for s in signs)
        ]
