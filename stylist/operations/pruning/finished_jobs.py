"""What finished imports and tests leave behind."""

from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from catalog.batches import loose_photos
from catalog.models import Batch, Problem
from stylist.customers.models import CustomerUpload, SkippedRow
from stylist.mail.models import AccountMail, State

KEPT_FOR = timedelta(days=30)
_ROWS_A_STEP = 5000


def prune_batches() -> None:
    """A batch stays while a garment or a mailing names it. Scheduled sources prune their own."""
    cutoff, states = timezone.now() - KEPT_FOR, Batch.State
    has_ended = Q(state__in=[states.FAILED, states.DISCARDED], created_at__lt=cutoff)
    old = Batch.objects.filter(has_ended | Q(published_at__lt=cutoff))
    _delete_in_steps(Problem.objects.filter(batch__in=old))
    unused = old.filter(garments=None, entries=None, mailing=None)
    # The last table's date tells staff how stale their stock is.
    tables = Batch.objects.exclude(format=loose_photos.FORMAT).exclude(published_at=None)
    unused = unused.exclude(pk__in=tables.order_by("-published_at")[:1])
    _delete_in_steps(unused.filter(origin__in=[Batch.Origin.UPLOAD, Batch.Origin.COMMAND]))


def prune_customer_uploads() -> None:
    """The upload itself stays, since it shows where consent came from."""
    old = CustomerUpload.objects.filter(
        state__in=CustomerUpload.ENDED, created_at__lt=timezone.now() - KEPT_FOR
    )
    _delete_in_steps(SkippedRow.objects.filter(upload__in=old))


def prune_test_mail() -> None:
    """The last that was sent stays, since it ticks a step of the checklist."""
    tests = AccountMail.objects.filter(is_test=True)
    last_sent = tests.filter(state=State.SENT).order_by("-pk")[:1]
    tests.filter(created_at__lt=timezone.now() - KEPT_FOR).exclude(pk__in=last_sent).delete()


def _delete_in_steps(rows: QuerySet[Any]) -> None:
    while ids := list(rows.order_by().values_list("pk", flat=True)[:_ROWS_A_STEP]):
        rows.filter(pk__in=ids).delete()
