"""Staff's own word on a garment, which no later file or guess replaces."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from catalog.attributes import ATTRIBUTES
from catalog.language import TermEntry
from catalog.language.attribute_cells import CLOSED_ATTRIBUTES, CellReader
from catalog.models import Garment
from catalog.sources import STAFF
from catalog.vocabulary import add_terms, current_lexicon

# These go stale, so the next file always has the last word on them.
FOLLOW_THE_FILE = frozenset({"price", "in_stock", "sizes", "listed_sizes"})


@transaction.atomic
def correct_garment(*, garment: Garment, values: Mapping[str, Any]) -> None:
    """Set these fields. An attribute that is set to "" stays clear."""
    values = {field: clean_correction(field, value) for field, value in values.items()}
    stored = Garment.objects.select_for_update().only("sources").get(pk=garment.pk)
    values["sources"] = stored.sources | dict.fromkeys(values.keys() - FOLLOW_THE_FILE, STAFF)
    if values.get("status") == Garment.Status.PUBLISHED and not garment.published_at:
        values["published_at"] = timezone.now()
    for field, value in values.items():
        setattr(garment, field, value)
    garment.save(update_fields=values)


def clean_correction(field: str, value: Any) -> Any:
    """An attribute's value that the vocabulary lacks joins it."""
    if field not in ATTRIBUTES:
        return value
    cell, unknown = spell_attribute(field, value)
    add_terms(unknown)
    return cell


def spell_attribute(attribute: str, typed: str) -> tuple[str, list[TermEntry]]:
    """What staff typed as the vocabulary spells it, and the values in it that are new."""
    lexicon = current_lexicon()
    reader = CellReader(lexicon)
    cell = reader.read(attribute, typed)
    if attribute in CLOSED_ATTRIBUTES and typed.strip() and not cell:
        raise ValidationError(f"Choose from {', '.join(lexicon.values(attribute))}.")
    return cell, reader.new_entries
