"""The hold after a restore, and what counts as sent when staff release it."""

from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from catalog.models import Feed
from stylist.mail.account_mail import queue_mail, send_account_mail
from stylist.mail.health import is_mail_stuck
from stylist.mail.mailings import invite_customers, start_weekly
from stylist.mail.models import AccountMail, Mailing, Outbox
from stylist.mail.restore_hold import hold_mail
from stylist.mail.runner import work_on_mailings
from stylist.mail.tasks import sweep
from stylist.publishing.feed import read_feed_if_due
from tests.conftest import client_of
from tests.stylist.mail.helpers import make_customer, planned, states
from tests.uploading import Site, garment_row, table_text

MONDAY = datetime(2030, 3, 4, 12, tzinfo=UTC)


@pytest.fixture
def restore(ada, time_machine):
    """The shop was backed up on a Monday, and mails on Thursdays. Restores it some days later."""
    time_machine.move_to(MONDAY)
    sweep()

    def hold(days):
        time_machine.shift(timedelta(days=days))
        hold_mail(backed_up_at=MONDAY)

    return hold


@pytest.fixture
def release(staff):
    return lambda answer: client_of(staff).post(
        reverse("staff_mail_release"), {"unfinished": answer}
    )


def run_workers():
    sweep()
    work_on_mailings()


@pytest.mark.parametrize(("answer", "mails"), [("send", 1), ("cancel", 0)])
def test_mail_waits_for_staff(restore, release, staff, mailoutbox, answer, mails):
    restore(days=1)
    with pytest.raises(CommandError, match="on hold"):
        call_command("send_weekly")
    assert "made on Monday 4 March 2030" in client_of(staff).get(reverse("staff_mailings")).text
    assert not mailoutbox

    release(answer)
    work_on_mailings()
    assert len(mailoutbox) == mails
    assert Mailing.objects.get().finished_at


@pytest.mark.parametrize("days", [1, 4, 6])
def test_that_weeks_mail_counts_as_sent_and_the_next_goes(
    restore, release, time_machine, mailoutbox, days
):
    restore(days)
    release("cancel")
    call_command("send_weekly")
    time_machine.move_to(MONDAY + timedelta(days=9))
    run_workers()
    assert not mailoutbox

    time_machine.move_to(MONDAY + timedelta(days=10))
    run_workers()
    assert len(mailoutbox) == 1


def test_the_week_before_the_restore_counts_as_sent_too(restore, release, mailoutbox):
    restore(days=8)
    release("cancel")
    run_workers()
    assert not mailoutbox


def test_what_the_backup_still_owed_is_never_sent(restore, release, mailoutbox):
    customer = make_customer("bea@example.com")
    planned(invite_customers(kind=Mailing.Kind.INVITATION))
    queue_mail(to=customer.email, subject="Your code", text="ABC123")
    restore(days=1)
    release("cancel")

    invite_customers(kind=Mailing.Kind.INVITATION)
    run_workers()
    send_account_mail()
    assert (states(), mailoutbox) == ({customer.email: "unknown"}, [])
    assert AccountMail.objects.get().text == ""


@pytest.mark.parametrize("is_read_on_hold", [False, True])
@pytest.mark.parametrize(("answer", "mails"), [("send", 1), ("cancel", 0)])
def test_only_the_feeds_first_arrivals_count_as_sent(
    garments, restore, release, settings, time_machine, mailoutbox, is_read_on_hold, answer, mails
):
    settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS = True
    known = [garment_row(garment.sku) for garment in garments]  # or the reading would be held
    with Site() as site:
        Feed(pk=1, url=f"{site.url}/feed", arrivals="notify", is_whole_catalogue=False).save()
        site.pages["/feed"] = table_text(*known, garment_row("N1"))
        restore(days=1)
        if is_read_on_hold:
            read_feed_if_due()
        release(answer)
        read_feed_if_due()
        run_workers()
        assert len(mailoutbox) == mails

        site.pages["/feed"] = table_text(*known, garment_row("N1"), garment_row("N2"))
        time_machine.shift(timedelta(days=1))
        read_feed_if_due()
        run_workers()
        assert len(mailoutbox) == mails + 1


def test_a_mailing_on_hold_is_not_stuck(ada, time_machine):
    planned(start_weekly())
    hold_mail(backed_up_at=timezone.now())
    time_machine.move_to(timezone.now() + timedelta(minutes=20))
    assert not is_mail_stuck()


def test_a_held_mailing_is_not_shown_as_sending(staff_client):
    Mailing.objects.create(kind=Mailing.Kind.WEEKLY, status=Mailing.Status.RUNNING)
    for is_held, status in ((True, "On hold"), (False, "Sending")):
        Outbox.change(held=is_held)
        for page in ("staff_home", "staff_mailings"):
            assert f">{status}</span>" in staff_client.get(reverse(page)).text
