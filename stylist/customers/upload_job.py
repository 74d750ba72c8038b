"""What a worker does to a file of customers or orders: read it for review, then import it."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage, storages

from core.bulk import in_chunks, insert_rows
from core.jobs import LeaseLost, wake
from core.progress import Progress
from core.tables.columns import sample_columns
from core.tables.problems import (
    AmbiguousDates,
    OpenQuestions,
    UnreadableFile,
    WrongEncoding,
    WrongKind,
)
from core.tables.records import detect_encoding
from recommender.tasks import refit
from stylist.customers.files.layout import Choices
from stylist.customers.files.reader import Reader
from stylist.customers.files.table_file import TableFile
from stylist.customers.models import WRITE_STEP, CustomerUpload, SkippedRow

Kind, State, Doubt = CustomerUpload.Kind, CustomerUpload.State, CustomerUpload.Doubt


def advance_upload(*, upload: CustomerUpload) -> None:
    """Do the step that the upload waits for. Each step is safe to repeat after a crash."""
    if not upload.claim(state__in=CustomerUpload.WORKING):
        return
    with suppress(LeaseLost):
        try:
            with upload.attempt(), _local_copy(upload) as path:
                (_review if upload.state == State.READING else _import)(upload, path)
        except WrongEncoding as error:
            upload.release(
                state=State.REVIEW, headers=[], counts=[], questions=[], error=str(error)
            )
        except UnreadableFile as error:
            upload.finish(State.FAILED, str(error))


def _review(upload: CustomerUpload, path: Path) -> None:
    Progress(upload)("Reading the file")
    upload.renew(encoding=upload.encoding or detect_encoding(path))
    reader = _reader(upload, path)
    layout = reader.layout
    upload.skipped_rows.all().delete()
    found: dict[str, Any] = {"counts": [], "notes": [], "questions": [], "doubt": "", "error": ""}
    try:
        file = reader.read()
    except OpenQuestions as error:
        found["questions"] = error.questions
    except (AmbiguousDates, WrongKind) as error:
        doubt = Doubt.KIND if isinstance(error, WrongKind) else Doubt.DATES
        found |= {"doubt": doubt, "error": error.finding}
    except UnreadableFile as error:  # another choice of columns may mend it
        found["error"] = str(error)
    else:
        found |= _findings(upload, file)
    # No other column's values are kept, since they may be addresses and phone numbers.
    shown = {*layout.columns.values(), *(h for asked in found["questions"] for h in asked.doubtful)}
    upload.release(
        state=State.REVIEW,
        headers=list(layout.preview.columns),
        mapping=layout.columns,
        chosen=layout.chosen,
        samples={h: values for h, values in sample_columns(layout.preview) if h in shown},
        **found,
    )


def _import(upload: CustomerUpload, path: Path) -> None:
    reader = _reader(upload, path)
    file = reader.read()
    upload.renew(**_findings(upload, file))
    file.save(name=upload.name, progress=Progress(upload))
    if upload.kind == Kind.ORDERS:
        wake(refit)
    reader.remember()
    upload.renew(notes=file.notes)
    upload.finish(State.DONE)


def _reader(upload: CustomerUpload, path: Path) -> Reader:
    choices = Choices(
        upload.chosen, upload.encoding, upload.day_first, upload.vouched, upload.picks_from
    )
    return Reader(path, upload.kind, choices)


def _findings(upload: CustomerUpload, file: TableFile) -> dict[str, Any]:
    """Store the rows that are left out, and return the rest of what the page shows."""
    upload.skipped_rows.all().delete()
    for problems in in_chunks(file.rows.problems, WRITE_STEP):
        insert_rows(SkippedRow, ("upload", "row", "message"), ((upload.pk, *p) for p in problems))
    return {"counts": file.counts, "notes": file.notes}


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
