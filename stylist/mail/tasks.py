"""The sweep. It also brings the two other tasks to the worker, by importing them."""

from celery import shared_task

from core.jobs import wake
from stylist.mail.account_mail import is_account_mail_due, send_account_mail, tidy_account_mail
from stylist.mail.alert_schedule import start_alerts_if_due
from stylist.mail.clock import check_clock
from stylist.mail.drafts import start_scheduled
from stylist.mail.health import note_idleness
from stylist.mail.models import Mailing
from stylist.mail.runner import work_on_mailings
from stylist.mail.weekly_schedule import advance_schedule


@shared_task(name="sweep_mail")
def sweep() -> None:
    """Find whatever the broker has lost, or was never told."""
    check_clock()
    tidy_account_mail()
    if is_account_mail_due():
        wake(send_account_mail)
    note_idleness()
    advance_schedule()
    start_scheduled()
    start_alerts_if_due()
    if Mailing.objects.unfinished().exists():
        wake(work_on_mailings)
