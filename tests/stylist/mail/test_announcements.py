"""What the batch pages say about who is told."""

from django.urls import reverse

from stylist.customers.consent import Choice, choose_mail
from stylist.mail.announcements import who_was_told, who_would_be_told
from stylist.mail.mailings import cancel_mailing, pause_mailing
from stylist.mail.runner import finish_mailing
from tests.stylist.mail.helpers import announce, planned


def test_recipients_are_counted_before_and_after(crowd):
    choose_mail(user=crowd[0], choice=Choice.WEEKLY, origin="settings")
    mailing = planned(announce())
    assert who_would_be_told(mailing.batch) == "Notifying mails up to 5 shoppers."
    assert who_was_told(mailing.batch) == "Mail so far: 0 sent and 5 waiting."
    finish_mailing(mailing=mailing)
    assert who_was_told(mailing.batch) == "5 shoppers were told about these garments."


def test_a_second_batch_in_a_day_says_that_nobody_is_told(ada, staff_client, monkeypatch):
    monkeypatch.setattr("stylist.mail.drafts.CHECKED_ONE_BY_ONE", 0)
    finish_mailing(mailing=announce())
    second = announce()
    assert "nobody today" in who_would_be_told(second.batch)

    finish_mailing(mailing=second)
    page = staff_client.get(reverse("batches:detail", args=[second.batch.pk])).text
    assert "Nobody was told" in page and "twice in a day" in page


def test_a_stopped_mailing_claims_nothing(ada):
    mailing = announce()
    pause_mailing(mailing=mailing)
    assert who_was_told(mailing.batch) == "Nobody was told before the mailing was paused."
    cancel_mailing(mailing=mailing)
    assert who_was_told(mailing.batch) == "Nobody was told before the mailing was cancelled."
