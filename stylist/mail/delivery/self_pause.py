"""A mailing pausing itself over a fault that someone must mend."""

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from stylist.customers.models import Consent
from stylist.mail.account_mail import notify_staff
from stylist.mail.delivery.outcomes import MOST_ATTEMPTS
from stylist.mail.models import Mailing, RecentFailure, State

ADVICE = "Those still waiting lose nothing. Once that is mended, resume the mailing at"


@transaction.atomic
def pause_and_tell_staff(*, mailing: Mailing, problem: str) -> None:
    """Every sender that meets the fault calls this, and staff are told once."""
    mailing = Mailing.objects.select_for_update().get(pk=mailing.pk)
    if not mailing.is_open:
        return
    if mailing.recent_failures.exclude(kind=RecentFailure.Kind.UNKNOWN).exists():
        _owe_refusals_again(mailing)
    if mailing.status == Mailing.Status.RUNNING:
        mailing.status, mailing.problem = Mailing.Status.PAUSED, problem
        mailing.save(update_fields=["status", "problem"])
        is_owed = mailing.deliveries.filter(state=State.PENDING).exists()
        page = settings.STYLIST_URL + reverse("staff_mailing", args=[mailing.pk])
        notify_staff(f"Paused: {mailing}", f"{problem}\n\n{ADVICE if is_owed else 'See'} {page}")


def _owe_refusals_again(mailing: Mailing) -> None:
    """Queue all refused mail again: answers come out of order, so the fault's start is unknown."""
    mailing.deliveries.filter(
        state=State.FAILED, attempts__lt=MOST_ATTEMPTS, user__subscription__consent=Consent.GIVEN
    ).update(state=State.PENDING, due_at=timezone.now())
