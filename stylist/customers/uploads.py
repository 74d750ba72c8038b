"""What staff do to a file of customers or orders: upload, correct, confirm or discard it."""

import uuid
from collections.abc import Mapping
from datetime import date

from django.core.files import File
from django.core.files.storage import storages

from core.jobs import keep_lease, wake
from stylist.customers import tasks
from stylist.customers.models import CustomerUpload

State = CustomerUpload.State


def start_upload(*, kind: str, file: File) -> CustomerUpload:
    # The row comes first, so that no stored file is ever unknown to the sweep.
    upload = CustomerUpload.objects.create(
        kind=kind, name=file.name or "", stored_as=f"customers/{uuid.uuid4().hex}"
    )
    upload.claim()
    try:
        with keep_lease(upload):
            storages["uploads"].save(upload.stored_as, file)
    except OSError:
        upload.delete()  # Or a worker would look for the file, and call it unreadable.
        raise
    upload.release()
    wake(tasks.advance, upload.pk)
    return upload


def read_again(*, upload: CustomerUpload, columns: Mapping[str, str]) -> None:
    _leave_review(upload, state=State.READING, chosen=upload.chosen | dict(columns))


def change_encoding(*, upload: CustomerUpload, encoding: str) -> None:
    """The headers may now read differently, so the columns are guessed afresh."""
    _leave_review(upload, state=State.READING, encoding=encoding, chosen={})


def change_kind(*, upload: CustomerUpload, kind: str) -> None:
    """Choosing the kind that it already has confirms it, so that staff are not asked again."""
    chosen = upload.chosen | {"email": upload.mapping.get("email", "")}
    _leave_review(
        upload, state=State.READING, kind=kind, chosen=chosen if kind == upload.kind else {}
    )


def set_date_order(*, upload: CustomerUpload, day_first: bool) -> None:
    _leave_review(upload, state=State.READING, day_first=day_first)


def confirm_upload(*, upload: CustomerUpload, vouched: bool, picks_from: date | None) -> None:
    if upload.can_be_imported:
        _leave_review(upload, state=State.IMPORTING, vouched=vouched, picks_from=picks_from)


def discard_upload(*, upload: CustomerUpload) -> None:
    if upload.claim(state=State.REVIEW):
        upload.finish(State.DISCARDED)


def _leave_review(upload: CustomerUpload, **changes: object) -> None:
    if upload.claim(state=State.REVIEW):
        upload.release(attempts=0, step="", total=0, **changes)
        wake(tasks.advance, upload.pk)
