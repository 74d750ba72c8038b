"""How far a mailing has come, and ending it when nothing is left."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from stylist.mail.delivery.brake import describe_run, ends_in_a_run, settle
from stylist.mail.delivery.ledger import skip
from stylist.mail.delivery.self_pause import pause_and_tell_staff
from stylist.mail.models import OWED, Mailing, State
from stylist.mail.stock_shares import give_back_places

CANCELLED = "The mailing was cancelled"
CANCEL_STEP = 2000


@dataclass(frozen=True)
class Tally:
    pending: int = 0
    sending: int = 0
    sent: int = 0
    failed: int = 0
    skipped: int = 0
    unknown: int = 0

    @property
    def owed(self) -> int:
        return self.pending + self.sending

    @property
    def done(self) -> int:
        return self.sent + self.failed + self.skipped + self.unknown

    @property
    def total(self) -> int:
        return self.done + self.owed

    def __str__(self) -> str:
        return (
            f"{self.sent} sent, {self.owed} waiting, {self.failed} failed, "
            f"{self.skipped} skipped, {self.unknown} unknown"
        )


def tally_of(mailing: Mailing) -> Tally:
    return Tally(**(mailing.final_tally or _count_states(mailing)))


def skip_some_cancelled(*, mailing: Mailing) -> bool:
    """Cancelling only flips the status; the rows follow in short steps. False once none is left."""
    pending = mailing.deliveries.filter(state=State.PENDING)
    if ids := list(pending.values_list("pk", flat=True)[:CANCEL_STEP]):
        skip(ids, CANCELLED)
    return bool(ids)


def close_if_done(*, mailing: Mailing) -> None:
    # A mailing is never finished by a count of tasks, only by what its own rows say.
    owed = mailing.deliveries.filter(state__in=OWED)
    if owed.exists():
        return
    with transaction.atomic():
        mailing = Mailing.objects.select_for_update().get(pk=mailing.pk)
        if mailing.finished_at or mailing.planned_up_to is not None or owed.exists():
            return
        if mailing.is_open and ends_in_a_run(mailing):
            pause_and_tell_staff(mailing=mailing, problem=describe_run(mailing))
            if owed.exists():
                return
        elif mailing.is_open:
            settle(mailing.recent_failures.all())
        mailing.recent_failures.all().delete()
        if mailing.is_open:
            mailing.status = Mailing.Status.FINISHED
        else:
            give_back_places(mailing)
        mailing.final_tally = _count_states(mailing)
        mailing.finished_at = timezone.now()
        mailing.save(update_fields=["status", "final_tally", "finished_at"])


def _count_states(mailing: Mailing) -> dict[str, int]:
    return dict(mailing.deliveries.values_list("state").annotate(Count("pk")))
