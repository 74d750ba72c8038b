"""Read a catalogue file, in whatever format it is, into garment drafts."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from catalog.formats import any_table, own_export, systems
from catalog.formats.checked_rows import AMOUNT_FIELDS, CheckedRows
from catalog.formats.column_choice import choose_catalogue_columns
from catalog.formats.draft_attributes import describe_drafts
from catalog.formats.drafts import BadRow, GarmentDraft, Reading
from catalog.formats.garment_cells import read_link
from catalog.formats.price_cells import ShopSettings
from catalog.formats.variant_groups import VariantGroups
from catalog.language import Lexicon
from catalog.language.attribute_cells import CellReader
from core.tables.frames import drop_overflowing, read_table
from core.tables.problems import RowProblem, UnreadableFile
from core.tables.records import ends_with_line_break, find_cut_row
from core.tables.table import Table

_SUM = re.compile(r"(?:(?:grand |sub)?totals?|sum)\b[\W\d]*|[\W_]*", re.I)
_CUT_OFF = "The file ends in the middle of this row, so it may have been cut off."


def read_catalogue(
    path: Path | str,
    *,
    lexicon: Lexicon,
    mapping: Mapping[str, str] | None = None,
    shop: ShopSettings | None = None,
    encoding: str = "",
) -> Reading:
    """Bad rows are set aside. A file in doubt, or with nothing to take, raises UnreadableFile.

    `mapping` (field -> column) corrects the guess, or a known format; "" leaves a field unused.
    """
    every_row = read_table(path, encoding=encoding)
    rows, problems = drop_overflowing(every_row)
    sums = _find_sums(rows)
    cut_row = find_cut_row(Path(path), encoding)
    if is_cut_off := cut_row in rows.index and cut_row not in sums:
        problems.append(RowProblem(cut_row or 0, _CUT_OFF))
    if unused := [*sums, *([cut_row] if is_cut_off else [])]:
        rows = rows.drop(index=unused)
    if rows.empty:
        cause = problems[0].message if problems else "Nothing stands under the header."
        raise UnreadableFile(f"The file has no usable row. {cause}")
    table = Table(rows)
    if own_export.recognises(table):
        reading = own_export.read(table, CellReader(lexicon))
    else:
        reading = read_variants(table, lexicon, mapping or {}, shop or ShopSettings())
    for problem in problems:  # Its cells may be in any column.
        cells = tuple(every_row.loc[problem.row])
        reading.bad_rows.append(BadRow(problem, cells, cells))
    reading.supporting_rows += len(sums)
    reading.notes += _notes_on_gaps(reading.drafts)
    reading.is_cut_off, reading.ends_with_line_break = is_cut_off, ends_with_line_break(Path(path))
    return reading


def is_unknown_table(preview: pd.DataFrame) -> bool:
    table = Table(preview)
    return not (
        own_export.recognises(table) or systems.recognise(table) or any_table.is_template(table)
    )


def _find_sums(rows: pd.DataFrame) -> list[int]:
    """The totals and ruled lines that people put under a table."""
    last = rows.tail(3)
    return [row for row, *cells in last.itertuples() if _SUM.fullmatch(" ".join(cells).strip())]


def read_variants(
    table: Table, lexicon: Lexicon, mapping: Mapping[str, str], shop: ShopSettings
) -> Reading:
    """A table with a row for each variant, from a file or from a store's API."""
    known = systems.recognise(table)
    columns = choose_catalogue_columns(table, known, mapping)
    if known:
        name, variants = known.name, known.read(table, columns)
    else:
        name = any_table.TEMPLATE_NAME if any_table.is_template(table) else any_table.NAME
        variants = any_table.variants(table, columns)
    rows = CheckedRows(variants, shop, known.decimal_mark if known else "")
    groups = VariantGroups(rows)
    drafts = groups.drafts(shop.address, is_system_export=bool(known and not known.has_feed_ids))
    if known and known.has_feed_ids:
        for draft in drafts:
            draft.has_feed_ids = True
    has_paths = any(link.startswith("/") for link in groups.first("link"))
    return Reading(
        format=name,
        drafts=drafts,
        bad_rows=rows.bad_rows,
        supporting_rows=len(table.frame.index.difference(variants.index)),
        notes=[*(known.notes(table) if known else ()), *rows.notes, *_currency_notes(rows, shop)],
        new_terms=describe_drafts(drafts, groups, lexicon),
        needs_shop_address=has_paths and not shop.address,
        photo_folder=read_link(known.photo_folder, shop.address) if known else "",
    )


def _currency_notes(rows: CheckedRows, shop: ShopSettings) -> list[str]:
    cells = "\n".join(cell for field in AMOUNT_FIELDS for cell in rows.column(field).unique())
    named = set(re.findall(r"(?<=\d )[A-Z]{3}$|^[A-Z]{3}(?= \d)", cells, re.M))
    named |= {code for sign, code in (("£", "GBP"), ("€", "EUR")) if sign in cells}
    if not shop.currency or not (others := sorted(named - {shop.currency})):
        return []
    return [
        f"The file has prices in {', '.join(others)}, which are shown as {shop.currency} without "
        "being converted. Check the currency in the shop’s details."
    ]


def _notes_on_gaps(drafts: list[GarmentDraft]) -> list[str]:
    """A new garment for which the file gives no stock or no price."""
    described = [draft for draft in drafts if draft.can_be_new]
    uncounted = sum(all(v.stock is None for v in draft.variants) for draft in described)
    unpriced = sum(all(v.price is None for v in draft.variants) for draft in described)
    notes = []
    if uncounted == len(described) > 0:
        notes.append("The file has no stock column, so new garments count as in stock.")
    elif uncounted:
        notes.append(
            f"It gives no stock for {uncounted:,} of its garments. If new, they count as in stock."
        )
    if unpriced == len(described) > 0:
        notes.append("The file has no prices, so new garments are shown without one.")
    elif unpriced:
        notes.append(f"It gives no price for {unpriced:,} of its garments. If new, they have none.")
    return notes
