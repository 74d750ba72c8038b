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

from catalog.batches import loose_photos, stock_lists
from catalog.batches.batch_photos import gather_photos
from catalog.batches.publish import clear_discarded, delete_files, drop_entries
from catalog.batches.review import inherit_corrections
from catalog.batches.stage import stage_drafts
from catalog.batches.unpack import MAX_UPLOAD_BYTES, Member, Upload, unpack, unpack_path
from catalog.formats import any_table
from catalog.formats.catalogue_file import is_unknown_table, read_catalogue
from catalog.formats.drafts import Reading
from catalog.formats.fields import CATALOGUE_FIELDS
from catalog.models import Batch, Entry, Problem
from catalog.vocabulary import current_lexicon
from core import mappings
from core.bulk import insert_rows
from core.downloader import Downloader, DownloadFailed
from core.progress import Listener, Progress
from core.tables.columns import check_mapping, guess_columns, sample_columns
from core.tables.frames import preview_table
from core.tables.problems import RowProblem, UnreadableFile, WrongEncoding
from core.tables.records import detect_encoding


class _ColumnsUnconfirmed(Exception):
    pass


def read_batch(*, batch: Batch, listener: Listener | None = None) -> None:
    """Read a batch that this process has claimed, and release it in its next state."""
    try:
        with batch.attempt():
            findings = _read(batch, Progress(batch, listener))
    except _ColumnsUnconfirmed:
        batch.release(state=Batch.State.MAPPING)
    except UnreadableFile as error:
        _fail(batch, error)
    else:
        batch.release(state=Batch.State.REVIEW, **findings)


def _read(batch: Batch, progress: Progress) -> dict[str, Any]:
    progress("Reading the file")
    if batch.attempts == 1 and not batch.format:  # Staff may have changed the columns.
        drop_entries(batch=batch, keep=set())
    clear_discarded()  # Otherwise this batch would match their drafts, and keep their mistakes.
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
    batch.renew(encoding=batch.encoding or detect_encoding(upload.table))
    reading = read_catalogue(
        upload.table,
        lexicon=current_lexicon(),
        mapping=_settle_mapping(batch, upload.table),
        shop_address=batch.shop_address,
        encoding=batch.encoding,
    )
    if upload.others:
        loose_photos.attach_photos_by_sku(reading.drafts, upload.others)
    if reading.format == any_table.NAME:
        stock_lists.fold_variant_rows(reading)
        stock_lists.refuse_unknown_skus(reading)
    return reading


def _settle_mapping(batch: Batch, path: Path) -> dict[str, str]:
    """The columns that a person chose, now or for these headers before. An upload asks for them."""
    preview = preview_table(path, encoding=batch.encoding)
    mapping = mappings.recall_mapping(preview.columns) | check_mapping(
        preview, batch.mapping, CATALOGUE_FIELDS
    )
    if batch.mapping:
        mappings.remember_mapping(headers=preview.columns, mapping=mapping)
    if batch.origin == Batch.Origin.UPLOAD and is_unknown_table(preview):
        shown = guess_columns(preview, CATALOGUE_FIELDS) | check_mapping(
            preview, mapping, CATALOGUE_FIELDS
        )
        batch.renew(samples=sample_columns(preview), mapping=shown)
        if not mapping:
            raise _ColumnsUnconfirmed
    return mapping


@transaction.atomic
def _save_problems(batch: Batch, problems: list[RowProblem]) -> None:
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


def _fail(batch: Batch, error: UnreadableFile) -> None:
    drop_entries(batch=batch, keep=set())
    may_ask = batch.origin == Batch.Origin.UPLOAD
    if batch.samples or (may_ask and isinstance(error, WrongEncoding)):
        # Other columns, or another encoding, may mend it.
        batch.release(state=Batch.State.MAPPING, error=str(error))
        return
    with transaction.atomic():
        delete_files(batch)
        batch.release(state=Batch.State.FAILED, error=str(error), files={})
