"""Staff's own word on a garment, which no later file or guess replaces."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from catalog.attributes import ATTRIBUTES, split_values
from catalog.formats.drafts import IN_STOCK, SOLD_OUT, UNCOUNTED, Stock, VariantDraft
from catalog.language import STARTER_TERMS, TermEntry
from catalog.language.attribute_cells import CLOSED_ATTRIBUTES, CellReader
from catalog.marks import new_until
from catalog.models import Garment, Term, Variant
from catalog.sources import STAFF
from catalog.stock import change_stock, load_variants, lock_catalogue
from catalog.variant_history.changes import note_status_changes
from catalog.variants import StockChange, StoredVariant, Summary, revise
from catalog.vocabulary import add_terms, count_uses, current_lexicon

# These go stale, so the next file always has the last word on them.
FOLLOW_THE_FILE = frozenset({"price", "in_stock"})


@transaction.atomic
def correct_garment(*, garment: Garment, values: Mapping[str, Any]) -> None:
    """Set these fields. An attribute that is set to "" stays clear. A price is every size's."""
    lock_catalogue()
    if offer := {field: values[field] for field in FOLLOW_THE_FILE & values.keys()}:
        _correct_variants(garment.pk, None, offer)
        garment.refresh_from_db(fields=Summary._fields)
    values = {
        field: _adopted(field, value) for field, value in values.items() if field not in offer
    }
    if not values:
        return
    stored = Garment.objects.select_for_update().get(pk=garment.pk)
    replaced = [a for a in ATTRIBUTES if a in values and stored.sources.get(a) == STAFF]
    values["sources"] = stored.sources | dict.fromkeys(values, STAFF)
    if values.get("status") == Garment.Status.PUBLISHED and not stored.published_at:
        values["published_at"] = timezone.now()
        values["new_until"] = new_until(count=1, at=values["published_at"])
    for field, value in values.items():
        setattr(garment, field, value)
    garment.save(update_fields=values)
    if stored.published_at and values.get("status", stored.status) != stored.status:
        note_status_changes([garment.pk], timezone.now())
    for attribute in replaced:
        _forget_typos(attribute, getattr(stored, attribute))


@transaction.atomic
def correct_variant(*, variant: Variant, values: Mapping[str, Any]) -> None:
    """Set a size's name, prices, quantity or stock, until a file says otherwise."""
    lock_catalogue()
    _correct_variants(variant.garment_id, variant.pk, values)


def corrected_variant(old: StoredVariant, values: Mapping[str, Any]) -> StoredVariant:
    """Unlike a file's blank, one that staff leave clears the field."""
    stated = {
        field: values[field] for field in ("size", "price", "former_price") if field in values
    }
    if "price" in values:
        stated["sale_ends_at"] = None
    stock: Stock | None = values.get("quantity")
    if stock is None and "in_stock" in values:
        stock = IN_STOCK if values["in_stock"] else SOLD_OUT
    elif values.get("in_stock") is False:
        stock = SOLD_OUT
    elif stock is None and "quantity" in values:
        stock = UNCOUNTED if old.in_stock else None
    is_listed = True if stock not in (None, 0, SOLD_OUT) else None
    return revise(replace(old, **stated), VariantDraft(stock=stock, is_listed=is_listed))


def spell_attribute(attribute: str, typed: str) -> tuple[str, list[TermEntry]]:
    """What staff typed as the vocabulary spells it, and the values in it that are new."""
    lexicon = current_lexicon()
    reader = CellReader(lexicon)
    cell = reader.read(attribute, typed)
    if attribute in CLOSED_ATTRIBUTES and typed.strip() and not cell:
        raise ValidationError(f"Choose from {', '.join(lexicon.values(attribute))}.")
    return cell, reader.new_entries


def _correct_variants(garment_id: int, variant_id: int | None, values: Mapping[str, Any]) -> None:
    """One variant, or else all that are listed."""
    before = load_variants([garment_id])[garment_id]
    listed = [variant for variant in before if variant.is_listed] or before
    chosen = {variant_id} if variant_id else {variant.id for variant in listed}
    after = [corrected_variant(v, values) if v.id in chosen else v for v in before]
    change_stock([StockChange(garment_id, before, after)])


def _adopted(field: str, value: Any) -> Any:
    """An attribute's value that the vocabulary lacks joins it."""
    if field not in ATTRIBUTES:
        return value
    cell, unknown = spell_attribute(field, value)
    add_terms(unknown)
    return cell


def _forget_typos(attribute: str, cell: str) -> None:
    """A value that staff typed and have now replaced goes, unless something else has it."""
    starters = {entry.name for entry in STARTER_TERMS if entry.attribute == attribute}
    if added := set(split_values(cell)) - starters:
        unused = added - count_uses(attribute).keys()
        Term.objects.filter(attribute=attribute, name__in=unused, synonyms=[]).delete()
