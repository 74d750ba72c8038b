"""Starting mailings, and what staff can do to them. Each action is safe to repeat."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from catalog.models import Batch
from core.jobs import wake
from stylist.mail.kinds import KINDS
from stylist.mail.kinds.arrivals import Arrivals
from stylist.mail.models import Delivery, Mailing, Outbox, State
from stylist.mail.runner import work_on_mailings
from stylist.mail.weekly_schedule import iso_week, start_due_digest
from stylist.shop.models import Shop

Kind, Status = Mailing.Kind, Mailing.Status

# Looking into each subscriber's taste would hold up the review page of a larger shop.
CHECKED_ONE_BY_ONE = 20_000

RUNNING_AGAIN = {"status": Status.RUNNING, "problem": "", "finished_at": None, "final_tally": None}
# Taking the lease away makes a planner's chunk fail to commit, so it cannot undo the change.
NO_PLANNER = {"lease": None, "leased_until": None}


def announce_batch(*, batch: Batch) -> Mailing:
    """Call this in the transaction that publishes the batch."""
    mailing, _ = Mailing.objects.get_or_create(batch=batch, kind=Kind.ARRIVALS)
    wake(work_on_mailings)
    return mailing


def count_recipients(batch: Batch) -> int:
    """The most that announcing it would mail: those whom nothing in it suits are left out later."""
    if not batch.arrivals().exists():
        return 0
    most = Arrivals().subscribers().count()
    return most if most > CHECKED_ONE_BY_ONE else Arrivals().audience(Shop.current()).count()


def start_weekly() -> Mailing:
    """This week's digest, now. If it has run already, it is extended to whoever it still owes."""
    week = iso_week(timezone.localtime(timezone=Shop.current().zone))
    mailing, _ = Mailing.objects.get_or_create(kind=Kind.WEEKLY, week=week)
    stopped_by_staff = Q(status=Status.CANCELLED) | Q(status=Status.PAUSED, problem="")
    Mailing.objects.filter(~stopped_by_staff, pk=mailing.pk).update(
        planned_up_to=0, **RUNNING_AGAIN, **NO_PLANNER
    )
    mailing.refresh_from_db()
    return mailing


@transaction.atomic
def invite_customers(*, kind: Mailing.Kind) -> Mailing:
    """Send the invitation, or the reminder, to everyone who is due it and has never had it.

    A shop has one mailing of each, extended as more customers are imported, so the ledger's one
    delivery a mailing is also one invitation a customer.
    """
    mailing, _ = Mailing.objects.get_or_create(kind=kind)
    mailing.deliveries.filter(state=State.SKIPPED).delete()
    Mailing.objects.filter(pk=mailing.pk).update(planned_up_to=0, **RUNNING_AGAIN, **NO_PLANNER)
    wake(work_on_mailings)
    return mailing


def count_invitees(kind: Mailing.Kind, shop: Shop) -> int:
    had_it = Delivery.objects.filter(mailing__kind=kind).exclude(state=State.SKIPPED)
    audience = set(KINDS[kind].audience(shop).values_list("pk", flat=True))
    return len(audience.difference(had_it.values_list("user", flat=True)))


def pause_mailing(*, mailing: Mailing) -> None:
    Mailing.objects.filter(pk=mailing.pk, status=Status.RUNNING).update(status=Status.PAUSED)


def resume_mailing(*, mailing: Mailing) -> None:
    if Mailing.objects.filter(pk=mailing.pk, status=Status.PAUSED).update(**RUNNING_AGAIN):
        waiting = mailing.deliveries.filter(state=State.PENDING, attempts__gt=0)
        waiting.update(due_at=timezone.now())
        wake(work_on_mailings)


def cancel_mailing(*, mailing: Mailing) -> None:
    open_mailing = Mailing.objects.filter(pk=mailing.pk, status__in=[Status.RUNNING, Status.PAUSED])
    open_mailing.update(status=Status.CANCELLED, problem="", planned_up_to=None, **NO_PLANNER)
    wake(work_on_mailings)


@transaction.atomic
def retry_failures(*, mailing: Mailing) -> None:
    """Only rows that certainly did not arrive: an unknown one may have, so it is left alone."""
    mailing = Mailing.objects.select_for_update().get(pk=mailing.pk)
    if mailing.status == Status.CANCELLED:
        return
    failed = mailing.deliveries.filter(state=State.FAILED)
    if failed.update(state=State.PENDING, attempts=0, due_at=timezone.now()):
        Mailing.objects.filter(pk=mailing.pk, status=Status.FINISHED).update(**RUNNING_AGAIN)
        wake(work_on_mailings)


@transaction.atomic
def release_hold(*, cancel_unfinished: bool) -> None:
    """Staff's word after a restore: carry on, or drop what may have gone out since the backup."""
    if not Outbox.current().held:
        return
    if cancel_unfinished:
        start_due_digest()
        for mailing in Mailing.objects.filter(finished_at=None):
            cancel_mailing(mailing=mailing)
    Outbox.change(held=False, moved_at=timezone.now())
    wake(work_on_mailings)
