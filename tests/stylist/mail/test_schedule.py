"""When the weekly mail goes, and that the page names that time."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stylist.mail.health import CLOCK_WENT_BACK, is_mail_stuck, mail_warnings
from stylist.mail.mailings import pause_mailing, start_weekly
from stylist.mail.models import Mailing
from stylist.mail.runner import work_on_mailings
from stylist.mail.tasks import sweep
from stylist.mail.weekly_schedule import LEAST_GAP, advance_schedule, next_weekly_time
from stylist.shop.models import Shop
from tests.conftest import client_of
from tests.stylist.mail.helpers import make_subscriber, planned

pytestmark = pytest.mark.django_db


@pytest.fixture
def sweep_at(time_machine):
    """Sweep twice at a moment in UTC, and return the weeks that have a mailing.

    The shop sends on Sundays at 20:00 in New York, and opens on Friday 1 March 2030.
    """

    def sweep_twice(*moment):
        time_machine.move_to(datetime(*moment, tzinfo=UTC))
        sweep()
        sweep()
        return list(Mailing.objects.order_by("pk").values_list("week", flat=True))

    Shop.change(time_zone="America/New_York", weekly_day=6, weekly_hour=20)
    assert sweep_twice(2030, 3, 1) == []
    return sweep_twice


@pytest.fixture
def press(staff):
    """Press a button of the schedule, or none, and return the Mail page."""

    def post(**button):
        return client_of(staff).post(reverse("staff_mail_schedule"), button, follow=True).text

    return post


def test_it_starts_at_the_shops_own_hour_across_a_clock_change(sweep_at):
    assert sweep_at(2030, 3, 4, 0, 59) == []
    assert sweep_at(2030, 3, 4, 1, 0) == ["2030-W09"]
    assert next_weekly_time(Shop.current()) == datetime(2030, 3, 11, 0, 0, tzinfo=UTC)
    assert sweep_at(2030, 3, 11, 0, 0) == ["2030-W09", "2030-W10"]


def test_an_hour_that_the_clock_change_leaves_out_still_comes(sweep_at):
    Shop.change(weekly_hour=2)
    assert sweep_at(2030, 3, 9) == []
    assert sweep_at(2030, 3, 10, 8) == ["2030-W10"]


def test_weeks_missed_in_downtime_go_out_once_late(sweep_at):
    assert sweep_at(2030, 3, 27) == ["2030-W12"]
    assert sweep_at(2030, 4, 1, 1) == ["2030-W12", "2030-W13"]


def test_a_very_late_mail_is_not_followed_by_another_next_day(sweep_at):
    assert sweep_at(2030, 3, 31) == sweep_at(2030, 4, 1, 1) == ["2030-W12"]


def test_a_week_sent_by_command_is_not_repeated_by_the_schedule(sweep_at):
    call_command("send_weekly")
    assert sweep_at(2030, 3, 4, 2) == ["2030-W09"]


def test_moving_the_day_later_in_the_week_sends_no_second_mail(sweep_at):
    Shop.change(weekly_day=0)
    sweep_at(2030, 3, 2)
    assert sweep_at(2030, 3, 5, 2) == ["2030-W10"]
    Shop.change(weekly_day=4)
    sweep_at(2030, 3, 6)
    assert sweep_at(2030, 3, 10) == ["2030-W10"]


def test_moving_the_day_earlier_waits_for_the_day_that_the_page_names(sweep_at, press):
    assert sweep_at(2030, 3, 7) == ["2030-W09"]
    Shop.change(weekly_day=1)
    assert "Tuesday 12 March at 20:00" in press()
    assert sweep_at(2030, 3, 7, 1) == sweep_at(2030, 3, 12, 23) == ["2030-W09"]
    assert sweep_at(2030, 3, 13) == ["2030-W09", "2030-W11"]


def test_sunday_to_monday_does_not_send_two_in_a_day(sweep_at, press):
    sweep_at(2030, 3, 4, 1)
    Shop.change(weekly_day=0, weekly_hour=8)
    assert "Monday 11 March at 08:00" in press()
    assert sweep_at(2030, 3, 4, 2) == sweep_at(2030, 3, 4, 14) == ["2030-W09"]


ZONES = ["UTC", "America/New_York", "Pacific/Auckland"]
CHANGES = st.tuples(*(st.integers(0, most) for most in (6, 23, 200)), st.sampled_from(ZONES))


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(changes=st.lists(CHANGES, min_size=1, max_size=4))
def test_however_the_time_is_moved_mail_goes_when_named_and_never_crowds(time_machine, changes):
    time_machine.move_to(datetime(2030, 3, 1, 0, 30, tzinfo=UTC), tick=False)
    with transaction.atomic():
        for day, hour, hours_later, zone in changes:
            Shop.change(weekly_day=day, weekly_hour=hour, time_zone=zone)
            before = Mailing.objects.count()
            advance_schedule()
            named = next_weekly_time(Shop.current())
            for moment, started in [(named - timedelta(seconds=1), 0), (named, 1)]:
                time_machine.move_to(moment, tick=False)
                advance_schedule()
                assert Mailing.objects.count() == before + started
            time_machine.shift(timedelta(hours=hours_later))
        starts = Mailing.objects.order_by("pk").values_list("created_at", flat=True)
        assert all(later - earlier >= LEAST_GAP for earlier, later in pairwise(starts))
        transaction.set_rollback(True)


def test_nothing_goes_while_it_is_off_or_is_made_up_for_afterwards(sweep_at, press):
    assert "The weekly mail is off" in press(switch="off")
    assert sweep_at(2030, 3, 12) == []
    assert "Sunday 17 March" in press(switch="on")
    assert sweep_at(2030, 3, 13) == []
    assert sweep_at(2030, 3, 18, 1) == ["2030-W11"]


def test_skipping_twice_skips_one_week(sweep_at, press):
    assert 'name="skip" value="2030-W09"' in press()
    for _ in range(2):
        page = press(skip="2030-W09")
    assert "Sunday 3 March is skipped" in page and "go out on Sunday 10 March" in page
    assert sweep_at(2030, 3, 5) == []
    assert "is skipped" not in press()
    assert sweep_at(2030, 3, 11, 1) == ["2030-W10"]


def test_a_skip_can_be_taken_back(sweep_at, press):
    press(skip="2030-W09")
    press(skip="")
    assert sweep_at(2030, 3, 5) == ["2030-W09"]


def test_one_sweep_under_a_clock_a_year_ahead_stops_nothing(sweep_at):
    assert sweep_at(2031, 3, 5) == ["2031-W09"]
    assert sweep_at(2030, 3, 2) == ["2031-W09"]
    assert CLOCK_WENT_BACK in mail_warnings()
    assert sweep_at(2030, 3, 4, 1) == ["2031-W09", "2030-W09"]
    sweep_at(2030, 3, 10)
    assert CLOCK_WENT_BACK not in mail_warnings()


def test_waits_set_under_a_wrong_clock_end_once_it_is_right(ada, smtp, settings, time_machine):
    settings.MAIL_PER_SECOND, settings.MAIL_RETRY_SECONDS = 10, 5
    smtp.faults.append("451 Try later")
    time_machine.move_to(timezone.now() + timedelta(days=365))
    start_weekly()
    work_on_mailings()

    time_machine.shift(timedelta(days=-365))
    sweep()
    work_on_mailings()
    assert smtp.recipients == [ada.email]


def test_send_weekly_again_sends_only_what_is_owed(ada, mailoutbox, capsys):
    call_command("send_weekly")
    make_subscriber("new@example.com")
    call_command("send_weekly")

    assert [mail.to for mail in mailoutbox] == [[ada.email], ["new@example.com"]]
    printed = capsys.readouterr()
    assert (printed.out, "2 sent" in printed.err) == ("", True)


def test_send_weekly_sends_although_the_schedule_is_off(ada, press, mailoutbox):
    press(switch="off")
    call_command("send_weekly")
    assert len(mailoutbox) == 1


def test_send_weekly_respects_a_pause_by_staff(ada):
    pause_mailing(mailing=start_weekly())
    with pytest.raises(CommandError, match="paused"):
        call_command("send_weekly")


def test_a_mailing_that_no_worker_touches_is_stuck(ada, time_machine):
    planned(start_weekly())
    assert not is_mail_stuck()
    time_machine.move_to(timezone.now() + timedelta(minutes=20))
    sweep()
    assert is_mail_stuck()

    work_on_mailings()
    assert not is_mail_stuck()
