"""Start a batch's reading, or start it again with what staff have since told us."""

import uuid
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.files.storage import storages
from django.db import transaction

from catalog import tasks
from catalog.batches.publish import clear_discarded, discard_batch
from catalog.models import Batch
from core.jobs import wake
from core.mappings import recall_mapping, remember_mapping


def start_upload(*, files: Mapping[str, Path], **shop_fields: str) -> Batch:
    """Keep the files where any worker can reach them, and wake one."""
    stored = {}
    with ExitStack() as undoing:  # Without the batch's row, nothing would ever delete its files.
        for name, path in files.items():
            with path.open("rb") as file:
                stored[name] = storages["uploads"].save(f"batch-{uuid.uuid4().hex}", file)
            undoing.callback(storages["uploads"].delete, stored[name])
        batch = Batch.objects.create(name=_name_of(files), files=stored, **shop_fields)
        undoing.pop_all()
    wake(tasks.read, batch.pk)
    return batch


@transaction.atomic
def start_claimed(**fields: Any) -> Batch:
    """A batch that this process is about to read itself."""
    batch = Batch.objects.create(**fields)
    batch.claim()
    return batch


def remember_columns(*, batch: Batch, choices: Mapping[str, str]) -> None:
    """Add to what is remembered for every table with this batch's headers."""
    headers = [header for header, _ in batch.samples]
    remember_mapping(headers=headers, mapping=recall_mapping(headers) | dict(choices))


def confirm_columns(*, batch: Batch, choices: Mapping[str, str]) -> None:
    """Read the table as if for the first time: other columns may make other garments of it."""
    remember_columns(batch=batch, choices=choices)
    _read_again(batch, format="")


def change_encoding(*, batch: Batch, encoding: str) -> None:
    """The headers may now read differently, so the columns are guessed afresh."""
    _read_again(batch, encoding=encoding, mapping={}, samples=[], format="")


def build_links(*, batch: Batch, shop_address: str) -> None:
    _read_again(batch, shop_address=shop_address)


def supersede_earlier(*, batch: Batch) -> None:
    """Discard unfinished readings of the same path or feed. This batch has their drafts too."""
    earlier = Batch.objects.filter(origin=batch.origin, pk__lt=batch.pk, holds_arrivals=False)
    if not batch.is_scheduled:
        earlier = earlier.filter(location=batch.location)
    unfinished = [Batch.State.READING, Batch.State.MAPPING, Batch.State.REVIEW]
    for other in earlier.filter(state__in=unfinished):
        discard_batch(batch=other)
    clear_discarded()


def _read_again(batch: Batch, **changes: Any) -> None:
    waiting = Batch.objects.filter(pk=batch.pk, state__in=[Batch.State.MAPPING, Batch.State.REVIEW])
    if waiting.update(state=Batch.State.READING, attempts=0, step="", total=0, **changes):
        wake(tasks.read, batch.pk)


def _name_of(files: Mapping[str, Path]) -> str:
    """The file that staff would know the upload by: a table or a ZIP sooner than a photo."""
    first = min(files, key=lambda name: not name.lower().endswith((".csv", ".xlsx", ".zip")))
    return first if len(files) == 1 else f"{first} and {len(files) - 1:,} more"
