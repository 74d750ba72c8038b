"""Read a catalogue file, in whatever format it is, into garment drafts."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from catalog.attributes import ATTRIBUTES
from catalog.formats import any_table, own_export, systems
from catalog.formats.draft_attributes import describe_drafts
from catalog.formats.drafts import Reading
from catalog.formats.fields import CATALOGUE_FIELDS
from catalog.formats.variant_groups import VariantGroups
from catalog.language import Lexicon
from catalog.language.attribute_cells import CellReader
from core.tables.columns import check_mapping, choose_columns
from core.tables.frames import drop_overflowing, read_table
from core.tables.problems import UnreadableFile
from core.tables.table import Table

_SUM = re.compile(r"(?:(?:grand |sub)?totals?|sum)\b[\W\d]*|[\W_]*", re.I)


def read_catalogue(
    path: Path | str,
    *,
    lexicon: Lexicon,
    mapping: Mapping[str, str] | None = None,
    shop_address: str = "",
    encoding: str = "",
) -> Reading:
    """Bad rows become problems; only a file with nothing to take raises UnreadableFile.

    `mapping` (field -> column) corrects the guess, or a known format; "" leaves a field unused.
    """
    rows, overflowing = drop_overflowing(read_table(path, encoding=encoding))
    rows = _without_sums(rows)
    if rows.empty:
        cause = overflowing[0].message if overflowing else "Nothing stands under the header."
        raise UnreadableFile(f"The file has no usable row. {cause}")
    table = Table(rows)
    if own_export.recognises(table):
        reading = own_export.read(table, CellReader(lexicon))
    else:
        reading = _read_variants(table, lexicon, mapping or {}, shop_address)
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
    table: Table, lexicon: Lexicon, mapping: Mapping[str, str], shop_address: str
) -> Reading:
    if known := systems.recognise(table):
        name, mapping = known.NAME, check_mapping(table.frame, mapping, CATALOGUE_FIELDS)
        variants = _with_other_columns(known.variants(table), table, mapping)
    else:
        name = any_table.TEMPLATE_NAME if any_table.is_template(table) else any_table.NAME
        mapping = choose_columns(table.frame, mapping, CATALOGUE_FIELDS)
        variants = any_table.variants(table, mapping)
    groups = VariantGroups(variants)
    drafts = groups.drafts(shop_address)
    if not known:  # In a shop system's export, a blank is stock that it does not count.
        groups.mark_blank_stock(drafts)
    new_terms = describe_drafts(drafts, groups, lexicon)
    has_paths = any(link.startswith("/") for link in groups.first("link"))
    return Reading(
        format=name,
        drafts=drafts,
        problems=groups.problems,
        mapping=mapping,
        notes=groups.notes,
        new_terms=new_terms,
        needs_shop_address=has_paths and not shop_address,
    )


def _with_other_columns(
    variants: pd.DataFrame, table: Table, mapping: Mapping[str, str]
) -> pd.DataFrame:
    """Add the attribute columns that staff put beside a format's own, and apply their mapping."""
    added = {a: table.get(a) for a in ATTRIBUTES if table.has(a) and a not in variants}
    chosen = {field: table.frame[column] for field, column in mapping.items() if column}
    unused = [field for field, column in mapping.items() if not column]
    return variants.assign(**added | chosen).drop(columns=unused, errors="ignore")


def is_unknown_table(preview: pd.DataFrame) -> bool:
    table = Table(preview)
    return not (
        own_export.recognises(table) or systems.recognise(table) or any_table.is_template(table)
    )
