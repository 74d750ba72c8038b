"""Settle which of a catalogue's columns are read, and stop if one that matters is not."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from catalog.attributes import ATTRIBUTES
from catalog.formats import systems
from catalog.formats.export_format import Format
from catalog.formats.fields import CATALOGUE_FIELDS, CUSTOMER
from core.tables.columns import (
    check_mapping,
    choose_columns,
    find_questions,
    guess_columns,
    header_key,
    stop_at_questions,
)
from core.tables.problems import OpenQuestions, Question, UnreadableFile
from core.tables.table import Table

_WRONG_KIND = (
    "This looks like a file of orders or customers, and not of garments: it has the column "
    "“{}”. Those go to the Customers page, import_feedback or import_shoppers."
)
# Staff may add these to any export, under their own names.
_ADDED_FIELDS = [replace(f, headers=f.name) for f in CATALOGUE_FIELDS if f.name in ATTRIBUTES]
# A system's export has many more columns on a subject than the one that settles it.
_ASKED_IF_UNREAD = [
    replace(field, lookalikes=tuple(replace(sign, even_if_read=False) for sign in field.lookalikes))
    for field in CATALOGUE_FIELDS
]


class WrongKindOfFile(OpenQuestions):
    def __init__(self, questions: Sequence[Question], column: str) -> None:
        super().__init__(questions)
        self.warning = _WRONG_KIND.format(column)

    def __str__(self) -> str:
        return f"Nothing was changed. {self.warning} If it is a catalogue, give --map {CUSTOMER}="


def choose_catalogue_columns(
    table: Table, known: Format | None, mapping: Mapping[str, str]
) -> dict[str, str]:
    """Field -> column: all that a plain table is read by, or what is added to a known format."""
    chosen = check_mapping(table.frame, mapping, CATALOGUE_FIELDS)
    if chosen.get(CUSTOMER):
        raise UnreadableFile(_WRONG_KIND.format(chosen[CUSTOMER]))
    if known:
        own = known.find_columns(table)
        added = guess_columns(table.frame, _ADDED_FIELDS)
        columns = {field: header for field, header in added.items() if field not in own} | chosen
        questions = _questions_beside(known, table, columns)
    else:
        columns = choose_columns(table.frame, chosen, CATALOGUE_FIELDS)
        # Beside both prices, a discount can only be their difference.
        has_both = {"sale_price", "former_price"} & columns.keys() or table.has("mrp", "rrp")
        settled = [*chosen, *(("discount", "discount_percent") if has_both else ())]
        questions = find_questions(table.frame, CATALOGUE_FIELDS, columns=columns, answered=settled)
    if wrong_kind := [question for question in questions if question.field == CUSTOMER]:
        raise WrongKindOfFile(wrong_kind, wrong_kind[0].doubtful[0])
    stop_at_questions(questions)
    return columns


def columns_in_use(table: Table, mapping: Mapping[str, str]) -> dict[str, str]:
    """The column that each field would be read from, for showing to staff."""
    if known := systems.recognise(table):
        spelt = {header_key(column): column for column in table.frame.columns}
        found = {f: spelt[header_key(own[0])] for f, own in known.find_columns(table).items()}
    else:
        found = guess_columns(table.frame, CATALOGUE_FIELDS)
    return found | check_mapping(table.frame, mapping, CATALOGUE_FIELDS)


def _questions_beside(known: Format, table: Table, columns: Mapping[str, str]) -> list[Question]:
    own = known.find_columns(table)
    if known.options:
        own["size"] = [*own.get("size", ()), *known.find_option_columns(table)]
    read = {field: headers[0] for field, headers in own.items() if headers}
    if "availability" in read:
        read.setdefault("stock", read["availability"])
    harmless = [header for header in table.frame.columns if re.search(known.harmless, header, re.I)]
    return find_questions(
        table.frame,
        _ASKED_IF_UNREAD,
        columns=read | dict(columns),
        answered=columns,
        known=[*harmless, *(header for headers in own.values() for header in headers)],
    )
