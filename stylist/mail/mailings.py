"""Starting mailings, and what staff can do to them. Each action is safe to repeat."""

from datetime import datetime, time, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from catalog.jobs import wake
from catalog.models import Batch
from stylist.mail.audience import audience_of, subscribers
from stylist.mail.models import Delivery, Mailing, Outbox, State
from stylist.mail.running import work_on_mailings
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
    most = subscribers(Kind.ARRIVALS).count()
    return most if most > CHECKED_ONE_BY_ONE else audience_of(Kind.ARRIVALS, Shop.current()).count()


def start_weekly() -> Mailing:
    """This week's digest, now. If it has run already, it is extended to whoever it still owes."""
    week = _iso_week(timezone.localtime(timezone=Shop.current().zone))
    mailing, _ = Mailing.objects.get_or_create(kind=Kind.WEEKLY, week=week)
    stopped_by_staff = Q(status=Status.CANCELLED) | Q(status=Status.PAUSED, problem="")
    Mailing.objects.filter(~stopped_by_staff, pk=mailing.pk).update(
        planned_up_to=0, **RUNNING_AGAIN, **NO_PLANNER
    )
    mailing.refresh_from_db()
    return mailing


def start_due_digest() -> None:
    """Start the digest that last fell due, however late, unless it or a later one exists."""
    due_at = latest_digest_time(Shop.current())
    week = _iso_week(due_at)
    digests = Mailing.objects.filter(kind=Kind.WEEKLY)
    outbox, _ = Outbox.objects.get_or_create(pk=1)
    if due_at >= outbox.opened_at and not digests.filter(week__gte=week).exists():
        Mailing.objects.get_or_create(kind=Kind.WEEKLY, week=week)


def next_digest_time(shop: Shop) -> datetime:
    due_at = latest_digest_time(shop) + timedelta(weeks=1)
    is_done = Mailing.objects.filter(kind=Kind.WEEKLY, week=_iso_week(due_at)).exists()
    return due_at + timedelta(weeks=is_done)


def latest_digest_time(shop: Shop) -> datetime:
    now = timezone.localtime(timezone=shop.zone)
    day = now.date() - timedelta(days=now.weekday() - shop.digest_day)
    this_week = datetime.combine(day, time(shop.digest_hour), shop.zone)
    return this_week if this_week <= now else this_week - timedelta(weeks=1)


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
    audience = set(audience_of(kind, shop).values_list("pk", flat=True))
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


def _iso_week(moment: datetime) -> str:
    year, week, _ = moment.isocalendar()
    return f"{year}-W{week:02}"
