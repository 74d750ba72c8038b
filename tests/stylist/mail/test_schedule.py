"""When the digest goes out, the hold after a restore, and noticing that mail is stuck."""

from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from stylist.mail.health import hold_mail, is_mail_stuck
from stylist.mail.mailings import pause_mailing, start_weekly
from stylist.mail.models import Mailing
from stylist.mail.runner import work_on_mailings
from stylist.mail.tasks import sweep
from stylist.mail.weekly_schedule import next_digest_time
from stylist.shop.models import Shop
from tests.stylist.mail.helpers import make_subscriber, planned

pytestmark = pytest.mark.django_db


@pytest.fixture
def sweep_at(time_machine):
    """Sweep twice at a moment in UTC, and return the weeks that have a digest."""

    def sweep_twice(*moment):
        time_machine.move_to(datetime(*moment, tzinfo=UTC))
        sweep()
        sweep()
        return list(Mailing.objects.order_by("pk").values_list("week", flat=True))

    Shop(pk=1, time_zone="America/New_York", digest_day=6, digest_hour=20).save()
    assert sweep_twice(2030, 3, 1) == []
    return sweep_twice


def test_the_digest_starts_at_the_shops_own_hour_across_a_clock_change(sweep_at):
    assert sweep_at(2030, 3, 4, 0, 59) == []
    assert sweep_at(2030, 3, 4, 1, 0) == ["2030-W09"]
    assert next_digest_time(Shop.current()) == datetime(2030, 3, 11, 0, 0, tzinfo=UTC)
    assert sweep_at(2030, 3, 11, 0, 0) == ["2030-W09", "2030-W10"]


def test_weeks_missed_in_downtime_go_out_once_late(sweep_at):
    assert sweep_at(2030, 3, 27) == ["2030-W12"]


def test_a_digest_sent_by_command_is_not_repeated_by_beat(sweep_at):
    call_command("send_weekly")
    assert sweep_at(2030, 3, 4, 2) == ["2030-W09"]


def test_moving_the_day_later_in_the_week_sends_no_second_digest(sweep_at):
    Shop.objects.update(digest_day=0)
    assert sweep_at(2030, 3, 6) == ["2030-W10"]
    Shop.objects.update(digest_day=4)
    assert sweep_at(2030, 3, 10) == ["2030-W10"]


def test_send_weekly_again_sends_only_what_is_owed(ada, mailoutbox, capsys):
    call_command("send_weekly")
    make_subscriber("new@example.com")
    call_command("send_weekly")

    assert [mail.to for mail in mailoutbox] == [[ada.email], ["new@example.com"]]
    printed = capsys.readouterr()
    assert (printed.out, "2 sent" in printed.err) == ("", True)


def test_send_weekly_respects_a_pause_by_staff(ada):
    pause_mailing(mailing=start_weekly())
    with pytest.raises(CommandError, match="paused"):
        call_command("send_weekly")


@pytest.mark.parametrize(("answer", "mails"), [("send", 1), ("cancel", 0)])
def test_after_a_restore_mail_waits_for_staff(ada, staff_client, mailoutbox, answer, mails):
    hold_mail()
    with pytest.raises(CommandError, match="on hold"):
        call_command("send_weekly")
    assert "Before mail starts again" in staff_client.get(reverse("staff_mailings")).text
    assert not mailoutbox

    staff_client.post(reverse("staff_mail_release"), {"unfinished": answer})
    work_on_mailings()
    assert len(mailoutbox) == mails
    assert Mailing.objects.get().finished_at


def test_a_mailing_that_no_worker_touches_is_stuck(ada, time_machine):
    planned(start_weekly())
    assert not is_mail_stuck()
    time_machine.move_to(timezone.now() + timedelta(minutes=20))
    sweep()
    assert is_mail_stuck()

    work_on_mailings()
    assert not is_mail_stuck()


def test_a_mailing_on_hold_is_not_stuck(ada, time_machine):
    planned(start_weekly())
    hold_mail()
    time_machine.move_to(timezone.now() + timedelta(minutes=20))
    assert not is_mail_stuck()
