"""Recovering from a server clock that ran ahead and has been put right."""

import logging
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from core.retries import LONGEST_WAIT
from stylist.mail.models import OWED, AccountMail, Delivery, Mailing, Outbox

logger = logging.getLogger(__name__)

NOTED_EVERY = timedelta(minutes=10)


def check_clock() -> None:
    """Note the time now and then, so that a later sweep can tell if the clock has gone back."""
    outbox, _ = Outbox.objects.get_or_create(pk=1)
    now = timezone.now()
    if (latest := max(outbox.swept_at, outbox.moved_at)) > now + NOTED_EVERY:
        logger.warning("The clock has gone back from %s. Waiting mail is rescheduled.", latest)
        _end_far_off_waits()
    elif outbox.swept_at < now - NOTED_EVERY:
        Outbox.change(swept_at=now)


@transaction.atomic
def _end_far_off_waits() -> None:
    now = timezone.now()
    far_off = now + LONGEST_WAIT
    unfinished = Mailing.objects.unfinished()
    unfinished.filter(leased_until__gt=far_off).update(lease=None, leased_until=None)
    for rows in (Delivery.objects.filter(mailing__in=unfinished), AccountMail.objects.all()):
        rows.filter(state__in=OWED, due_at__gt=far_off).update(due_at=now)
    Outbox.change(swept_at=now, moved_at=now, next_send_at=now, clock_went_back_at=now)
