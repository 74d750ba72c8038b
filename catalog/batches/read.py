"""The job of reading a batch: from its files to a review, a question about columns, or an error."""

import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import pandas as pd
from django.conf import settings
from django.core.files.storage import storages
from django.db import transaction

from catalog.batches import loose_photos
from catalog.batches.batch_photos import gather_photos, point_paths_at
from catalog.batches.publish import clear_discarded, delete_files, drop_entries
from catalog.batches.review import inherit_corrections
from catalog.batches.stage import Stager
from catalog.batches.unpack import MAX_UPLOAD_BYTES, Member, Upload, unpack, unpack_path
from catalog.formats.catalogue_file import is_unknown_table, read_catalogue
from catalog.formats.column_choice import WrongKindOfFile, choose_catalogue_columns, columns_in_use
from catalog.formats.drafts import Reading
from catalog.formats.fields import CATALOGUE_FIELDS
from catalog.formats.price_cells import ShopSettings
from catalog.models import Batch, Problem, catalogue_stamp
from catalog.vocabulary import current_lexicon
from core import mappings
from core.bulk import insert_rows
from core.downloader import Downloader, DownloadFailed
from core.memory import collecting_garbage_rarely
from core.progress import Listener, Progress
from core.tables.columns import check_mapping, sample_columns
from core.tables.frames import preview_table
from core.tables.problems import OpenQuestions, RowProblem, UnreadableFile, WrongEncoding
from core.tables.records import detect_encoding
from core.tables.table import Table
from core.versions import bumping_at_the_end


@collecting_garbage_rarely()
def read_batch(
    *, batch: Batch, reading: Reading | None = None, listener: Listener | None = None
) -> None:
    """Read a batch that this process has claimed, and release it in its next state.

    A store has no file, and gives its `reading` instead.
    """
    try:
        with batch.attempt():
            findings = _read(batch, reading, Progress(batch, listener))
    except UnreadableFile as error:
        _fail(batch, error)
    else:
        batch.release(state=Batch.State.REVIEW, **findings)


def stage_reading(
    *, batch: Batch, reading: Reading, upload: Upload, progress: Listener
) -> dict[str, Any]:
    """All that follows drafts, wherever they came from. Returns the batch's findings."""
    clear_discarded()  # Otherwise this batch would match their drafts, and keep their mistakes.
    photo_problems = _store_photos(batch, reading, upload, progress)
    with bumping_at_the_end():
        stamp = catalogue_stamp()
        stager = Stager(batch, reading)
        # A store's reading of products that have all been deleted is empty, and right.
        is_usable = stager.has_garments or batch.product_ids is not None
        if is_usable:
            stager.stage(progress)
        is_undisturbed = stamp == catalogue_stamp()  # Its own writes show only after this block.
    _save_problems(batch, [*(row.problem for row in stager.bad_rows), *photo_problems])
    if not is_usable:
        batch.renew(row_counts=stager.findings()["row_counts"])
        raise UnreadableFile("No garment could be read from it.")
    compared_with = catalogue_stamp() if is_undisturbed else ""
    # An earlier attempt may have read another file.
    drop_entries(batch=batch, keep=stager.garment_ids)
    inherit_corrections(batch=batch)
    return stager.findings() | {"compared_with": compared_with}


def _read(batch: Batch, reading: Reading | None, progress: Progress) -> dict[str, Any]:
    if reading:
        return stage_reading(
            batch=batch, reading=reading, upload=Upload(None, []), progress=progress
        )
    progress("Reading the file")
    if batch.attempts == 1 and not batch.format:  # Staff may have changed the columns.
        drop_entries(batch=batch, keep=set())
    with _open_upload(batch) as upload:
        reading = _read_upload(batch, upload)
        return stage_reading(batch=batch, reading=reading, upload=upload, progress=progress)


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
    batch.renew(encoding=batch.encoding or detect_encoding(upload.table), questions=[])
    preview = preview_table(upload.table, encoding=batch.encoding)
    mapping = _settle_mapping(batch, preview)
    shop = ShopSettings(batch.shop_address, batch.currency, ZoneInfo(batch.time_zone))
    try:
        if batch.origin == Batch.Origin.UPLOAD and _is_new_kind_of_table(preview):
            choose_catalogue_columns(Table(preview), None, mapping)
            raise OpenQuestions([])  # Staff confirm even a guess that raises none.
        reading = read_catalogue(
            upload.table,
            lexicon=current_lexicon(),
            mapping=mapping,
            shop=shop,
            encoding=batch.encoding,
        )
    except OpenQuestions:
        _show_columns(batch, preview, mapping)
        raise
    if upload.others:
        loose_photos.attach_photos_by_sku(reading.drafts, upload.others)
    return reading


def _settle_mapping(batch: Batch, preview: pd.DataFrame) -> dict[str, str]:
    """The columns that a person chose, now or for these headers before."""
    mapping = mappings.recall_mapping(preview.columns)
    if batch.origin == Batch.Origin.COMMAND and batch.mapping:
        mapping |= check_mapping(preview, batch.mapping, CATALOGUE_FIELDS)
        mappings.remember_mapping(headers=preview.columns, mapping=mapping)
    if mapping or is_unknown_table(preview):
        _show_columns(batch, preview, mapping)
    return mapping


def _is_new_kind_of_table(preview: pd.DataFrame) -> bool:
    return is_unknown_table(preview) and not mappings.has_mapping(preview.columns)


def _show_columns(batch: Batch, preview: pd.DataFrame, mapping: dict[str, str]) -> None:
    """Keep what the page of columns needs. A command has no such page."""
    if batch.origin != Batch.Origin.COMMAND:
        batch.renew(
            samples=sample_columns(preview), mapping=columns_in_use(Table(preview), mapping)
        )


def _store_photos(
    batch: Batch, reading: Reading, upload: Upload, progress: Listener
) -> list[RowProblem]:
    if reading.photo_folder:
        point_paths_at(reading.photo_folder, drafts=reading.drafts, upload=upload)
    photos = gather_photos(
        drafts=reading.drafts,
        upload=upload,
        download=batch.downloads_photos,
        is_scheduled=batch.is_scheduled,
        progress=progress,
    )
    failed = reading.drafts if photos.failures else []
    problems = [problem for draft in failed for problem in photos.problems(draft)]
    photos.put_into(reading.drafts)
    if reading.format == loose_photos.FORMAT:
        reading.drafts = [draft for draft in reading.drafts if draft.photos]
    return problems


@transaction.atomic
def _save_problems(batch: Batch, problems: list[RowProblem]) -> None:
    batch.problems.all().delete()
    rows = ((batch.pk, int(row) or None, message) for row, message in problems)
    insert_rows(Problem, ["batch", "row", "message"], rows)


def _fail(batch: Batch, error: UnreadableFile) -> None:
    drop_entries(batch=batch, keep=set())
    is_upload = batch.origin == Batch.Origin.UPLOAD
    if isinstance(error, OpenQuestions) and batch.origin != Batch.Origin.COMMAND:
        # The page puts the questions itself. The feed's mail names them as a command would.
        warning = error.warning if isinstance(error, WrongKindOfFile) else ""
        told = warning if is_upload else str(error)
        batch.release(state=Batch.State.MAPPING, error=told, questions=error.questions)
    elif is_upload and (batch.samples or isinstance(error, WrongEncoding)):
        # Other columns, or another encoding, may mend it.
        batch.release(state=Batch.State.MAPPING, error=str(error))
    else:
        with transaction.atomic():
            delete_files(batch)
            batch.release(state=Batch.State.FAILED, error=str(error), files={})
