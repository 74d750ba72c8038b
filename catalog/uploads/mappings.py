"""Remember which column staff said holds what, for the next table with the same headers."""

import hashlib
from collections.abc import Iterable, Mapping

import pandas as pd
from django.utils.text import Truncator

from catalog.importing import formats
from catalog.importing.columns import header_key
from catalog.importing.formats import stylist, table
from catalog.importing.formats.sheet import Sheet
from catalog.models import RememberedMapping


def recall_mapping(headers: Iterable[str]) -> dict[str, str]:
    remembered = RememberedMapping.objects.filter(pk=_digest(headers)).first()
    return remembered.mapping if remembered else {}


def remember_mapping(*, headers: Iterable[str], mapping: Mapping[str, str]) -> None:
    RememberedMapping.objects.update_or_create(pk=_digest(headers), defaults={"mapping": mapping})


def is_unknown_table(preview: pd.DataFrame) -> bool:
    sheet = Sheet(preview)
    return not (stylist.recognises(sheet) or formats.recognise(sheet) or table.is_template(sheet))


def sample_columns(preview: pd.DataFrame) -> list[tuple[str, list[str]]]:
    """Each header with its first few different values."""
    return [
        (
            header,
            [Truncator(cell).chars(50) for cell in [*filter(None, preview[header].unique())][:3]],
        )
        for header in preview.columns
    ]


def _digest(headers: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(sorted(map(header_key, headers))).encode()).hexdigest()
