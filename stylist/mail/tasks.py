from celery import shared_task

from catalog.jobs import wake
from stylist.mail.account_mail import is_account_mail_due, send_account_mail, tidy_account_mail


@shared_task(queue="account")
def sweep() -> None:
    tidy_account_mail()
    if is_account_mail_due():
        wake(send_account_mail)
