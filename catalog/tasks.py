from contextlib import suppress

from celery import shared_task

from catalog.jobs import LeaseLost, unclaimed, wake
from catalog.models import Batch


@shared_task
def read(batch_id: int) -> None:
    from catalog.uploads.reading import read_batch  # It loads pandas.

    batch = Batch(pk=batch_id)
    if batch.claim(state=Batch.State.READING):
        with suppress(LeaseLost):
            read_batch(batch=batch)


@shared_task
def clear() -> None:
    from catalog.uploads.publishing import clear_discarded

    clear_discarded()


@shared_task
def sweep() -> None:
    """Queue the batches whose message was lost or whose reader died. A feed is read anew."""
    waiting = Batch.objects.filter(unclaimed(), state=Batch.State.READING)
    for pk in waiting.exclude(origin=Batch.Origin.FEED).values_list("pk", flat=True):
        wake(read, pk)
    if Batch.objects.uncleared().exists():
        wake(clear)
