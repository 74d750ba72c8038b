"""Whether mail is moving, and if not, why."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from stylist.mail.delivery.rate_limits import left_today
from stylist.mail.models import Mailing, Outbox, State
from stylist.shop.models import Shop

STUCK_AFTER = timedelta(minutes=15)

NOT_CONFIGURED = (
    "Mail waits until the mail server (EMAIL_URL) and public address (STYLIST_URL) are set."
)
HELD = "Mailings are on hold after a restore, until staff confirm on the Mail page."
DAY_IS_FULL = "Today’s sending limit is reached. The rest goes out tomorrow."
CLOCK_WENT_BACK = (
    "The server’s clock was wrong and has gone back, so a mailing may have left early. "
    "Check the date of the next weekly mail."
)
CLOCK_WARNING_LASTS = timedelta(weeks=1)


def why_mail_waits() -> str:
    """The reason that no mailing may send at present, if there is one."""
    outbox = Outbox.current()
    if not settings.MAIL_IS_CONFIGURED:
        return NOT_CONFIGURED
    if outbox.held:
        return HELD
    return "" if left_today(outbox, Shop.current()) else DAY_IS_FULL


def mail_warnings() -> list[str]:
    """What staff should know about mail now, a sentence each."""
    self_paused = Mailing.objects.filter(status=Mailing.Status.PAUSED).exclude(problem="")
    warnings = [why_mail_waits()]
    warnings += [f"“{mailing}” is paused. {mailing.problem}" for mailing in self_paused]
    if _running().exists() and (problem := Outbox.current().server_problem):
        warnings.append(f"The mail server is not taking mail, and we keep trying: {problem}")
    elif is_mail_stuck():
        warnings.append("A mailing has stopped moving. Check that the bulk worker is running.")
    now = timezone.now()
    if Outbox.objects.filter(clock_went_back_at__range=(now - CLOCK_WARNING_LASTS, now)).exists():
        warnings.append(CLOCK_WENT_BACK)
    return list(filter(None, warnings))


def is_mail_stuck() -> bool:
    overdue = timezone.now() - STUCK_AFTER
    return Outbox.objects.filter(moved_at__lt=overdue).exists() and _should_be_moving()


def note_idleness() -> None:
    """Reset the clock while no mail should move, so that idle time never counts as stuck."""
    is_stale = Outbox.current().moved_at < timezone.now() - STUCK_AFTER / 10
    if is_stale and not _should_be_moving():
        Outbox.change(moved_at=timezone.now())


def _running() -> QuerySet[Mailing]:
    return Mailing.objects.filter(status=Mailing.Status.RUNNING)


def _should_be_moving() -> bool:
    # A few full mailboxes that are retried for hours are no fault of ours.
    return (
        any(
            mailing.planned_up_to is not None
            or Outbox.current().server_problem
            or mailing.deliveries.filter(state=State.PENDING, attempts=0).exists()
            for mailing in _running()
        )
        and not why_mail_waits()
    )
