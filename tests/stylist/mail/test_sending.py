"""Sending, judged by what a real SMTP server receives."""

import threading
import time
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from catalog.models import Garment
from recommender.feedback import record_feedback
from recommender.models import Origin, Verdict
from stylist.customers.consent import withdraw_consent
from stylist.mail.delivery import mailing_sender, outcomes
from stylist.mail.health import mail_warnings
from stylist.mail.mailings import (
    cancel_mailing,
    pause_mailing,
    resume_mailing,
    retry_failures,
    start_weekly,
)
from stylist.mail.models import AccountMail, Delivery, MailedGarment, Mailing, State
from stylist.mail.runner import MailIsWaiting, finish_mailing, work_on_mailings
from tests.stylist.mail.helpers import (
    announce,
    make_subscriber,
    planned,
    recipients,
    sell_out,
    send_weekly,
    skus_in,
    states,
)


@pytest.fixture
def after_first_message(smtp, monkeypatch, settings):
    """Run a function once the first message has gone and the rest are written out, ready to go."""
    settings.MAIL_CONNECTIONS = 1
    record, actions = mailing_sender.record, []

    def record_then_act(answers):
        record(answers)
        if answers and actions:
            actions.pop()()

    monkeypatch.setattr(mailing_sender, "record", record_then_act)
    return actions.append


def test_everyone_is_mailed_once_over_reused_connections(crowd, smtp):
    assert send_weekly().sent == 6
    assert send_weekly().sent == 6
    assert recipients(smtp) == [user.email for user in crowd]
    assert smtp.connections == 2


def test_a_server_that_pipelines_gets_the_same_mail(crowd, smtp):
    smtp.extensions = ["PIPELINING"]
    smtp.refusals[crowd[0].email] = "550 No such user"
    assert send_weekly().failed == 1
    assert recipients(smtp) == [user.email for user in crowd[1:]]


def test_a_4xx_answer_is_retried(crowd, smtp):
    smtp.faults += ["451 Try later", "421 Closing"]
    assert send_weekly().sent == 6
    assert recipients(smtp) == [user.email for user in crowd]


def test_retries_back_off_and_finally_fail(ada, smtp, settings, time_machine, monkeypatch):
    monkeypatch.setattr(outcomes, "MOST_ATTEMPTS", 4)
    settings.MAIL_RETRY_SECONDS = 100
    smtp.refusals[ada.email] = "452 Mailbox full"
    start_weekly()
    waits = []
    for _ in range(4):
        work_on_mailings()
        due_at = Delivery.objects.get().due_at
        waits.append(round((due_at - timezone.now()).total_seconds(), -2))
        time_machine.move_to(due_at + timedelta(seconds=1))

    assert waits[:3] == [100, 200, 400]
    assert Delivery.objects.values_list("state", "note").get() == ("failed", "452 Mailbox full")


def test_a_refused_connection_loses_nothing_and_spares_the_rest_of_the_list(crowd, smtp):
    smtp.stop()
    with pytest.raises(MailIsWaiting, match="not taking mail"):
        send_weekly()
    assert Delivery.objects.filter(state=State.PENDING, attempts=0).count() == 4
    assert "not taking mail" in mail_warnings()[0]

    smtp.start()
    assert send_weekly().sent == 6
    assert mail_warnings() == []


def test_a_5xx_fails_that_row_alone_and_only_failures_are_retried(crowd, smtp):
    smtp.refusals[crowd[2].email] = "550 No such user"
    smtp.faults.append("drop")
    progress = send_weekly()
    assert (progress.sent, progress.failed, progress.unknown) == (4, 1, 1)
    assert Delivery.objects.get(state=State.FAILED).note == "550 No such user"

    smtp.refusals.clear()
    retry_failures(mailing=Mailing.objects.get())
    assert send_weekly().sent == 5
    assert recipients(smtp) == [user.email for user in crowd]


def test_an_address_that_smtp_cannot_carry_fails_alone(ada, smtp):
    odd = make_subscriber("zoë@example.com")
    send_weekly()
    assert states() == {ada.email: "sent", odd.email: "failed"}


def test_a_server_that_never_answers_does_not_use_up_the_list(crowd, smtp):
    smtp.faults += ["drop"] * 6
    start_weekly()
    work_on_mailings()
    assert Delivery.objects.filter(state=State.PENDING).count() == 2


def test_a_password_that_cannot_be_sent_pauses_the_mailing(ada, smtp, settings):
    settings.EMAIL_HOST_PASSWORD = "pässword"
    with pytest.raises(MailIsWaiting, match="paused"):
        send_weekly()
    assert states() == {ada.email: "pending"}


def test_a_wrong_password_pauses_the_mailing_and_tells_staff(crowd, staff, smtp, settings):
    settings.EMAIL_HOST_PASSWORD = "wrong"
    with pytest.raises(MailIsWaiting, match="paused"):
        send_weekly()
    assert set(states().values()) == {"pending"}
    assert "535" in AccountMail.objects.get(to=staff.email).text
    assert "535" in mail_warnings()[0]

    settings.EMAIL_HOST_PASSWORD = "right"
    assert send_weekly().sent == 6


@pytest.mark.parametrize("fault", ["drop", "stall"])
def test_a_message_that_is_never_answered_is_unknown_and_not_resent(crowd, smtp, settings, fault):
    settings.EMAIL_TIMEOUT = 2
    smtp.faults.append(fault)
    send_weekly()
    progress = send_weekly()
    assert (progress.sent, progress.unknown) == (5, 1)
    assert recipients(smtp) == [user.email for user in crowd]


def test_a_dead_senders_row_becomes_unknown_when_its_lease_ends(ada, smtp, time_machine):
    planned(start_weekly())
    Delivery.objects.update(state=State.SENDING, due_at=timezone.now() + Mailing.LEASE)
    work_on_mailings()
    assert Mailing.objects.get().status == Mailing.Status.RUNNING

    time_machine.move_to(timezone.now() + Mailing.LEASE * 2)
    work_on_mailings()
    assert states() == {ada.email: "unknown"}
    assert Mailing.objects.get().status == Mailing.Status.FINISHED
    assert not smtp.received


def test_a_slow_answer_keeps_its_lease(ada, smtp, short_lease):
    smtp.delay = 1
    send_weekly()
    delivery = Delivery.objects.get()
    assert delivery.due_at > delivery.sent_at - timedelta(seconds=0.1)


def test_consent_is_checked_just_before_each_message(crowd, smtp, after_first_message):
    after_first_message(lambda: withdraw_consent(user=crowd[1], origin="mail"))
    send_weekly()
    assert crowd[1].email not in recipients(smtp)
    assert list(states().values()).count("sent") == 5
    assert not crowd[1].mailed_garments.exists()


def test_stock_is_checked_just_before_each_message(crowd, smtp, after_first_message):
    mailing = announce()
    after_first_message(lambda: sell_out(*Garment.objects.filter(batch=mailing.batch)))
    progress = finish_mailing(mailing=mailing)
    assert (progress.sent, progress.skipped, len(smtp.received)) == (1, 5, 1)


def test_a_waiting_weekly_mail_loses_what_sold_out_or_was_disliked(ada, smtp):
    mailing = planned(start_weekly())
    top, second, *rest = [row.garment for row in MailedGarment.objects.order_by("rank")]
    sell_out(top)
    record_feedback(
        shopper=ada.shopper, garment=second, verdict=Verdict.DISLIKED, origin=Origin.FOR_YOU
    )

    finish_mailing(mailing=mailing)

    assert skus_in(smtp.received[0].body()) == [garment.sku for garment in rest]
    assert rest[0].name in smtp.received[0].message["Subject"]
    assert MailedGarment.objects.count() == 4


def test_pausing_stops_at_the_next_message_and_resuming_carries_on(
    crowd, smtp, after_first_message
):
    mailing = start_weekly()
    after_first_message(lambda: pause_mailing(mailing=mailing))
    work_on_mailings()
    assert len(smtp.received) == 1

    resume_mailing(mailing=mailing)
    work_on_mailings()
    assert recipients(smtp) == [user.email for user in crowd]


def test_cancelling_skips_the_rest_and_frees_their_garments(crowd, smtp, after_first_message):
    mailing = start_weekly()
    after_first_message(lambda: cancel_mailing(mailing=mailing))
    finish_mailing(mailing=mailing)

    progress = send_weekly()
    assert (progress.sent, progress.skipped) == (1, 5)
    assert MailedGarment.objects.count() == 6


@pytest.mark.django_db(transaction=True)
def test_answers_are_written_down_once_the_database_is_back(crowd, smtp, after_first_message):
    def fail():
        raise OperationalError("the database is restarting")

    after_first_message(fail)
    after_first_message(fail)
    with pytest.raises(OperationalError):
        send_weekly()
    assert send_weekly().sent == 6
    assert recipients(smtp) == [user.email for user in crowd]


def test_the_daily_limit_carries_the_rest_over(crowd, smtp, settings, time_machine):
    settings.MAIL_PER_DAY = 4
    smtp.faults.append("451 Try later")
    mailing = start_weekly()
    with pytest.raises(MailIsWaiting, match="limit"):
        finish_mailing(mailing=mailing)
    assert len(smtp.received) == 4

    time_machine.move_to(timezone.now() + timedelta(days=1))
    assert finish_mailing(mailing=mailing).sent == 6


def run_workers(count):
    def work():
        work_on_mailings()
        connection.close()

    workers = [threading.Thread(target=work) for _ in range(count)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()


@pytest.mark.django_db(transaction=True)
def test_limits_hold_across_workers(crowd, smtp, settings, monkeypatch):
    monkeypatch.setattr("stylist.mail.delivery.reservation.RESERVATION_SIZE", 2)
    settings.MAIL_PER_SECOND, settings.MAIL_PER_DAY = 4, 5
    planned(start_weekly())
    started = time.monotonic()

    run_workers(3)

    assert len(set(recipients(smtp))) == len(smtp.received) == 5
    assert time.monotonic() - started >= 1


@pytest.mark.django_db(transaction=True)
def test_workers_racing_over_two_batches_send_one_arrivals_mail_each(crowd, smtp, monkeypatch):
    monkeypatch.setattr("stylist.mail.delivery.reservation.RESERVATION_SIZE", 2)
    monkeypatch.setattr("stylist.mail.mailings.wake", lambda task: None)
    announce()
    announce()

    run_workers(3)
    work_on_mailings()

    assert recipients(smtp) == [user.email for user in crowd]


def test_mail_waits_until_the_shop_is_configured(ada, smtp, settings):
    settings.MAIL_IS_CONFIGURED = False
    with pytest.raises(MailIsWaiting, match="EMAIL_URL"):
        send_weekly()
    assert states() == {ada.email: "pending"}


def test_the_demo_keeps_mail_as_files(ada, settings, tmp_path):
    settings.STYLIST_DEMO, settings.DATA_DIR = True, tmp_path
    send_weekly()
    [file] = (tmp_path / "mailbox").iterdir()
    assert file.suffix == ".eml"
    assert b"To: ada@example.com\r\n" in file.read_bytes()
