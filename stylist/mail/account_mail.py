"""Single messages, which have a queue of their own: codes, resets, notes to staff and tests."""

from collections.abc import Sequence
from contextlib import closing
from datetime import timedelta
from email.utils import parseaddr

from celery import shared_task
from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import F, QuerySet
from django.utils import timezone

from core.jobs import wake
from stylist.accounts.models import User
from stylist.mail.delivery.outcomes import Outcome, Result, changes_after, expire_leases
from stylist.mail.delivery.transports import Transport, new_transport, send_message
from stylist.mail.messages.message import Message, Sender
from stylist.mail.models import AccountMail, State, lease_end
from stylist.shop.models import Shop

KEPT_FOR = timedelta(days=7)
WIPED = {"subject": "", "text": "", "html": ""}


class QueuedBackend(BaseEmailBackend):
    """Django's EMAIL_BACKEND: no page waits for a mail server, and no outage loses a message."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            bodies = {kind: body for body, kind in getattr(message, "alternatives", ())}
            for recipient in message.recipients():
                queue_mail(
                    to=parseaddr(recipient)[1],
                    subject=str(message.subject),
                    text=str(message.body),
                    html=bodies.get("text/html", ""),
                    user=getattr(message, "user", None),
                )
        return len(email_messages)


def queue_mail(
    *,
    to: str,
    subject: str,
    text: str,
    html: str = "",
    unsubscribe_url: str = "",
    user: User | None = None,
    is_test: bool = False,
) -> None:
    """Name the `user` when the mail goes to an address that is not yet theirs."""
    user = user or User.objects.filter(email=to.lower()).first()
    AccountMail.objects.create(
        to=to,
        user=user,
        subject=subject,
        text=text,
        html=html,
        unsubscribe_url=unsubscribe_url,
        is_test=is_test,
    )
    wake(send_account_mail)


def notify_staff(subject: str, text: str) -> None:
    for member in User.objects.filter(is_staff=True, is_active=True):
        queue_mail(to=member.email, subject=subject, text=text)


def has_sent_test_mail() -> bool:
    return AccountMail.objects.filter(is_test=True, state=State.SENT).exists()


@shared_task(name="send_account_mail")
def send_account_mail() -> None:
    if not settings.MAIL_IS_CONFIGURED:
        return
    with closing(new_transport()) as transport:
        # Newest first: after an outage, that is the code somebody is waiting for.
        while mail := _due().order_by("-pk").first():
            if _send(mail, transport) in (Result.UNREACHABLE, Result.BLOCKED):
                return


def tidy_account_mail() -> None:
    expire_leases(AccountMail.objects.all(), **WIPED)
    old = AccountMail.objects.filter(created_at__lt=timezone.now() - KEPT_FOR, is_test=False)
    if old.exists():
        old.delete()


def is_account_mail_due() -> bool:
    return settings.MAIL_IS_CONFIGURED and _due().exists()


def _due() -> QuerySet[AccountMail]:
    return AccountMail.objects.filter(state=State.PENDING, due_at__lte=timezone.now())


def _send(mail: AccountMail, transport: Transport) -> Result | None:
    sender = Sender.of(Shop.current())
    message = Message(sender, mail.to, mail.subject, mail.text, mail.html, mail.unsubscribe_url)
    # Nothing renews this lease, so it must outlast a connection and a message that both time out.
    lease = lease_end() + 2 * timedelta(seconds=settings.EMAIL_TIMEOUT)
    if (
        not _due()
        .filter(pk=mail.pk)
        .update(state=State.SENDING, due_at=lease, attempts=F("attempts") + 1)
    ):
        return None
    outcome = send_message(transport, message)
    if outcome.result is Result.REFUSED and mail.user and mail.user.is_staff:
        # The note that tells staff of a fault in the shop's account must outlast that fault.
        outcome = Outcome(Result.DEFERRED, outcome.detail)
    changes = changes_after(outcome, attempts=mail.attempts + 1)
    if changes["state"] == State.PENDING and mail.is_test:
        changes["state"] = State.FAILED  # Staff are watching, and want the answer now.
    if changes["state"] != State.PENDING:
        changes |= WIPED
    AccountMail.objects.filter(pk=mail.pk, state=State.SENDING).update(**changes)
    return outcome.result
