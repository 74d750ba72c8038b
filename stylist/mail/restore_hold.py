"""The hold after a restore, when the ledger may be behind what was really sent."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from core.jobs import wake
from stylist.mail.account_mail import WIPED
from stylist.mail.drafts import start_scheduled
from stylist.mail.kinds.weekly import iso_week
from stylist.mail.mailings import cancel_mailing
from stylist.mail.models import COUNTED_AS_SENT, OWED, AccountMail, Delivery, Mailing, Outbox, State
from stylist.mail.runner import work_on_mailings
from stylist.mail.weekly_schedule import advance_schedule
from stylist.shop.models import Shop

MAYBE_SENT = {"state": State.UNKNOWN, "note": "It may have been sent after the backup was made"}


@transaction.atomic
def hold_mail(*, backed_up_at: datetime) -> None:
    """Stop mailings until staff have looked, and drop the backup's stale codes and notes."""
    Outbox.change(held=True, backed_up_at=backed_up_at, restored_at=timezone.now())
    AccountMail.objects.filter(state__in=OWED).update(**MAYBE_SENT, **WIPED)


@transaction.atomic
def release_hold(*, may_have_sent: bool) -> None:
    """Staff's word on whether mail may have gone out since the backup."""
    outbox = Outbox.current()
    if not outbox.held:
        return
    if may_have_sent:
        restored_at = outbox.restored_at or timezone.now()
        _count_as_sent(restored_at)
        Outbox.change(restored_at=restored_at)
    else:
        Outbox.change(restored_at=None)
    Outbox.change(held=False, moved_at=timezone.now())
    wake(work_on_mailings)


def _count_as_sent(restored_at: datetime) -> None:
    advance_schedule()
    start_scheduled()
    # `send_weekly` may have run on any day, so this week counts even if its hour has not come.
    week = iso_week(restored_at, Shop.current())
    Mailing.objects.get_or_create(kind=Mailing.Kind.WEEKLY, week=week)
    unfinished = Mailing.objects.unfinished()
    from_backup = unfinished.filter(created_at__lt=restored_at).exclude(
        status=Mailing.Status.CANCELLED
    )
    Delivery.objects.filter(mailing__in=from_backup, state__in=OWED).update(**MAYBE_SENT)
    for mailing in unfinished:
        cancel_mailing(mailing=mailing, problem=COUNTED_AS_SENT)
