from datetime import timedelta

import pytest
from django.core.mail import send_mail
from django.utils import timezone

from stylist.mail.account_mail import notify_staff, queue_mail, send_account_mail
from stylist.mail.models import AccountMail, State
from stylist.mail.restore_hold import hold_mail
from stylist.mail.tasks import sweep

pytestmark = pytest.mark.django_db


@pytest.fixture
def code(smtp, settings):
    """A code that is stored, and whose wake-up call was lost."""
    settings.EMAIL_BACKEND = "stylist.mail.account_mail.QueuedBackend"
    send_mail("Your code", "ABC123", None, ["Ada <ada@example.com>"], html_message="<b>ABC123</b>")
    return AccountMail.objects.get()


def test_the_sweep_sends_a_stored_code_once_and_wipes_it(
    code, smtp, django_capture_on_commit_callbacks
):
    assert not smtp.received
    for _ in range(2):
        with django_capture_on_commit_callbacks(execute=True):
            sweep()

    [mail] = smtp.sent_to("ada@example.com")
    assert (mail.body("plain"), mail.body("html")) == ("ABC123", "<b>ABC123</b>")
    assert "List-Unsubscribe" not in mail.message
    assert "ABC123" not in str(AccountMail.objects.values().get())


def test_codes_wait_for_neither_a_hold_nor_the_daily_limit(smtp, settings):
    settings.MAIL_PER_DAY = 1
    hold_mail(backed_up_at=timezone.now())
    for address in ("ada@example.com", "bea@example.com"):
        queue_mail(to=address, subject="Your code", text="ABC123")
    send_account_mail()
    assert len(smtp.received) == 2


def test_a_code_survives_an_outage(code, smtp, time_machine):
    smtp.stop()
    send_account_mail()
    smtp.start()
    time_machine.move_to(timezone.now() + timedelta(minutes=1))
    send_account_mail()
    assert smtp.received[0].body() == "ABC123"


def test_an_interrupted_code_is_unknown_and_later_deleted(code, time_machine):
    AccountMail.objects.update(state=State.SENDING)
    sweep()
    assert AccountMail.objects.values_list("state", "text").get() == ("unknown", "")

    time_machine.move_to(timezone.now() + timedelta(days=8))
    sweep()
    assert not AccountMail.objects.exists()


def test_notes_go_to_staff_alone(staff, shopper, mailoutbox, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        notify_staff("The feed\nfailed", "It was empty.")
    assert [(mail.to, mail.subject) for mail in mailoutbox] == [([staff.email], "The feed failed")]
