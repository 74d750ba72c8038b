"""Starting mailings, and what staff can do to them. Each action is safe to repeat."""

from django.db import transaction
from django.utils import timezone

from core.jobs import wake
from stylist.mail.kinds import KINDS
from stylist.mail.kinds.weekly import iso_week, weekly_mailings
from stylist.mail.models import Delivery, Mailing, State
from stylist.mail.runner import work_on_mailings
from stylist.shop.models import Shop

Kind, Status = Mailing.Kind, Mailing.Status

RUNNING_AGAIN = {"status": Status.RUNNING, "problem": "", "finished_at": None, "final_tally": None}
# Taking the lease away makes a planner's chunk fail to commit, so it cannot undo the change.
NO_PLANNER = {"lease": None, "leased_until": None}


def start_weekly() -> Mailing:
    """This week's mail, now, whatever the schedule says."""
    return start_week(week=iso_week(timezone.now(), Shop.current()))


@transaction.atomic
def start_week(*, week: str) -> Mailing:
    """Start a week's mail. If it has run already, it is extended to whoever it still owes."""
    for paused_itself in weekly_mailings().filter(status=Status.PAUSED).exclude(problem=""):
        resume_mailing(mailing=paused_itself)
    if not weekly_mailings().filter(week=week).exists():
        Mailing.objects.filter(kind=Kind.WEEKLY).start(week=week)  # The draft with staff's note.
    mailing, _ = Mailing.objects.get_or_create(kind=Kind.WEEKLY, week=week)
    extend_mailing(mailing=mailing)
    return mailing


def extend_mailing(*, mailing: Mailing) -> None:
    """Plan it again for whoever has not had it, unless it is paused or cancelled."""
    Mailing.objects.filter(pk=mailing.pk, status__in=[Status.RUNNING, Status.FINISHED]).update(
        planned_up_to=0, **RUNNING_AGAIN, **NO_PLANNER
    )
    mailing.refresh_from_db()


def with_earlier_unfinished(mailing: Mailing) -> list[Mailing]:
    """Those of its kind that still owe mail come first, as their shoppers have waited longest."""
    earlier = Mailing.objects.filter(kind=mailing.kind, status=Status.RUNNING)
    return [*earlier.exclude(pk=mailing.pk).order_by("created_at", "pk"), mailing]


@transaction.atomic
def invite_customers(*, kind: Mailing.Kind) -> Mailing:
    """Send the invitation, or the reminder, to everyone who is due it and has never had it.

    A shop has one mailing of each, extended as more customers are imported, so the ledger's one
    delivery a mailing is also one invitation a customer.
    """
    mailing, _ = Mailing.objects.get_or_create(kind=kind)
    Mailing.objects.filter(pk=mailing.pk).start()
    resume_mailing(mailing=mailing)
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


@transaction.atomic
def resume_mailing(*, mailing: Mailing) -> None:
    if Mailing.objects.filter(pk=mailing.pk, status=Status.PAUSED).update(**RUNNING_AGAIN):
        mailing.recent_failures.all().delete()
        waiting = mailing.deliveries.filter(state=State.PENDING, attempts__gt=0)
        waiting.update(due_at=timezone.now())
        wake(work_on_mailings)


def cancel_mailing(*, mailing: Mailing, problem: str = "") -> None:
    open_mailing = Mailing.objects.filter(pk=mailing.pk, status__in=[Status.RUNNING, Status.PAUSED])
    open_mailing.update(status=Status.CANCELLED, problem=problem, planned_up_to=None, **NO_PLANNER)
    wake(work_on_mailings)


@transaction.atomic
def retry_failures(*, mailing: Mailing) -> None:
    """Only rows that certainly did not arrive: an unknown one may have, so it is left alone."""
    mailing = Mailing.objects.select_for_update().get(pk=mailing.pk)
    if mailing.status == Status.CANCELLED or mailing.is_past_keeping:
        return
    failed = mailing.deliveries.filter(state=State.FAILED)
    now = timezone.now()
    # Not as first attempts: those would count towards a run of refusals.
    if failed.update(state=State.PENDING, attempts=1, due_at=now, retried_at=now):
        mailing.recent_failures.all().delete()
        Mailing.objects.filter(pk=mailing.pk, status=Status.FINISHED).update(**RUNNING_AGAIN)
        wake(work_on_mailings)
