"""Guess which column holds which field, from headers and a look at the values."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from core.tables.cells import NO_VALUE, plain_words
from core.tables.problems import OpenQuestions, Question, UnreadableFile

_SAMPLE_ROWS = 500


@dataclass(frozen=True)
class Lookalike:
    """What an unread column that bears on a field looks like. Patterns see `plain_words`."""

    header: str = ""  # a pattern found in its header
    unless: str = ""  # and one that is not
    cells: str = ""  # a pattern that most of its different values match whole
    even_if_read: bool = False  # whether to ask although the field has another column
    any_cell: str = ""  # a pattern that at least one of its values matches whole

    def fits_header(self, header: str) -> bool:
        words = plain_words(header)
        is_excused = self.unless and re.search(self.unless, words)
        return bool(re.search(self.header, words)) and not is_excused

    def fits_cells(self, column: pd.Series) -> bool:
        """A column with no values bears on nothing."""
        values = [cell for cell in column.unique()[:_SAMPLE_ROWS] if cell.lower() not in NO_VALUE]
        if self.any_cell:
            return any(re.fullmatch(self.any_cell, plain_words(value)) for value in values)
        fitting = sum(bool(re.fullmatch(self.cells or ".*", plain_words(v))) for v in values)
        return 2 * fitting > len(values)


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    headers: str  # those that mean it, best first, with commas between
    suits: Callable[[str], Any] = bool  # most of a column's values must pass, for a guess
    required: bool = False
    lookalikes: tuple[Lookalike, ...] = ()

    @classmethod
    def named(cls, name: str) -> "Field":
        """A column that the table must have, under this very header."""
        return cls(name, name, name, required=True)

    def signs_of_doubt(self, columns: Mapping[str, str]) -> list[Lookalike]:
        """The lookalikes to ask about, given the columns in use."""
        return [sign for sign in self.lookalikes if sign.even_if_read or not columns.get(self.name)]


def header_key(header: str) -> str:
    """What "Image Link", "image_link" and "g:image_link" have in common."""
    return re.sub(r"^g:|[\W_]+", "", header.casefold()).replace("color", "colour")


_OTHER_FIELD_NAMES = {"image": "photos", "images": "photos", "photo": "photos", "color": "colour"}


def guess_columns(table: pd.DataFrame, fields: Sequence[Field]) -> dict[str, str]:
    """Field name -> column. Earlier fields choose first, and a column serves one field."""
    # "Price (INR)" and "price_eur" are prices, but a plain "Price" comes first.
    units = re.compile(r"\(.*?\)|\[.*?\]|[ _](?:in )?(?:usd|eur|gbp|inr|aud|cad|chf)$", re.I)
    columns = {header_key(units.sub("", column)): column for column in reversed(table.columns)}
    columns |= {header_key(column): column for column in reversed(table.columns)}
    sample = table.head(_SAMPLE_ROWS)
    guess: dict[str, str] = {}
    for field in fields:
        for header in field.headers.split(","):
            column = columns.get(header_key(header)) if header else None
            if field.name in guess or column is None or column in guess.values():
                continue
            values = list(filter(None, sample[column]))
            if 2 * sum(bool(field.suits(value)) for value in values) >= len(values):
                guess[field.name] = column
    return guess


def check_mapping(
    table: pd.DataFrame, mapping: Mapping[str, str], fields: Sequence[Field]
) -> dict[str, str]:
    """A person's choice of columns, spelt as the table does. "" leaves a field unused."""
    names = list(dict.fromkeys(field.name for field in fields))
    columns = {header_key(column): column for column in table.columns}
    checked = {}
    for spelling, column in mapping.items():
        name = _OTHER_FIELD_NAMES.get(spelling.lower(), spelling.lower())
        if name not in names:
            raise UnreadableFile(f"“{spelling}” is not a field. Choose from: {', '.join(names)}.")
        if column and column not in table and header_key(column) not in columns:
            raise UnreadableFile(f"There is no column “{column}”. {describe_columns(table)}")
        checked[name] = column if not column or column in table else columns[header_key(column)]
    return checked


def choose_columns(
    table: pd.DataFrame, mapping: Mapping[str, str], fields: Sequence[Field]
) -> dict[str, str]:
    """The guess, corrected by a person's choices."""
    chosen = guess_columns(table, fields) | check_mapping(table, mapping, fields)
    return {name: column for name, column in chosen.items() if column}


def find_questions(
    table: pd.DataFrame,
    fields: Sequence[Field],
    *,
    columns: Mapping[str, str],
    answered: Collection[str] = (),
    known: Iterable[str] = (),
) -> list[Question]:
    """A question for each field that unread columns seem to bear on. Earlier fields ask first.

    `columns` are those in use, by field. `answered` names the fields for which a person chose a
    column, or none. `known` are headers that the file's format reads itself or knows as harmless.
    """
    passed_over = set(map(header_key, (*columns.values(), *known)))
    unread = [header for header in table.columns if header_key(header) not in passed_over]
    questions = []
    for field in fields:
        current, signs = columns.get(field.name, ""), field.signs_of_doubt(columns)
        doubtful = [
            header
            for header in unread
            if any(sign.fits_header(header) and sign.fits_cells(table[header]) for sign in signs)
        ]
        unread = [header for header in unread if header not in doubtful]
        if doubtful and field.name not in answered:
            questions.append(Question(field.name, field.label, doubtful, current))
    return questions


def stop_at_questions(questions: Sequence[Question]) -> None:
    if questions:
        raise OpenQuestions(questions)


def describe_columns(table: pd.DataFrame) -> str:
    return f"The file's columns are: {', '.join(column[:40] for column in table.columns[:40])}."


def sample_columns(preview: pd.DataFrame) -> list[tuple[str, list[str]]]:
    """Each header with its first few different values."""
    return [
        (
            header,
            [cell[:50] for cell in [*filter(None, preview[header].unique())][:3]],
        )
        for header in preview.columns
    ]
