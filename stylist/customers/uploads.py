"""The path of an uploaded file: read, checked by staff, imported, deleted."""

import shutil
import tempfile
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage, storages

from catalog.bulk import in_chunks, insert_rows
from catalog.importing.columns import guess_columns
from catalog.importing.drafts import UnreadableFile
from catalog.importing.tables import preview_table
from catalog.jobs import LeaseLost, wake
from catalog.uploads.mappings import recall_mapping, remember_mapping, sample_columns
from catalog.uploads.progress import keep_lease
from recommender.tasks import refit
from stylist.customers import tasks
from stylist.customers.models import CustomerUpload, SkippedRow
from stylist.customers.orders import OrderFile
from stylist.customers.rows import WRITE_STEP
from stylist.customers.shoppers import CustomerFile

Kind, State = CustomerUpload.Kind, CustomerUpload.State
READERS: dict[str, type[CustomerFile | OrderFile]] = {
    Kind.CUSTOMERS: CustomerFile,
    Kind.ORDERS: OrderFile,
}

_MAX_ATTEMPTS = 3


def start_upload(*, kind: str, file: File) -> CustomerUpload:
    # The row comes first, so that no stored file is ever unknown to the sweep.
    upload = CustomerUpload.objects.create(
        kind=kind, name=file.name or "", stored_as=f"customers/{uuid.uuid4().hex}"
    )
    upload.claim()
    with keep_lease(upload):
        storages["uploads"].save(upload.stored_as, file)
    upload.release()
    wake(tasks.advance, upload.pk)
    return upload


def read_again(*, upload: CustomerUpload, mapping: Mapping[str, str]) -> None:
    _leave_review(upload, state=State.READING, mapping=dict(mapping))


def confirm_upload(*, upload: CustomerUpload, vouched: bool) -> None:
    if not upload.error:
        _leave_review(upload, state=State.IMPORTING, vouched=vouched)


def discard_upload(*, upload: CustomerUpload) -> None:
    if upload.claim(state=State.REVIEW):
        _finish(upload, State.DISCARDED)


def advance_upload(*, upload: CustomerUpload) -> None:
    """Do the step that the upload waits for. Each step is safe to repeat after a crash."""
    if not upload.claim(state__in=CustomerUpload.WORKING):
        return
    with suppress(LeaseLost):
        if upload.attempts >= _MAX_ATTEMPTS:
            _finish(upload, State.FAILED, "The work stopped several times. The log says why.")
            return
        upload.renew(attempts=upload.attempts + 1)
        try:
            with keep_lease(upload), _local_copy(upload) as path:
                (_review if upload.state == State.READING else _import)(upload, path)
        except UnreadableFile as error:
            _finish(upload, State.FAILED, str(error))


def _leave_review(upload: CustomerUpload, **changes: object) -> None:
    if upload.claim(state=State.REVIEW):
        upload.release(attempts=0, **changes)
        wake(tasks.advance, upload.pk)


def _review(upload: CustomerUpload, path: Path) -> None:
    reader, preview = READERS[upload.kind], preview_table(path)
    mapping = guess_columns(preview, reader.FIELDS) | (
        upload.mapping or recall_mapping([upload.kind, *preview.columns])
    )
    by_column = dict(sample_columns(preview))
    samples = {field: by_column.get(column, []) for field, column in mapping.items()}
    upload.renew(headers=list(preview.columns), mapping=mapping, samples=samples)
    try:
        file = _read(upload, path)
    except UnreadableFile as error:  # another choice of columns may mend it
        upload.skipped_rows.all().delete()
        upload.release(state=State.REVIEW, counts=[], error=str(error))
    else:
        upload.release(state=State.REVIEW, counts=file.counts, error="")


def _import(upload: CustomerUpload, path: Path) -> None:
    def progress(share: float) -> None:
        upload.renew(progress=int(100 * share))

    file = _read(upload, path)
    upload.renew(counts=file.counts)
    if isinstance(file, CustomerFile):
        file.save(name=upload.name, vouched=upload.vouched, progress=progress)
    else:
        file.save(progress=progress)
        wake(refit)
    remember_mapping(headers=[upload.kind, *upload.headers], mapping=upload.mapping)
    _finish(upload, State.DONE)


def _read(upload: CustomerUpload, path: Path) -> CustomerFile | OrderFile:
    file = READERS[upload.kind](path, upload.mapping)
    upload.skipped_rows.all().delete()
    for problems in in_chunks(file.rows.problems, WRITE_STEP):
        insert_rows(SkippedRow, ("upload", "row", "message"), ((upload.pk, *p) for p in problems))
    return file


def _finish(upload: CustomerUpload, state: str, error: str = "") -> None:
    """The state changes first: a crash then leaves only a file, which the sweep deletes."""
    upload.release(state=state, error=error, samples={})
    upload.delete_file()


@contextmanager
def _local_copy(upload: CustomerUpload) -> Iterator[Path]:
    """The readers need a path, and the storage may be remote."""
    storage = storages["uploads"]
    if isinstance(storage, FileSystemStorage):
        yield Path(storage.path(upload.stored_as))
        return
    with storage.open(upload.stored_as) as stored, tempfile.NamedTemporaryFile() as copy:
        shutil.copyfileobj(stored, copy)
        copy.flush()
        yield Path(copy.name)
