"""Publish what the feed or the store has said, with nobody watching."""

from django.db import transaction

from catalog.batches.doubts import note_doubts
from catalog.batches.start import supersede_earlier
from catalog.batches.waiting_arrivals import (
    hold_arrivals,
    leave_out_declined,
    tidy_waiting_batch,
    waiting_batch,
)
from catalog.models import Batch, Feed
from stylist.mail.account_mail import notify_staff
from stylist.publishing.publish_and_mail import publish_batch

WAITING = "Its last reading is waiting for you."


def take_in(*, batch: Batch, arrivals: str) -> str:
    """Apply a reading that has been staged, unless it is in doubt. Returns why not, or a blank."""
    if batch.state not in (Batch.State.REVIEW, Batch.State.MAPPING):
        return batch.error
    supersede_earlier(batch=batch)
    if batch.state == Batch.State.MAPPING:
        return f"{WAITING} {batch.error}"
    leave_out_declined(reading=batch)
    note_doubts(batch=batch)
    if batch.doubts:
        return " ".join([WAITING, *batch.doubts])
    with transaction.atomic():
        # A store brings its garments one by one, and one mail is enough for all that wait.
        are_staff_aware = batch.origin == Batch.Origin.STORE and waiting_batch(batch.origin)
        unseen = hold_arrivals(reading=batch) if arrivals == Feed.Arrivals.REVIEW else 0
        publish_batch(batch=batch, notify=arrivals == Feed.Arrivals.NOTIFY)
        if unseen and not are_staff_aware:
            notify_staff(
                "New garments are waiting for review",
                f"The {batch.get_origin_display().lower()} brought {unseen:,} more. They are on the"
                " Uploads page.",
            )
    if batch.product_ids is None or batch.created_count:
        tidy_waiting_batch(origin=batch.origin)
    return ""
