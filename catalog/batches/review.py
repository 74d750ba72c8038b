"""A staged batch as staff see it, and their corrections to it."""

from copy import copy

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Q

from catalog.attributes import ATTRIBUTES
from catalog.batches.changes import final_values
from catalog.batches.publish import unlisted
from catalog.batches.stage import lock_imports
from catalog.corrections import clean_correction
from catalog.models import Batch, Entry, Garment

CORRECTABLE = ("name", "audience", "status", *ATTRIBUTES)

_FIELDS = {field.name: field for field in Garment._meta.concrete_fields}
_SHOWN = Q(is_hidden=False, is_suggestible=True)
GROUPS = {
    "new": Q(kind=Entry.Kind.NEW),
    "changed": Q(kind=Entry.Kind.CHANGED),
    "unchanged": Q(kind=Entry.Kind.UNCHANGED),
    "no_photo": _SHOWN & Q(has_photo=False),
    "no_link": _SHOWN & Q(has_link=False),
    "sold_out": _SHOWN & Q(in_stock=False),
    "not_suggested": Q(is_suggestible=False),
    "hidden": Q(is_hidden=True),
}


def count_groups(batch: Batch) -> dict[str, int]:
    return batch.entries.aggregate(**{name: Count("pk", filter=q) for name, q in GROUPS.items()})


def count_leaving(batch: Batch, *, is_whole_catalogue: bool) -> int:
    """How many of the garments now on sale would no longer be, once the batch is published."""
    stopped = batch.entries.exclude(_SHOWN & Q(in_stock=True)).values("garment")
    leaving = Garment.objects.on_sale().filter(pk__in=stopped).count()
    return leaving + (unlisted(batch).on_sale().count() if is_whole_catalogue else 0)


def proposed_garment(entry: Entry) -> Garment:
    """The garment as publishing will leave it. It is for showing, not for saving."""
    garment = copy(entry.garment)
    if entry.is_arrival and "status" not in garment.sources:
        garment.status = Garment.Status.PUBLISHED
    for field, value in final_values(entry.changes, entry.corrections, garment.sources).items():
        setattr(garment, field, _FIELDS[field].to_python(value))
    return garment


@transaction.atomic
def correct_entry(*, entry: Entry, field: str, value: str) -> None:
    """Note a correction, to be made on publishing. A blank status leaves that to the file again."""
    lock_imports()
    stored = Entry.objects.filter(pk=entry.pk, batch__state=Batch.State.REVIEW).first()
    if stored is None:
        raise ValidationError("This batch is no longer in review. Reload the page.")
    corrections = stored.corrections or {}
    if field == "status" and not value:
        corrections.pop(field, None)
    else:
        value = _FIELDS[field].clean(" ".join(value.split()), None)
        corrections[field] = clean_correction(field, value)
    _save_corrections(entry, corrections)


def inherit_corrections(*, batch: Batch) -> None:
    """Keep what staff corrected in any waiting batch: they may mend a file and send it again."""
    earlier: dict[int, dict[str, str]] = {}
    corrected = Entry.objects.filter(corrections__isnull=False)
    for garment_id, corrections in corrected.order_by("batch").values_list(
        "garment", "corrections"
    ):
        earlier[garment_id] = earlier.get(garment_id, {}) | (corrections or {})
    for entry in batch.entries.filter(garment__in=earlier).select_related("garment"):
        _save_corrections(entry, earlier[entry.garment_id] | (entry.corrections or {}))


def _save_corrections(entry: Entry, corrections: dict[str, str]) -> None:
    entry.corrections = corrections or None
    garment = proposed_garment(entry)
    entry.is_hidden = garment.status != Garment.Status.PUBLISHED
    entry.is_suggestible = garment.audience == Garment.Audience.ADULT
    entry.save(update_fields=["corrections", "is_hidden", "is_suggestible"])
