"""Give drafts their attributes and audience: first from the file's columns, then from words."""

from collections.abc import Sequence
from functools import partial

from catalog.attributes import ATTRIBUTES, split_values
from catalog.formats.drafts import GarmentDraft
from catalog.formats.garment_cells import plain_line
from catalog.formats.variant_groups import VariantGroups
from catalog.language import Lexicon, TermEntry
from catalog.language.attribute_cells import CellReader
from catalog.language.garment_words import AUDIENCE, WordReader
from catalog.language.hints import ADULT, CHILDREN
from catalog.sources import FILE, TEXT


def describe_drafts(
    drafts: Sequence[GarmentDraft], rows: VariantGroups, lexicon: Lexicon
) -> list[TermEntry]:
    """Fill the drafts in, and return the values that are new to the vocabulary."""
    values = CellReader(lexicon)
    for attribute in ATTRIBUTES:
        column = rows.first(attribute, partial(_read_cell, values, attribute))
        for draft, value in zip(drafts, column, strict=True):
            if value:
                draft.attributes[attribute] = value
    # With this file's values already in, a second upload reads the same words the same way.
    words = WordReader(Lexicon([*lexicon.entries, *values.new_entries]))
    for draft, name, category, tags, department, audience, by_age, by_gender in zip(
        drafts,
        rows.first("short_name"),
        rows.first("category"),
        rows.first("tags"),
        rows.first("department"),
        rows.first("audience"),
        rows.first("age_group", words.audience_of),
        rows.first("gender", words.audience_of),
        strict=True,
    ):
        if draft.collections:
            category = "\n".join([category, *split_values(draft.collections)]).strip()
        describe_from_words(
            draft, words, name=name, category=category, tags=tags, department=department
        )
        if draft.audience in (ADULT, CHILDREN) and by_age:
            draft.audience = by_age
        elif by_gender == CHILDREN and draft.audience == ADULT:
            draft.audience = CHILDREN
        draft.audience = audience or draft.audience
    return values.new_entries


def describe_from_words(
    draft: GarmentDraft,
    words: WordReader,
    *,
    name: str = "",
    category: str = "",
    tags: str = "",
    department: str = "",
) -> None:
    """Fill a draft's blank attributes, and its audience, from its own text and these labels."""
    found = words.read(
        draft.attributes,
        # The brand's own words say nothing of the garment: Red Wing, Pepe Jeans.
        name=(name or draft.name).removeprefix(draft.attributes.get("brand", "") + " "),
        category=f"{category}\n{department}" if department else category,
        tags=tags,
        description=draft.description,
    )
    draft.audience = found.pop(AUDIENCE, ADULT)
    draft.sources = dict.fromkeys(draft.attributes, FILE) | dict.fromkeys(found, TEXT)
    draft.attributes |= found


def _read_cell(values: CellReader, attribute: str, cell: str) -> str:
    return values.read(attribute, plain_line(cell))
