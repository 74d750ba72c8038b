"""Writing down what became of a message, for deliveries and account mail alike."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from stylist.mail.models import State
from stylist.mail.transports import Outcome, Result

MOST_ATTEMPTS = 32
LONGEST_WAIT_SECONDS = 3600
INTERRUPTED = "Sending was interrupted; the server may have accepted the message"


def changes_after(outcome: Outcome, *, attempts: int) -> dict[str, Any]:
    """The fields to set on a row whose latest attempt, number `attempts`, ended in `outcome`."""
    if outcome.result is Result.SENT:
        return {"state": State.SENT, "sent_at": timezone.now(), "note": ""}
    if outcome.result is Result.UNKNOWN:
        return {"state": State.UNKNOWN, "note": outcome.detail}
    if outcome.result is Result.REFUSED or attempts >= MOST_ATTEMPTS:
        return {"state": State.FAILED, "note": outcome.detail}
    wait = min(settings.MAIL_RETRY_SECONDS * 2 ** (attempts - 1), LONGEST_WAIT_SECONDS)
    due_at = timezone.now() + timedelta(seconds=wait)
    return {"state": State.PENDING, "due_at": due_at, "note": outcome.detail}


def expire_leases(rows: QuerySet[Any], **changes: Any) -> None:
    """A sender that went silent may have sent its message, so the row never returns to pending."""
    abandoned = rows.filter(state=State.SENDING, due_at__lt=timezone.now())
    if abandoned.exists():
        abandoned.update(state=State.UNKNOWN, note=INTERRUPTED, **changes)
