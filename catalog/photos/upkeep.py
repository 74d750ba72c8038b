"""Delete the stored photos that nothing uses, and mend those that were cut off."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.apps import apps
from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.db.models import F, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from catalog.models import Batch, DownloadedPhoto, Entry, Garment, UnusedPhoto
from catalog.photos.storage import (
    DIGEST,
    delete_photo,
    is_on_disk,
    is_stored,
    mend_photo,
    stored_digests,
)
from catalog.vision.models import PhotoVector
from core.bulk import in_chunks, insert_rows
from core.jobs import unclaimed
from core.models import Version
from core.versions import lock

KEPT_FOR_OLD_MAIL = timedelta(days=60)

_READINGS = "readings that use stored photos"
_PHOTOS_A_STEP = 25
_SECONDS_BETWEEN_ROUNDS = 23 * 3600


def tend_photos() -> None:
    """Go through every stored photo, unless that was done in the last day."""
    if cache.add("photos-tended", True, _SECONDS_BETWEEN_ROUNDS):
        _schedule_and_mend()
    delete_due_photos()


def _schedule_and_mend() -> None:
    stored = stored_digests()
    used = _used_photos()
    _cancel_deletion(used)
    _schedule_deletion(stored - used, timezone.now() + KEPT_FOR_OLD_MAIL)
    for digest in stored & used if is_on_disk() else ():
        if not is_stored(digest):
            mend_photo(digest)


def give_up_photos(digests: Iterable[str]) -> None:
    """Have these photos, which were never published, deleted unless something else uses them."""
    _schedule_deletion(digests, timezone.now())


def photos_of(entries: QuerySet[Entry]) -> set[str]:
    """Those that the entries would bring. A new garment's are in its own row instead."""
    texts = entries.exclude(draft="", newer="").values_list("draft", "newer").iterator(2000)
    return {digest for pair in texts for text in pair for digest in DIGEST.findall(text)}


def photos_in(garments: QuerySet[Garment]) -> set[str]:
    albums = garments.values_list(Cast("photos", TextField()), flat=True).iterator(5000)
    return {digest for album in albums for digest in DIGEST.findall(album)}


def stop_deleting_photos() -> None:
    """A reading calls this first: it relies on stored photos well before any row names them."""
    lock(_READINGS)


def delete_due_photos() -> None:
    """It gives way to any reading, and is left to the next sweep."""
    if not UnusedPhoto.objects.due().exists():
        return
    stamp = Version.objects.get_or_create(name=_READINGS)[0].stamp
    if Batch.objects.filter(~unclaimed(), state=Batch.State.READING).exists():
        return
    due = set(UnusedPhoto.objects.due().values_list("pk", flat=True))
    used = _used_photos()
    _cancel_deletion(used)
    encoders = list(PhotoVector.objects.values_list("model", flat=True).distinct())
    for digests in in_chunks(sorted(due - used), _PHOTOS_A_STEP):
        with transaction.atomic():
            # This also makes a reading that starts now wait until these are quite gone.
            if not Version.objects.filter(name=_READINGS, stamp=stamp).update(stamp=F("stamp")):
                return
            DownloadedPhoto.objects.filter(digest__in=digests).delete()
            PhotoVector.objects.filter(model__in=encoders, digest__in=digests).delete()
            UnusedPhoto.objects.filter(pk__in=digests).delete()
            for digest in digests:
                delete_photo(digest)


def _used_photos() -> set[str]:
    # Entries first, since publishing moves their photos to garments.
    used = photos_of(Entry.objects.all()) | photos_in(Garment.objects.all())
    for model, field in settings.OTHER_PHOTO_FIELDS:
        used.update(apps.get_model(model).objects.values_list(field, flat=True))
    return used


def _schedule_deletion(digests: Iterable[str], delete_at: datetime) -> None:
    """A photo that already has a date keeps it."""
    rows = ((digest, delete_at) for digest in digests)
    insert_rows(UnusedPhoto, ["digest", "delete_at"], rows, unique=["digest"])


def _cancel_deletion(used: set[str]) -> None:
    scheduled = set(UnusedPhoto.objects.values_list("pk", flat=True))
    for digests in in_chunks(sorted(scheduled & used)):
        UnusedPhoto.objects.filter(pk__in=digests).delete()
