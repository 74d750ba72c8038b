from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from core.jobs import unclaimed, wake
from stylist.customers.models import CustomerUpload

# A file holds addresses and phone numbers, so it may not wait for review for ever.
REVIEW_PERIOD = timedelta(days=1)


@shared_task(name="advance_customer_upload")
def advance(upload_id: int) -> None:
    from stylist.customers.upload_job import advance_upload  # pandas is slow to load

    if upload := CustomerUpload.objects.filter(pk=upload_id).first():
        advance_upload(upload=upload)


@shared_task(name="sweep_customer_uploads")
def sweep() -> None:
    """Queue work that was lost, and delete files that nobody needs."""
    State = CustomerUpload.State
    idle = CustomerUpload.objects.filter(unclaimed())
    for upload_id in idle.filter(state__in=CustomerUpload.WORKING).values_list("pk", flat=True):
        wake(advance, upload_id)
    forgotten = idle.filter(state=State.REVIEW, created_at__lt=timezone.now() - REVIEW_PERIOD)
    forgotten.update(state=State.DISCARDED, samples={})
    for upload in idle.filter(state__in=CustomerUpload.ENDED).exclude(stored_as=""):
        upload.delete_file()
