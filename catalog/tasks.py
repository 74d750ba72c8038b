from contextlib import suppress

from celery import shared_task

from catalog.models import Batch, UnusedPhoto
from core.jobs import LeaseLost, unclaimed, wake


@shared_task(name="read_batch")
def read(batch_id: int) -> None:
    from catalog.batches.read import read_batch  # It loads pandas.

    batch = Batch(pk=batch_id)
    if batch.claim(state=Batch.State.READING):
        with suppress(LeaseLost):
            read_batch(batch=batch)


@shared_task(name="clear_discarded_batches")
def clear() -> None:
    from catalog.batches.publish import clear_discarded
    from catalog.photos.upkeep import delete_due_photos

    clear_discarded()
    delete_due_photos()


@shared_task(name="end_sales")
def end_sales() -> None:
    from catalog import stock

    stock.end_sales()


@shared_task(name="sweep_batches")
def sweep() -> None:
    """Queue the batches whose message was lost or whose reader died. Others are read anew."""
    waiting = Batch.objects.filter(unclaimed(), state=Batch.State.READING)
    for pk in waiting.exclude(origin__in=Batch.SCHEDULED).values_list("pk", flat=True):
        wake(read, pk)
    if Batch.objects.uncleared().exists() or UnusedPhoto.objects.due().exists():
        wake(clear)
