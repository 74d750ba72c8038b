"""The customer import page's question: whether and when mail starts, and how fast."""

from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from recommender.feedback import record_feedback
from recommender.models import Origin, Shopper, Verdict
from stylist.customers.models import CustomerUpload
from stylist.mail.delivery.rate_limits import ramp_limits
from stylist.mail.mailings import count_invitees, start_weekly
from stylist.mail.models import Outbox
from stylist.mail.runner import finish_mailing, work_on_mailings
from stylist.shop.models import Shop
from tests.conftest import client_of
from tests.stylist.mail.helpers import announce, send_weekly


@pytest.fixture
def import_customers(staff, garments, time_machine, django_capture_on_commit_callbacks):
    """On Monday 4 March, import customers who like a jumper. Returns the page that follows."""
    time_machine.move_to(datetime(2030, 3, 4, 12, tzinfo=UTC))
    client = client_of(staff)

    def run(count=1, **answers):
        rows = "".join(f"c{number}@example.com,yes\n" for number in range(count))
        file = SimpleUploadedFile("export.csv", f"email,consent\n{rows}".encode())
        with django_capture_on_commit_callbacks(execute=True):
            client.post(reverse("staff_customers"), {"kind": "customers", "file": file})
        upload = CustomerUpload.objects.latest("pk")
        assert "With the next one, Thursday 7 March" in client.get(upload.get_absolute_url()).text
        url = reverse("staff_customer_decide", args=[upload.pk])
        with django_capture_on_commit_callbacks(execute=True):
            page = client.post(url, upload.mapping | answers | {"confirm": ""}, follow=True)
        for shopper in Shopper.objects.all():
            record_feedback(
                shopper=shopper, garment=garments[0], verdict=Verdict.LIKED, origin=Origin.SHEET
            )
        return page.text

    return run


@pytest.mark.parametrize("answers", [{}, {"weekly": "not_yet"}])
def test_they_get_only_an_invitation_until_staff_start_them(
    import_customers, staff, answers, capsys
):
    import_customers(2, **answers)
    call_command("send_weekly")
    assert "2 imported customers" in capsys.readouterr().err
    assert finish_mailing(mailing=announce()).total == send_weekly().total == 0
    assert count_invitees("invitation", Shop.current()) == 2

    client = client_of(staff)
    assert "2 imported customers" in client.get(reverse("staff_mailings")).text
    client.post(reverse("staff_mail_schedule"), {"start_waiting": ""})
    assert send_weekly().sent == 2


def test_signing_in_ends_the_wait(import_customers):
    import_customers(2)
    client_of(Shopper.objects.first().user)
    assert send_weekly().sent == 1


def test_they_start_on_the_chosen_date(import_customers, time_machine):
    import_customers(weekly="not_yet", weekly_from="2030-03-06")
    for sent in (0, 0, 1):
        assert send_weekly().sent == sent
        time_machine.shift(timedelta(days=1))


def test_a_second_import_decides_only_for_its_new_subscribers(import_customers, mailoutbox):
    import_customers(1, weekly="next")
    import_customers(2, weekly="not_yet")
    send_weekly()
    assert [mail.to for mail in mailoutbox] == [["c0@example.com"]]


@pytest.mark.parametrize(
    ("weekly", "day"), [("not_yet", "2030-03-03"), ("not_yet", "soon"), ("next", "2030-04-01")]
)
def test_a_date_that_cannot_be_meant_imports_nothing(import_customers, weekly, day):
    assert "Nothing was imported" in import_customers(weekly=weekly, weekly_from=day, ramp_days=3)
    assert not Shopper.objects.exists() and not Outbox.current().ramp


def test_a_ramp_counts_only_days_with_mail_and_then_ends(
    import_customers, staff, mailoutbox, time_machine
):
    import_customers(20, weekly="next", ramp_days=3)
    time_machine.shift(timedelta(days=3))
    assert "at most 3 mails" in client_of(staff).get(reverse("staff_mailings")).text
    start_weekly()
    for sent in (3, 9, 20):
        for _ in range(2):
            work_on_mailings()
        assert len(mailoutbox) == sent
        time_machine.shift(timedelta(days=1))

    time_machine.move_to(timezone.now() + timedelta(days=4))
    assert send_weekly().sent == 20


def test_staff_can_end_a_ramp(import_customers, staff):
    import_customers(4, weekly="next", ramp_days=7)
    client_of(staff).post(reverse("staff_mail_schedule"), {"end_ramp": ""})
    assert send_weekly().sent == 4


@given(shoppers=st.integers(0, 10**6), days=st.integers(1, 14))
def test_a_ramp_reaches_everyone_in_its_days(shoppers, days):
    limits = ramp_limits(shoppers=shoppers, days=days)
    assert len(limits) == days and sum(limits) >= shoppers and min(limits) > 0
