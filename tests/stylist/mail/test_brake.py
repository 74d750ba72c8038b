"""Telling a fault in the shop's account from bad addresses, against a real SMTP server."""

from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from stylist.customers.models import Subscription
from stylist.mail.account_mail import send_account_mail
from stylist.mail.delivery import brake
from stylist.mail.delivery.mailing_sender import MailingSender
from stylist.mail.delivery.status_codes import blames_address
from stylist.mail.health import mail_warnings
from stylist.mail.mailings import retry_failures, start_weekly
from stylist.mail.models import AccountMail, Mailing, RecentFailure
from stylist.mail.runner import work_on_mailings
from stylist.mail.tally import tally_of
from tests.stylist.mail.helpers import make_subscriber, recipients, send_weekly, states

NO_USER = "550 5.1.1 No such user"
OVER_LIMIT = "554 Das Tageslimit ist erreicht"


@pytest.fixture
def addresses(garments):
    return [make_subscriber(f"shopper{number:02}@example.com").email for number in range(24)]


def tally():
    return tally_of(Mailing.objects.latest("pk"))


def send_until_paused():
    with pytest.raises(CommandError, match="paused"):
        call_command("send_weekly")


def unsubscribed():
    return sorted(
        Subscription.objects.exclude(consent="given").values_list("user__email", flat=True)
    )


@pytest.mark.parametrize(
    ("answer", "allowed"),
    [
        (OVER_LIMIT, 0),
        (OVER_LIMIT, 5),
        (OVER_LIMIT, 21),
        ("550 5.4.5 Daily user sending limit exceeded", 23),
        ("553 5.7.1 Sender address rejected: not owned by user", 0),
        (NO_USER, 0),
    ],
)
def test_a_run_of_refusals_pauses_and_a_later_run_sends_the_rest(
    addresses, smtp, settings, answer, allowed
):
    settings.MAIL_CONNECTIONS = 8
    smtp.refusals = dict.fromkeys(addresses[allowed:], answer)
    for _ in range(2):
        send_until_paused()
        assert (tally().sent, tally().pending) == (allowed, 24 - allowed)
        assert answer in mail_warnings()[0]

    smtp.refusals.clear()
    call_command("send_weekly")
    assert (recipients(smtp), unsubscribed(), mail_warnings()) == (addresses, [], [])


def test_the_run_is_counted_across_senders_and_spares_the_rest(addresses, smtp, monkeypatch):
    monkeypatch.setattr(MailingSender, "_may_continue", lambda self: not self.brake.starts)
    smtp.refusals = dict.fromkeys(addresses, OVER_LIMIT)
    mailing = start_weekly()
    for _ in range(12):
        work_on_mailings()
    assert mailing.deliveries.filter(attempts=0).count() == 14


def test_staff_are_told_once_without_the_address_when_the_fault_is_over(
    crowd, staff, smtp, time_machine
):
    smtp.refusals = {user.email: f"554 <{user.email}>: over the limit" for user in [*crowd, staff]}
    send_until_paused()
    work_on_mailings()
    send_account_mail()

    smtp.refusals.clear()
    time_machine.move_to(timezone.now() + timedelta(hours=1))
    send_account_mail()
    [note] = smtp.received
    assert "over the limit" in note.body() and "shopper" not in note.body()


def test_a_pause_that_lasts_into_the_next_week_gives_everyone_one_mail(crowd, smtp, time_machine):
    smtp.refusals = {user.email: OVER_LIMIT for user in crowd[2:]}
    send_until_paused()
    smtp.refusals.clear()
    smtp.received.clear()

    time_machine.move_to(timezone.now() + timedelta(weeks=1))
    for _ in range(2):
        call_command("send_weekly")
    assert recipients(smtp) == [user.email for user in crowd]


def test_scattered_refusals_fail_alone_also_when_retried(addresses, smtp, settings):
    settings.MAIL_CONNECTIONS = 8
    smtp.refusals = dict.fromkeys(addresses[1::2], "552 5.2.2 Mailbox full")
    assert send_weekly().failed == 12
    retry_failures(mailing=Mailing.objects.get())
    assert send_weekly().failed == 12
    assert (unsubscribed(), RecentFailure.objects.count()) == ([], 0)


def test_resuming_gets_past_a_stretch_of_refused_addresses(addresses, smtp):
    smtp.refusals = dict.fromkeys(addresses[:14], "550 Go away")
    send_until_paused()
    assert (send_weekly().sent, tally().failed) == (10, 14)


@pytest.mark.parametrize("dead", [slice(0, 12), slice(20, 24)])
def test_an_address_that_does_not_exist_is_not_tried_again(addresses, smtp, time_machine, dead):
    smtp.refusals = dict.fromkeys(addresses[dead], NO_USER)
    assert send_weekly().failed == len(addresses[dead])
    assert unsubscribed() == addresses[dead]

    time_machine.move_to(timezone.now() + timedelta(weeks=1))
    assert send_weekly().total == 24 - len(addresses[dead])


def test_a_long_run_of_bad_addresses_unsubscribes_nobody(crowd, smtp, monkeypatch):
    monkeypatch.setitem(brake.LONGEST_RUN, "bad_address", 3)
    smtp.refusals = {user.email: NO_USER for user in crowd[1:]}
    send_until_paused()
    assert (unsubscribed(), tally().pending) == ([], 5)


def test_a_run_of_unknowns_pauses_before_it_costs_many(addresses, staff, smtp, settings):
    settings.MAIL_CONNECTIONS = 8
    smtp.faults += ["drop"] * 24
    send_until_paused()
    assert (tally().unknown, AccountMail.objects.count()) == (11, 1)

    smtp.faults.clear()
    assert send_weekly().sent == 13
    assert recipients(smtp) == addresses


def test_messages_that_are_cut_off_together_do_not_pause_it(addresses, smtp, settings):
    settings.MAIL_CONNECTIONS = 8
    smtp.faults += ["drop"] * 8
    assert send_weekly().sent == 16


def test_a_short_list_that_is_all_unknown_is_no_success(crowd, staff, smtp, settings):
    settings.MAIL_CONNECTIONS = 8
    smtp.faults += ["drop"] * 6
    with pytest.raises(CommandError, match="no clear answer"):
        call_command("send_weekly")
    assert (set(states().values()), AccountMail.objects.count()) == ({"unknown"}, 1)


@pytest.mark.parametrize(
    ("answer", "is_blamed"),
    [
        ("550-5.1.1 The email account does not exist", True),
        ("550 5.1.10 RESOLVER.ADR.RecipientNotFound", True),
        ("550 5.1.1 <sender@example.com>: Recipient address rejected", True),
        ("550 5.1.1 <shop@example.com>: Sender address rejected", False),
        ("550 Mail from 5.1.1.20 is refused", False),
        ("550 Mail from 10.5.1.1 is refused", False),
        ("450 4.1.1 Try later", False),
    ],
)
def test_only_the_recipients_status_code_blames_the_address(answer, is_blamed):
    assert blames_address(answer) == is_blamed
