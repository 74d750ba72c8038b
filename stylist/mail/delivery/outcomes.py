"""What became of a message, and writing that down, for deliveries and account mail alike."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from core.retries import wait_after
from stylist.mail.models import State

MOST_ATTEMPTS = 32
INTERRUPTED = "Sending was interrupted; the server may have accepted the message"


class Result(Enum):
    SENT = auto()
    DEFERRED = auto()  # This message was not taken, but may be later.
    UNREACHABLE = auto()  # There was no connection to offer it on.
    BLOCKED = auto()  # The shop's account was refused, as it would be for any message.
    REFUSED = auto()  # This message was turned down, for a fault of its own or of the shop's.
    BAD_ADDRESS = auto()  # The server says that no mail can ever reach this address.
    UNKNOWN = auto()  # The message was handed over, and no answer came.


@dataclass(frozen=True, slots=True)
class Outcome:
    result: Result
    detail: str = ""


SENT = Outcome(Result.SENT)
REFUSALS = (Result.REFUSED, Result.BAD_ADDRESS)


def changes_after(outcome: Outcome, *, attempts: int) -> dict[str, Any]:
    """The fields to set on a row whose latest attempt, number `attempts`, ended in `outcome`."""
    if outcome.result is Result.SENT:
        return {"state": State.SENT, "sent_at": timezone.now(), "note": ""}
    if outcome.result is Result.UNKNOWN:
        return {"state": State.UNKNOWN, "note": outcome.detail}
    if outcome.result in REFUSALS or attempts >= MOST_ATTEMPTS:
        return {"state": State.FAILED, "note": outcome.detail}
    due_at = timezone.now() + wait_after(attempts, first_seconds=settings.MAIL_RETRY_SECONDS)
    return {"state": State.PENDING, "due_at": due_at, "note": outcome.detail}


def expire_leases(rows: QuerySet[Any], **changes: Any) -> None:
    """A sender that went silent may have sent its message, so the row never returns to pending."""
    abandoned = rows.filter(state=State.SENDING, due_at__lt=timezone.now())
    if abandoned.exists():
        abandoned.update(state=State.UNKNOWN, note=INTERRUPTED, **changes)
