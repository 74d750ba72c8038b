"""Carrying mailings through to their end, in a worker or in a command."""

import time
from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.db.models import F, Q
from django.utils import timezone

from core.jobs import wake
from stylist.mail.delivery.brake import describe_run
from stylist.mail.delivery.ledger import due_deliveries
from stylist.mail.delivery.mailing_sender import MailingSender
from stylist.mail.delivery.outcomes import expire_leases
from stylist.mail.delivery.self_pause import pause_and_tell_staff
from stylist.mail.health import why_mail_waits
from stylist.mail.models import Mailing, State
from stylist.mail.planning import plan_next_chunk
from stylist.mail.tally import Tally, close_if_done, skip_some_cancelled, tally_of

# Short, so that neither an import nor a shutdown waits long for a worker that is mailing.
ROUND_SECONDS = Mailing.LEASE.total_seconds() / 8
# A command gives up after this many rounds in a row in which the server took nothing.
MOST_FRUITLESS_ROUNDS = 3
BLOCKED = "The mail server refused the shop’s account, login or sender address"


class MailIsWaiting(Exception):
    """A command could not send everything. The rest stays in the ledger."""


# Wake-ups that no worker takes in time are dropped, so there are only ever a few for each worker.
@shared_task(name="work_on_mailings", expires=20)
def work_on_mailings() -> None:
    deadline = time.monotonic() + ROUND_SECONDS
    # Edits come first, so that one never waits for days behind a daily limit.
    edits_first = F("customer").asc(nulls_last=True)
    for mailing in Mailing.objects.unfinished().order_by(edits_first, "created_at", "pk"):
        if plan_next_chunk(mailing=mailing) and mailing.planned_up_to:
            wake(work_on_mailings)  # Another worker can send while this one plans the rest.
        _advance(mailing, deadline)
        if time.monotonic() > deadline:
            wake(work_on_mailings)
            return


def finish_mailing(*, mailing: Mailing) -> Tally:
    """Plan and send in this process, beside any workers, until nothing more can be done now."""
    pending = mailing.deliveries.filter(state=State.PENDING)
    pending.filter(due_at__gt=timezone.now()).update(due_at=timezone.now())
    fruitless_rounds = 0
    while True:
        server_problem = _advance(mailing, time.monotonic() + ROUND_SECONDS)
        mailing.refresh_from_db()
        if mailing.planned_up_to is None and not pending.exists():
            if mailing.problem and mailing.status != Mailing.Status.CANCELLED:
                raise MailIsWaiting(f"{mailing}: {tally_of(mailing)}. {mailing.problem}")
            return tally_of(mailing)
        fruitless_rounds = fruitless_rounds + 1 if server_problem else 0
        cause = _why_to_stop(mailing)
        gives_up = cause or fruitless_rounds == MOST_FRUITLESS_ROUNDS
        if server_problem and gives_up and not mailing.problem:
            cause = f"The mail server is not taking mail: {server_problem}"
        if cause:
            raise MailIsWaiting(f"{mailing}: {tally_of(mailing)}. {cause}")
        time.sleep(fruitless_rounds * settings.MAIL_RETRY_SECONDS)
        if not due_deliveries(mailing).exists():
            time.sleep(0.2)


def _advance(mailing: Mailing, deadline: float) -> str:
    """Work until the deadline. Returns the server's problem if it took no message at all."""
    server_problem = ""
    expire_leases(mailing.deliveries.all())
    step = skip_some_cancelled if mailing.status == Mailing.Status.CANCELLED else plan_next_chunk
    while time.monotonic() < deadline and step(mailing=mailing):
        pass
    may_send = mailing.status == Mailing.Status.RUNNING and not why_mail_waits()
    if may_send and time.monotonic() < deadline and due_deliveries(mailing).exists():
        sender = MailingSender(mailing, deadline)
        sender.run()
        server_problem = "" if sender.answered else sender.server_problem
        if sender.blocked:
            pause_and_tell_staff(mailing=mailing, problem=f"{BLOCKED}: {sender.blocked}")
        elif sender.brake.is_on and (problem := describe_run(mailing)):
            pause_and_tell_staff(mailing=mailing, problem=problem)
    close_if_done(mailing=mailing)
    return server_problem


def _why_to_stop(mailing: Mailing) -> str:
    if mailing.status == Mailing.Status.PAUSED:
        return f"It is paused. {mailing.problem}".strip()
    if mailing.planned_up_to is not None or mailing.status == Mailing.Status.CANCELLED:
        return ""
    if cause := why_mail_waits():
        return cause
    soon = timezone.now() + timedelta(seconds=2 * settings.MAIL_RETRY_SECONDS)
    pending = mailing.deliveries.filter(state=State.PENDING)
    if pending.filter(Q(attempts=0) | Q(due_at__lte=soon)).exists() or not pending.exists():
        return ""
    return "The mail server asked us to try the rest later."
