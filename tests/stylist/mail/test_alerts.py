"""Alerts, from the files that change prices and stock to the mail."""

from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from catalog.corrections import correct_garment
from catalog.models import Garment
from recommender.feedback import record_feedback
from recommender.models import Feedback, Origin, Verdict
from stylist.customers.consent import choose_mail
from stylist.customers.models import OrderLine
from stylist.mail.alert_schedule import alerts_to_follow, start_alerts
from stylist.mail.models import Mailing
from stylist.mail.restore_hold import hold_mail, release_hold
from stylist.mail.runner import finish_mailing, work_on_mailings
from stylist.mail.tasks import sweep
from stylist.mail.weekly_schedule import switch_weekly
from stylist.shop.models import Shop
from tests.stylist.mail.helpers import make_subscriber, planned
from tests.uploading import garment_row

MONDAY_NOON = datetime(2030, 3, 4, 12, tzinfo=UTC)


def rows(product, price=100, **quantities):
    return [
        garment_row(f"{product}{size}", product=product, name=product, size=size)
        | {"price": price, "quantity": quantity}
        for size, quantity in ({"S": 2, "M": 2} | quantities).items()
    ]


def like(user, *names):
    for garment in Garment.objects.filter(name__in=names):
        record_feedback(
            shopper=user.shopper, garment=garment, verdict=Verdict.LIKED, origin=Origin.SHEET
        )


@pytest.fixture
def wait(time_machine):
    time_machine.move_to(MONDAY_NOON)
    return lambda **time: time_machine.shift(timedelta(**time))


@pytest.fixture
def ada(wait, published):
    """She wears M, and likes a shirt, and a coat that is sold out in her size."""
    published(*rows("Shirt"), *rows("Coat", M=0), *rows("Vest"))
    user = make_subscriber("ada@example.com", sizes={"Top": ["M"]})
    like(user, "Shirt", "Coat")
    return user


@pytest.fixture
def alerts(mailoutbox):
    """Runs the command, and gives the subjects of what it sent."""

    def send():
        mailoutbox.clear()
        call_command("send_alerts")
        return [mail.subject for mail in mailoutbox]

    return send


def test_a_days_news_is_one_mail_and_is_said_once(ada, published, alerts, mailoutbox, wait):
    assert alerts() == []
    batch = published(*rows("Shirt", 60), *rows("Coat"), *rows("Vest", 60))
    assert alerts_to_follow(batch).startswith("3 garments were reduced or restocked")
    assert alerts() == ["Down from £100 to £60: Shirt, and 1 more"]
    assert "Shirt, £60, was £100 (Reduced)" in mailoutbox[0].body
    assert "Back in your size (M)" in mailoutbox[0].body
    assert "Vest" not in mailoutbox[0].body
    for _ in range(3):
        assert alerts() == []
        wait(days=1)
    assert Mailing.objects.count() == 2  # Days on which nobody was mailed are not kept.


def test_more_news_waits_for_the_next_day_and_must_be_new(ada, published, alerts, wait):
    published(*rows("Shirt", 60))
    assert len(alerts()) == 1
    published(*rows("Coat", 80))
    assert alerts() == []
    wait(days=1)
    published(*rows("Shirt", 58))
    assert alerts() == ["Back in your size (M), and down from £100 to £80: Coat"]
    wait(days=1)
    published(*rows("Shirt", 40))
    assert alerts() == ["Down from £58 to £40: Shirt"]


@pytest.mark.parametrize(
    "files",
    [
        [rows("Shirt", 95)],
        [rows("Shirt", 60), rows("Shirt")],
        [rows("Shirt", 60), rows("Shirt"), rows("Shirt", 60)],
        [rows("Shirt", 150), [row | {"former_price": 150} for row in rows("Shirt")]],
        [rows("Shirt", M=0), rows("Shirt")],
        [rows("Shirt", 60, M=0)],
        [rows("Shirt", 60)[:1] + rows("Shirt")[1:]],  # reduced only in S
        [rows("Coat", M=0, L=4)],
    ],
)
def test_what_is_not_news(ada, published, alerts, files):
    for file in files:
        published(*file)
    assert alerts() == []


def test_stock_that_flaps_for_weeks_is_told_once(ada, published, alerts, wait):
    sent = []
    for quantity in (3, 0, 3, 0, 3):
        published(*rows("Coat", M=quantity))
        sent += alerts()
        wait(days=4)
    assert sent == ["Back in your size (M): Coat"]


def test_a_cut_in_their_size_alone_names_it(ada, published, alerts):
    published(rows("Shirt")[0], rows("Shirt", 60)[1])
    assert alerts() == ["Down from £100 to £60 in M: Shirt"]


def test_without_a_size_only_the_whole_garment_comes_back(ada, published, alerts, wait):
    ada.shopper.sizes = {}
    ada.shopper.save()
    published(*rows("Coat"), *rows("Shirt", S=0, M=0))
    assert alerts() == []
    wait(days=2)
    published(*rows("Shirt", M=0))
    assert alerts() == ["Back in stock: Shirt"]


def test_only_those_who_liked_it_before_did_not_buy_it_and_want_mail(
    ada, published, alerts, mailoutbox
):
    names = ("bought", "returned", "weekly", "poor", "late")
    users = {name: make_subscriber(f"{name}@example.com") for name in names}
    for name in names[:-1]:
        like(users[name], "Shirt")
    shirt = Garment.objects.get(name="Shirt")
    Feedback.objects.filter(shopper=users["bought"].pk).update(bought_at=timezone.now())
    OrderLine.objects.create(shopper_id=users["returned"].pk, garment=shirt, refunded_quantity=1)
    choose_mail(user=users["weekly"], choice="weekly", origin="settings")
    users["poor"].shopper.budget = 50
    users["poor"].shopper.save()
    correct_garment(garment=shirt, values={"price": 60})
    like(users["late"], "Shirt")
    alerts()
    assert [mail.to for mail in mailoutbox] == [[ada.email]]


def test_news_that_is_no_longer_true_when_it_would_leave_is_dropped(ada, published, mailoutbox):
    published(*rows("Shirt", 60), *rows("Coat"))
    mailing = planned(start_alerts(news_until=timezone.now()))
    published(*rows("Shirt"))
    finish_mailing(mailing=mailing)
    assert [mail.subject for mail in mailoutbox] == ["Back in your size (M): Coat"]


def test_news_outlasts_the_weekly_cap(ada, published, alerts, wait):
    Shop.change(mails_a_week=2)
    published(*rows("Shirt", 60))
    assert len(alerts()) == 1
    wait(days=1)
    published(*rows("Coat"))
    assert alerts() == []
    wait(days=6)
    assert alerts() == ["Back in your size (M): Coat"]


@pytest.mark.parametrize("is_on", [True, False])
def test_they_go_by_themselves_at_the_shops_hour(ada, published, wait, mailoutbox, is_on):
    Shop.change(sends_alerts=is_on)
    switch_weekly(is_on=False)

    def sent_after(**time):
        wait(**time)
        sweep()
        work_on_mailings()
        return len(mailoutbox)

    published(*rows("Shirt", 60))
    assert sent_after(hours=3.5) == 0
    published(*rows("Coat"))  # Too late for staff to have checked it.
    sent = [sent_after(hours=hours) for hours in (0.75, 6, 18)]
    assert sent == ([1, 1, 2] if is_on else [0, 0, 0])


@pytest.mark.parametrize("may_have_sent", [True, False])
def test_after_a_restore_the_shop_catches_up_in_silence(
    ada, published, alerts, wait, may_have_sent
):
    published(*rows("Shirt", 60))
    hold_mail(backed_up_at=timezone.now())
    release_hold(may_have_sent=may_have_sent)
    published(*rows("Coat"))
    assert len(alerts()) == (not may_have_sent)
    wait(days=1)
    published(*rows("Shirt", 30))
    assert alerts() == ["Down from £60 to £30: Shirt"]
