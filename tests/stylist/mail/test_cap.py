"""The one cap on mails a week."""

from datetime import UTC, datetime, timedelta

import pytest

from stylist.mail.edits import send_edit, why_no_edit
from stylist.mail.models import Delivery
from stylist.mail.runner import finish_mailing, work_on_mailings
from stylist.shop.models import Shop
from tests.stylist.mail.helpers import announce, send_weekly


@pytest.fixture(autouse=True)
def monday(time_machine):
    time_machine.move_to(datetime(2030, 3, 4, 12, tzinfo=UTC))


def test_no_seven_days_hold_more_and_the_weekly_mail_keeps_its_place(ada, time_machine):
    Shop.change(mails_a_week=3)
    for day in range(11):
        finish_mailing(mailing=announce())
        if day % 7 == 3:
            send_weekly()
        time_machine.shift(timedelta(days=1))
    sent = Delivery.objects.filter(state="sent").order_by("pk")
    days = {kind: [] for kind in ("arrivals", "weekly")}
    for kind, at in sent.values_list("mailing__kind", "sent_at"):
        days[kind].append(at.day)
    assert days == {"arrivals": [4, 5, 11, 12], "weekly": [7, 14]}


def test_it_is_checked_again_as_each_mail_leaves(ada, garments, staff, staff_client, mailoutbox):
    rules = {"alert_hour": 9, "shoppers_a_unit": 50}
    staff_client.post("/staff/mail/rules/", rules | {"mails_a_week": 0})
    assert Shop.current().mails_a_week == 4
    staff_client.post("/staff/mail/rules/", rules | {"mails_a_week": 1})
    for note in "ab":
        send_edit(customer=ada, garment_ids=[garments[0].pk], note=note, sent_by=staff)
    work_on_mailings()
    assert len(mailoutbox) == 1
    assert "as many mails as a week allows" in Delivery.objects.get(state="skipped").note

    Delivery.objects.filter(state="sent").update(state="unknown", sent_at=None)
    assert "as many mails" in why_no_edit(ada)
