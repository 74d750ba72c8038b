"""What a worker does to a file of customers or orders: read it for review, then import it."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.files.storage import FileSystemStorage, storages

from core.bulk import in_chunks, insert_rows
from core.jobs import LeaseLost, wake
from core.mappings import recall_mapping, remember_mapping
from core.progress import Progress
from core.tables.columns import guess_columns, sample_columns
from core.tables.frames import preview_table
from core.tables.problems import UnreadableFile, WrongEncoding
from core.tables.records import detect_encoding
from recommender.tasks import refit
from stylist.customers.customer_file import CustomerFile
from stylist.customers.models import WRITE_STEP, CustomerUpload, SkippedRow
from stylist.customers.order_file import OrderFile

Kind, State = CustomerUpload.Kind, CustomerUpload.State
READERS: dict[str, type[CustomerFile | OrderFile]] = {
    Kind.CUSTOMERS: CustomerFile,
    Kind.ORDERS: OrderFile,
}


def advance_upload(*, upload: CustomerUpload) -> None:
    """Do the step that the upload waits for. Each step is safe to repeat after a crash."""
    if not upload.claim(state__in=CustomerUpload.WORKING):
        return
    with suppress(LeaseLost):
        try:
            with upload.attempt(), _local_copy(upload) as path:
                (_review if upload.state == State.READING else _import)(upload, path)
        except WrongEncoding as error:
            upload.release(state=State.REVIEW, headers=[], counts=[], error=str(error))
        except UnreadableFile as error:
            upload.finish(State.FAILED, str(error))


def _review(upload: CustomerUpload, path: Path) -> None:
    Progress(upload)("Reading the file")
    upload.renew(encoding=upload.encoding or detect_encoding(path))
    reader, preview = READERS[upload.kind], preview_table(path, encoding=upload.encoding)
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
    progress = Progress(upload)
    file = _read(upload, path)
    upload.renew(counts=file.counts)
    if isinstance(file, CustomerFile):
        file.save(name=upload.name, vouched=upload.vouched, progress=progress)
    else:
        file.save(progress=progress)
        wake(refit)
    remember_mapping(headers=[upload.kind, *upload.headers], mapping=upload.mapping)
    upload.finish(State.DONE)


def _read(upload: CustomerUpload, path: Path) -> CustomerFile | OrderFile:
    file = READERS[upload.kind](path, upload.mapping, upload.encoding)
    upload.skipped_rows.all().delete()
    for problems in in_chunks(file.rows.problems, WRITE_STEP):
        insert_rows(SkippedRow, ("upload", "row", "message"), ((upload.pk, *p) for p in problems))
    return file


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
