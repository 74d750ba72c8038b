"""Remember which column staff said holds what, for the next table with the same headers."""

import hashlib
from collections.abc import Iterable, Mapping

from core.models import RememberedMapping
from core.tables.columns import header_key


def recall_mapping(headers: Iterable[str]) -> dict[str, str]:
    remembered = RememberedMapping.objects.filter(pk=_digest(headers)).first()
    return remembered.mapping if remembered else {}


def has_mapping(headers: Iterable[str]) -> bool:
    """Whether a person has seen these columns, even if they changed none."""
    return RememberedMapping.objects.filter(pk=_digest(headers)).exists()


def remember_mapping(*, headers: Iterable[str], mapping: Mapping[str, str]) -> None:
    RememberedMapping.objects.update_or_create(pk=_digest(headers), defaults={"mapping": mapping})


def _digest(headers: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(sorted(map(header_key, headers))).encode()).hexdigest()
