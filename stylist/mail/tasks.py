"""The sweep. It also brings the two other tasks to the worker, by importing them."""

from celery import shared_task

from catalog.jobs import wake
from stylist.mail.account_mail import is_account_mail_due, send_account_mail, tidy_account_mail
from stylist.mail.health import note_idleness
from stylist.mail.mailings import start_due_digest
from stylist.mail.models import Mailing
from stylist.mail.running import work_on_mailings


@shared_task
def sweep() -> None:
    """Find whatever the broker has lost, or was never told."""
    tidy_account_mail()
    if is_account_mail_due():
        wake(send_account_mail)
    note_idleness()
    start_due_digest()
    if Mailing.objects.filter(finished_at=None).exists():
        wake(work_on_mailings)
