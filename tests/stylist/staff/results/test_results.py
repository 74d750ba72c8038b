from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils.html import strip_tags

from recommender.models import Feedback, Origin
from recommender.refit import refit_taste
from stylist.accounts.models import User
from stylist.customers.models import OrderLine
from stylist.mail.models import Delivery, MailedGarment, Mailing
from stylist.shop.models import Shop
from stylist.staff.results import freshness
from stylist.staff.results.reports import count_figures
from stylist.staff.results.tasks import refresh
from stylist.staff.results.wants import find_wants
from tests.factories import make_garment, make_shopper
from tests.recommender.helpers import buy, judge, order
from tests.stylist.storefront.account.steps import imported_customer, type_code

WEDNESDAY = datetime(2030, 5, 15, 12, tzinfo=UTC)


@pytest.fixture(autouse=True)
def on_a_wednesday(db):
    with time_machine.travel(WEDNESDAY):
        yield


def mail(shopper, garment, *, days_ago, state="sent"):
    mailing = Mailing.objects.create(kind="weekly", week=str(days_ago))
    sent_at = WEDNESDAY - timedelta(days=days_ago)
    delivery = Delivery.objects.create(
        mailing=mailing, user=shopper.user, state=state, sent_at=sent_at
    )
    MailedGarment.objects.create(delivery=delivery, user=shopper.user, garment=garment, rank=0)


def page_of(client):
    response = client.get(reverse("staff_results"))
    assert response.status_code == 200
    return response.text


def test_a_new_shop_says_what_is_still_to_come(staff_client):
    page = page_of(staff_client)
    assert "Nothing stands out yet" in page
    assert "It needs 20 customers" in page


def test_shoppers_may_not_see_it(shopper_client):
    assert shopper_client.get(reverse("staff_results")).status_code == 403


def test_weeks_begin_on_monday_in_the_shops_zone():
    Shop.objects.create(pk=1, time_zone="Asia/Tokyo")
    make_shopper()  # imported, and has never signed in
    for hour in (14, 15):
        joined = datetime(2030, 5, 12, hour, tzinfo=UTC)
        User.objects.filter(pk=make_shopper().pk).update(date_joined=joined, last_login=joined)
    figures = count_figures()
    assert figures["mondays"][-1] == "2030-05-13"
    assert figures["signups"] == [0] * 10 + [1, 1]


def test_only_mail_that_left_is_counted(shopper):
    mail(shopper, make_garment(), days_ago=7)
    mail(shopper, make_garment(), days_ago=1, state="failed")
    assert count_figures()["mails"][-2:] == [1, 0]


def test_the_like_rate_counts_only_suggestions(staff_client, shopper):
    judge(shopper, 1, 10, Origin.FOR_YOU)
    judge(shopper, 1, 5, Origin.MAIL)
    judge(shopper, -1, 5, Origin.MAIL)
    judge(shopper, 1, 3, Origin.SHEET)
    page = page_of(staff_client)
    assert "<dd>75%</dd>" in page
    assert "Week of 13 May: 15 of 20" in page


def test_no_rate_is_shown_on_a_handful(staff_client, shopper):
    judge(shopper, 1, 6, Origin.FOR_YOU, colour="Green", in_stock=False)
    page = page_of(staff_client)
    assert "Only 6 rated so far" in page
    assert "6 of 6 likes" in page
    assert "100%" not in strip_tags(page)


def test_an_invited_customer_is_a_signup_in_the_week_that_they_join(client, mailoutbox):
    customer = imported_customer()
    User.objects.update(date_joined=WEDNESDAY - timedelta(days=365))
    for week in range(2):
        with time_machine.travel(WEDNESDAY - timedelta(weeks=1 - week)):
            client.logout()
            client.post("/account/login/code/", {"email": customer.user.email})
            type_code(client, mailoutbox)
    assert count_figures()["signups"][-2:] == [1, 0]


@pytest.mark.parametrize(
    ("mailed", "purchase", "counts"),
    [
        ({"days_ago": 14}, {}, True),
        ({"days_ago": 15}, {}, False),
        ({"days_ago": -1}, {}, False),
        ({"days_ago": 2, "state": "failed"}, {}, False),
        ({"days_ago": 2}, {"refunded_quantity": 1}, False),
    ],
)
def test_a_purchase_counts_if_it_followed_its_mail_within_14_days(
    staff_client, shopper, mailed, purchase, counts
):
    garment = make_garment(name="<Linen> shirt")
    mail(shopper, garment, **mailed)
    OrderLine.objects.create(shopper=shopper, garment=garment, at=WEDNESDAY, **purchase)
    OrderLine.objects.create(shopper=shopper, garment=make_garment(), at=WEDNESDAY)
    OrderLine.objects.create(shopper=make_shopper(), garment=garment, at=WEDNESDAY)
    assert sum(count_figures()["bought"]) == counts
    assert ("&lt;Linen&gt; shirt" in page_of(staff_client)) == counts


def test_a_want_is_liked_readily_and_scarce_not_merely_shown_often(shopper):
    judge(shopper, 1, 5, colour="Green", in_stock=False)
    judge(shopper, 1, 5, colour="Pink", in_stock=False)
    judge(shopper, 0, 15, colour="Pink", in_stock=False)
    judge(shopper, 1, 5, colour="Black")
    wants = [(w["name"], w["likes"], w["on_sale"], w["share_of_likes"]) for w in find_wants()]
    assert wants == [("Green", 5, 0, pytest.approx(1 / 3))]


def test_two_dislikes_do_not_hide_the_biggest_want(shopper):
    judge(shopper, 1, 6, colour="Green", in_stock=False)
    judge(shopper, 1, 20, colour="Black")
    judge(make_shopper(), -1, 2, colour="Green", in_stock=False)
    judge(make_shopper(), 0, 2, colour="Green", in_stock=False)
    assert [want["name"] for want in find_wants()] == ["Green"]


def test_what_is_bought_is_wanted_however_often_the_sheet_saw_it_passed(shopper):
    buy(shopper, 10, colour="Green", in_stock=False)
    judge(shopper, 0, 30, colour="Green", in_stock=False)
    judge(shopper, 1, 20, colour="Black")
    assert [(want["name"], want["likes"]) for want in find_wants()] == [("Green", 10)]


def test_the_last_weeks_of_orders_are_foretold_beside_best_sellers(staff_client):
    assert "uploaded orders</a> with their dates" in page_of(staff_client)
    # Thirty customers bought a jacket, and later its trousers. Everyone else bought socks.
    suits = [(make_garment(), make_garment()) for _ in range(10)]
    socks = [make_garment() for _ in range(6)]
    for number in range(90):
        jacket, trousers = suits[number % 10]
        customer = make_shopper()
        order(customer, jacket, days_ago=200)
        order(customer, trousers, days_ago=1 if number < 30 else 190)
    for _ in range(15):
        order(make_shopper(), *socks, days_ago=40)
    refit_taste()
    page = page_of(staff_client)
    assert "each of 30 earlier customers" in page
    assert "Stylist’s six: 30 (100%)" in page
    assert "Your six best sellers: 0 (0%)" in page
    assert "could be chance" not in page


def test_a_large_shop_shows_what_the_task_last_counted(staff_client, shopper, monkeypatch):
    monkeypatch.setattr(freshness, "MOST_ROWS_LIVE", 1)
    judge(shopper, 1, 20, Origin.MAIL)
    assert "Still counting" in page_of(staff_client)
    refresh()
    Feedback.objects.update(verdict=-1)
    assert "<dd>100%</dd>" in page_of(staff_client)
