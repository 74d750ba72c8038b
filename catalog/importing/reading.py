"""Read a catalogue file, in whatever format it is, into garment drafts."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from catalog.attributes import ATTRIBUTES
from catalog.importing import formats
from catalog.importing.columns import check_mapping, choose_columns
from catalog.importing.describing import describe_drafts
from catalog.importing.drafts import Reading, UnreadableFile
from catalog.importing.folding import Folding
from catalog.importing.formats import stylist, table
from catalog.importing.formats.sheet import Sheet
from catalog.importing.tables import drop_overflowing, read_table
from catalog.lexicon import Lexicon
from catalog.lexicon.cells import CellReader

_SUM = re.compile(r"(?:(?:grand |sub)?totals?|sum)\b[\W\d]*|[\W_]*", re.I)


def read_catalogue(
    path: Path | str,
    *,
    lexicon: Lexicon,
    mapping: Mapping[str, str] | None = None,
    shop_address: str = "",
) -> Reading:
    """Bad rows become problems; only a file with nothing to take raises UnreadableFile.

    `mapping` (field -> column) corrects the guess, or a known format; "" leaves a field unused.
    """
    rows, overflowing = drop_overflowing(read_table(path))
    rows = _without_sums(rows)
    if rows.empty:
        cause = overflowing[0].message if overflowing else "Nothing stands under the header."
        raise UnreadableFile(f"The file has no usable row. {cause}")
    sheet = Sheet(rows)
    if stylist.recognises(sheet):
        reading = stylist.read(sheet, CellReader(lexicon))
    else:
        reading = _read_variants(sheet, lexicon, mapping or {}, shop_address)
    reading.problems = sorted([*overflowing, *reading.problems])
    if reading.drafts and not any("in_stock" in draft.given for draft in reading.drafts):
        reading.notes.append("The file has no stock column, so new garments count as in stock.")
    return reading


def _without_sums(rows: pd.DataFrame) -> pd.DataFrame:
    """Leave out the totals and ruled lines that people put under a table."""
    last = rows.tail(3)
    sums = [row for row, *cells in last.itertuples() if _SUM.fullmatch(" ".join(cells).strip())]
    return rows.drop(index=sums)


def _read_variants(
    sheet: Sheet, lexicon: Lexicon, mapping: Mapping[str, str], shop_address: str
) -> Reading:
    if known := formats.recognise(sheet):
        name, mapping = known.NAME, check_mapping(sheet.table, mapping)
        variants = _with_other_columns(known.variants(sheet), sheet, mapping)
    else:
        name = table.TEMPLATE_NAME if table.is_template(sheet) else table.NAME
        mapping = choose_columns(sheet.table, mapping)
        variants = table.variants(sheet, mapping)
    folding = Folding(variants)
    drafts = folding.drafts(shop_address)
    if not known:  # In a shop system's export, a blank is stock that it does not count.
        folding.mark_blank_stock(drafts)
    new_terms = describe_drafts(drafts, folding, lexicon)
    has_paths = any(link.startswith("/") for link in folding.first("link"))
    return Reading(
        format=name,
        drafts=drafts,
        problems=folding.problems,
        mapping=mapping,
        notes=folding.notes,
        new_terms=new_terms,
        needs_shop_address=has_paths and not shop_address,
    )


def _with_other_columns(
    variants: pd.DataFrame, sheet: Sheet, mapping: Mapping[str, str]
) -> pd.DataFrame:
    """Add the attribute columns that staff put beside a format's own, and apply their mapping."""
    added = {a: sheet.get(a) for a in ATTRIBUTES if sheet.has(a) and a not in variants}
    chosen = {field: sheet.table[column] for field, column in mapping.items() if column}
    unused = [field for field, column in mapping.items() if not column]
    return variants.assign(**added | chosen).drop(columns=unused, errors="ignore")
