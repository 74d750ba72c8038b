from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from django.urls import reverse

from stylist.customers.models import OrderLine
from stylist.earnings.models import Click, MailingTotals, Unsubscribe
from stylist.earnings.totals import RECOUNTED_FOR, count_totals, store_totals
from stylist.mail.models import Delivery, MailedGarment, Mailing
from stylist.staff.results import freshness
from tests.conftest import client_of
from tests.factories import make_garment, make_shopper

NOON = datetime(2030, 5, 15, 12, tzinfo=UTC)
MIDNIGHT = NOON.replace(hour=0)
PAGE = reverse("staff_results_by_mailing")


@pytest.fixture(autouse=True)
def later(time_machine, db):
    time_machine.move_to(NOON + timedelta(days=20))


@pytest.fixture
def dress():
    return make_garment()


def mail(shopper, *garments, at=NOON, kind="campaign"):
    mailing = Mailing.objects.create(
        kind=kind, created_at=at, finished_at=at, status="finished", final_tally={"sent": 1}
    )
    delivery = Delivery.objects.create(mailing=mailing, user=shopper.user, state="sent", sent_at=at)
    for garment in garments:
        MailedGarment.objects.create(
            delivery=delivery, user=shopper.user, garment=garment, rank=0, series=mailing.pk
        )
    return delivery


def buy(shopper, garment, amount, **fields):
    fields = {"at": NOON + timedelta(days=1)} | fields
    return OrderLine.objects.create(shopper=shopper, garment=garment, amount=amount, **fields)


def totals_of(delivery):
    return count_totals(Mailing.objects.all())[delivery.mailing_id]


def test_revenue_is_after_refunds_and_an_order_counts_once(shopper, dress):
    coat, hat, bag = (make_garment() for _ in range(3))
    delivery = mail(shopper, dress, coat, hat, bag)
    buy(shopper, dress, Decimal("59.50"), order_number="1")
    buy(shopper, coat, 200, order_number="1", quantity=2, refunded_quantity=1, refunded_amount=100)
    buy(shopper, hat, 30, order_number="2", refunded_quantity=1, refunded_amount=30)
    buy(shopper, bag, None, order_number="3")
    buy(shopper, make_garment(), 999, order_number="1")
    buy(make_shopper(), dress, 999)
    totals = totals_of(delivery)
    assert (totals.orders, totals.revenue, totals.unpriced_lines) == (2, Decimal("159.50"), 1)


@pytest.mark.parametrize(
    ("at", "has_time", "counts"),
    [
        (MIDNIGHT, False, True),
        (MIDNIGHT, True, False),
        (MIDNIGHT - timedelta(days=1), False, False),
        (MIDNIGHT + timedelta(days=14), False, True),
        (MIDNIGHT + timedelta(days=15), False, False),
        (None, False, False),
    ],
)
def test_an_order_with_only_a_day_counts_on_the_day_of_the_mail(
    shopper, dress, at, has_time, counts
):
    delivery = mail(shopper, dress)
    buy(shopper, dress, 40, at=at, has_time=has_time)
    assert totals_of(delivery).orders == counts


def test_a_garment_mailed_twice_is_credited_to_the_last_mail_before_the_order(shopper, dress):
    mails = [mail(shopper, dress, at=NOON + timedelta(days=days)) for days in (-2, 0, 2)]
    Click.objects.create(delivery=mails[0], at=NOON)
    buy(shopper, dress, 40)
    assert [(t.revenue, t.other_revenue) for t in map(totals_of, mails)] == [
        (0, 0),
        (40, 0),
        (0, 0),
    ]


def test_other_garments_count_apart_and_only_soon_after_a_persons_click(shopper, dress):
    clicked, scanned = mail(shopper, dress), mail(shopper, dress)
    for hours in (1, 2):
        Click.objects.create(delivery=clicked, at=NOON + timedelta(hours=hours))
    Click.objects.create(delivery=scanned, at=NOON + timedelta(hours=3), by_scanner=True)
    for days, amount in ((0, 1), (1, 20), (6, 300)):
        buy(shopper, make_garment(), amount, at=NOON + timedelta(days=days))
    assert [
        (t.clicked, t.scanned, t.revenue, t.other_revenue)
        for t in map(totals_of, (clicked, scanned))
    ] == [(1, 0, 0, 20), (0, 1, 0, 0)]


def test_totals_follow_a_late_refund_and_outlive_the_deliveries(
    shopper, dress, staff, time_machine
):
    delivery = mail(shopper, dress)
    Unsubscribe.objects.create(delivery=delivery)
    line = buy(shopper, dress, 80)
    store_totals()
    OrderLine.objects.filter(pk=line.pk).update(refunded_amount=5)
    time_machine.shift(RECOUNTED_FOR)
    store_totals()
    Delivery.objects.all().delete()
    store_totals()
    assert MailingTotals.objects.values_list("sent", "unsubscribed", "revenue").get() == (1, 1, 75)
    for path in (PAGE, reverse("staff_mailing", args=[delivery.mailing_id])):
        assert "£75" in client_of(staff).get(path).text


def test_an_old_mailing_is_counted_once_and_then_stands(shopper, dress, time_machine):
    mail(shopper, dress)
    buy(shopper, dress, 80)
    time_machine.shift(RECOUNTED_FOR)
    store_totals()
    MailedGarment.objects.all().delete()
    store_totals()
    assert MailingTotals.objects.get().revenue == 80


def test_edits_are_shown_together_and_one_mail_gives_no_rate(shopper, dress, staff_client):
    for garment in (dress, make_garment()):
        Click.objects.create(delivery=mail(shopper, garment, kind="edit"))
        buy(shopper, garment, 40)
    page = staff_client.get(PAGE)
    [(totals, label, _)] = page.context["kinds"]
    assert (label, totals.sent, totals.clicked, totals.revenue) == ("Personal edit", 2, 2, 80)
    assert not page.context["page"]
    assert "100%" not in page.text


def test_a_large_shop_shows_what_was_stored(shopper, dress, staff_client, monkeypatch):
    monkeypatch.setattr(freshness, "MOST_ROWS_LIVE", 0)
    mail(shopper, dress)
    buy(shopper, dress, 80)
    assert "No mailing has been counted yet" in staff_client.get(PAGE).text
    store_totals()
    assert "£80" in staff_client.get(PAGE).text
