"""The job of reading a batch: from its files to a review, a question about columns, or an error."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import storages
from django.db import transaction
from django.db.models import Count

from catalog.bulk import insert_rows
from catalog.garbage import collecting_cycles_rarely
from catalog.importing import drafts
from catalog.importing.columns import check_mapping, guess_columns
from catalog.importing.drafts import Reading, UnreadableFile
from catalog.importing.formats import table
from catalog.importing.reading import read_catalogue
from catalog.importing.tables import preview_table
from catalog.models import Batch, Entry, Problem
from catalog.progress import Listener
from catalog.uploads import loose_photos, mappings, stock_sheets
from catalog.uploads.downloads import Downloader, DownloadFailed
from catalog.uploads.gathering import gather_photos
from catalog.uploads.progress import Progress, keep_lease
from catalog.uploads.publishing import clear_discarded, delete_files, drop_entries
from catalog.uploads.reviewing import inherit_corrections
from catalog.uploads.staging import stage_drafts
from catalog.uploads.unpacking import MAX_UPLOAD_BYTES, Member, Upload, unpack, unpack_path
from catalog.versions import CATALOG, bump
from catalog.vocabulary import current_lexicon

MAX_ATTEMPTS = 5


class _ColumnsUnconfirmed(Exception):
    pass


def read_batch(*, batch: Batch, listener: Listener | None = None) -> None:
    """Read a batch that this process has claimed, and release it in its next state."""
    batch.renew(attempts=batch.attempts + 1, error="")
    try:
        if batch.attempts > MAX_ATTEMPTS:
            raise UnreadableFile("Reading it was cut off again and again. Try smaller parts.")
        with keep_lease(batch), collecting_cycles_rarely():
            findings = _read(batch, Progress(batch, listener))
    except _ColumnsUnconfirmed:
        batch.release(state=Batch.State.MAPPING)
    except UnreadableFile as error:
        _fail(batch, str(error))
    else:
        batch.release(state=Batch.State.REVIEW, **findings)


def _read(batch: Batch, progress: Progress) -> dict[str, Any]:
    progress("Reading the file")
    if batch.attempts == 1 and not batch.format:  # Staff may have changed the columns.
        drop_entries(batch=batch, keep=set())
    clear_discarded()  # Or this batch would take over their drafts, mistakes and all.
    with _open_upload(batch) as upload:
        reading = _read_upload(batch, upload)
        photos = gather_photos(
            drafts=reading.drafts, upload=upload, download=batch.downloads_photos, progress=progress
        )
    if photos.failures:
        reading.problems += [p for draft in reading.drafts for p in photos.problems(draft)]
    if reading.format == loose_photos.FORMAT:
        reading.drafts = [draft for draft in reading.drafts if photos.of(draft)]
    _save_problems(batch, reading.problems)
    if not reading.drafts:
        raise UnreadableFile("No garment could be read from it.")
    ids = stage_drafts(batch=batch, drafts=reading.drafts, photos=photos, progress=progress)
    drop_entries(batch=batch, keep=ids)  # An earlier attempt may have read another file.
    inherit_corrections(batch=batch)
    if batch.garments.exists():
        bump(CATALOG)
    return _findings(batch, reading)


def _open_upload(batch: Batch) -> AbstractContextManager[Upload]:
    if batch.origin == Batch.Origin.FEED:
        return _download_feed(batch.location)
    if batch.origin == Batch.Origin.COMMAND:
        return unpack_path(Path(batch.location))
    storage = storages["uploads"]
    return unpack(
        Member(name, storage.size(stored), partial(storage.open, stored))
        for name, stored in batch.files.items()
    )


@contextmanager
def _download_feed(url: str) -> Iterator[Upload]:
    downloader = Downloader(
        allow_private=settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS,
        max_bytes=MAX_UPLOAD_BYTES,
        max_seconds=15 * 60,
    )
    with downloader, tempfile.NamedTemporaryFile(prefix="stylist-") as file:
        try:
            downloader.download(url, file)
        except DownloadFailed as error:
            raise UnreadableFile(str(error)) from error
        with unpack([Member.on_disk("The feed", Path(file.name))]) as upload:
            yield upload


def _read_upload(batch: Batch, upload: Upload) -> Reading:
    if upload.table is None:
        return loose_photos.read_photos_as_garments(upload.others, current_lexicon())
    reading = read_catalogue(
        upload.table,
        lexicon=current_lexicon(),
        mapping=_settle_mapping(batch, upload.table),
        shop_address=batch.shop_address,
    )
    if upload.others:
        loose_photos.attach_photos_by_sku(reading.drafts, upload.others)
    if reading.format == table.NAME:
        stock_sheets.fold_variant_rows(reading)
        stock_sheets.refuse_unknown_skus(reading)
    return reading


def _settle_mapping(batch: Batch, path: Path) -> dict[str, str]:
    """The columns that a person chose, now or for these headers before. An upload asks for them."""
    preview = preview_table(path)
    mapping = mappings.recall_mapping(preview.columns) | check_mapping(preview, batch.mapping)
    if batch.mapping:
        mappings.remember_mapping(headers=preview.columns, mapping=mapping)
    if batch.origin == Batch.Origin.UPLOAD and mappings.is_unknown_table(preview):
        shown = guess_columns(preview) | check_mapping(preview, mapping)
        batch.renew(samples=mappings.sample_columns(preview), mapping=shown)
        if not mapping:
            raise _ColumnsUnconfirmed
    return mapping


@transaction.atomic
def _save_problems(batch: Batch, problems: list[drafts.Problem]) -> None:
    batch.problems.all().delete()
    rows = ((batch.pk, int(row) or None, message) for row, message in problems)
    insert_rows(Problem, ["batch", "row", "message"], rows)


def _findings(batch: Batch, reading: Reading) -> dict[str, Any]:
    kinds = dict(batch.entries.values_list("kind").annotate(Count("pk")))
    new_terms = defaultdict(list)
    for entry in reading.new_terms:
        new_terms[entry.attribute].append(entry.name)
    return {
        "format": reading.format,
        "notes": reading.notes,
        "new_terms": dict(new_terms),
        "needs_shop_address": reading.needs_shop_address,
        "product_count": reading.product_count,
        "garment_count": len(reading.drafts),
        "created_count": kinds.get(Entry.Kind.NEW, 0),
        "updated_count": kinds.get(Entry.Kind.CHANGED, 0),
    }


def _fail(batch: Batch, error: str) -> None:
    drop_entries(batch=batch, keep=set())
    if batch.samples:  # Other columns may mend it.
        batch.release(state=Batch.State.MAPPING, error=error)
        return
    with transaction.atomic():
        delete_files(batch)
        batch.release(state=Batch.State.FAILED, error=error, files={})
