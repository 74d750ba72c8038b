"""A newcomer sees their picks first, and gives an address to keep them."""

import io
from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from recommender.feedback import record_feedback
from recommender.models import Origin, Verdict
from stylist.accounts.models import User
from stylist.operations.tasks import prune
from tests.factories import PASSWORD, make_garment
from tests.stylist.customers.helpers import find_suppressed
from tests.stylist.storefront.account.steps import imported_customer, sign_up, type_code

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def stock():
    for number in range(60):
        style = ("Jumper", "Shirt", "Vest")[number % 3]
        make_garment(style=style, gender="Male", sizes="S|M" if number < 54 else "S")
    make_garment(style="Jumper", gender="Female", sizes="M")


def visit(client, **answers):
    """Tick the jumpers on two pages, and return the page of picks."""
    client.post("/start/", {"gender": "Male", "age": 31} | answers)
    client.post("/start/sizes/", {"Top": ["M"]})
    for number, step in ((1, "next"), (2, "finish")):
        shown = client.get(f"/start/pick/{number}/").context["garments"]
        ticked = [garment.pk for garment in shown if garment.style == "Jumper"]
        data = {"shown": [garment.pk for garment in shown], "ticked": ticked, "step": step}
        response = client.post(f"/start/pick/{number}/", data, follow=True)
    return response


def listed(response):
    return [response.context["top"], *response.context["suggestions"]]


def test_picks_follow_the_ticks_the_department_and_the_size(client):
    response = visit(client)
    garments = [garment for garment, _ in listed(response)]
    assert garments[0].style == "Jumper"
    assert {(garment.gender, garment.sizes) for garment in garments} == {("Male", "S|M")}
    assert "https://shop.example/" in response.text
    assert "/garments/" not in response.text


def test_a_whole_visit_writes_nothing(client):
    with CaptureQueriesContext(connection) as captured:
        assert listed(visit(client))
    assert {query["sql"].split()[0] for query in captured} == {"SELECT"}


def test_an_address_alone_keeps_the_very_same_picks(client, mailoutbox):
    before = listed(visit(client))
    form = client.get("/account/signup/").context["form"]
    assert [field.name for field in form.visible_fields()] == ["email", "password1", "mail"]
    sign_up(client, password1="", **{field.name: field.value() for field in form.hidden_fields()})
    response = type_code(client, mailoutbox)

    user = get_user(client)
    assert response.request["PATH_INFO"] == "/for-you/"
    assert listed(response) == before
    assert (user.shopper.age, user.shopper.sizes) == (31, {"Top": ["M"]})
    assert user.shopper.feedback.count() == 16
    assert not user.has_usable_password()
    assert not client.cookies["visitor"].value


def test_ticks_join_a_customers_record_only_once_the_address_is_proved(client, mailoutbox):
    customer, bought = imported_customer(), make_garment()
    record_feedback(shopper=customer, garment=bought, verdict=Verdict.LIKED, origin=Origin.IMPORT)
    visit(client)
    sign_up(client)
    assert customer.feedback.count() == 1
    type_code(client, mailoutbox)
    assert customer.feedback.count() == 17


def test_an_account_in_use_gains_ticks_and_loses_nothing(client, mailoutbox, shopper):
    User.objects.update(last_login=timezone.now())
    shopper.sizes = {"Top": ["S"]}
    shopper.save()
    visit(client)
    unticked = next(
        g for g in client.get("/start/pick/1/").context["garments"] if g.style == "Vest"
    )
    record_feedback(shopper=shopper, garment=unticked, verdict=Verdict.LIKED, origin=Origin.RATE)
    sign_up(client, email=shopper.user.email)
    type_code(client, mailoutbox)
    shopper.refresh_from_db()
    assert (shopper.gender, shopper.sizes) == ("Female", {"Top": ["S"]})
    assert shopper.feedback.count() == 16
    assert shopper.feedback.get(garment=unticked).verdict == Verdict.LIKED


@pytest.mark.parametrize(("answer", "kept"), [({"keep": ""}, 16), ({}, 0)])
def test_whoever_signs_in_afterwards_is_asked(client, shopper, answer, kept):
    visit(client)
    login = {"login": shopper.user.email, "password": PASSWORD}
    assert "Are these yours?" in client.post("/account/login/", login, follow=True).text
    assert not shopper.feedback.exists()
    assert "Are these yours?" not in client.post("/start/keep/", answer, follow=True).text
    assert shopper.feedback.count() == kept


def test_ticks_outlast_going_back_but_not_other_answers(client):
    visit(client)
    client.post("/start/", {"gender": "Male", "age": 31})
    assert client.get("/start/picks/").status_code == 200
    client.post("/start/", {"gender": "Male", "age": 55})
    assert client.get("/start/picks/").url == "/start/pick/1/"


def test_ids_that_are_not_on_the_sheet_are_not_remembered(client):
    visit(client)
    made_up = list(range(10**6, 10**6 + 2000))
    client.post("/start/pick/1/", {"shown": made_up, "ticked": made_up})
    assert len(client.cookies["visitor"].value) < 1000


def test_an_altered_or_old_cookie_starts_afresh(client):
    visit(client)
    with time_machine.travel(timezone.now() + timedelta(days=31)):
        assert client.get("/start/picks/").url == "/start/"
    client.cookies["visitor"] = client.cookies["visitor"].value[1:]
    assert client.get("/start/picks/").url == "/start/"


def test_a_child_cannot_start(client):
    assert "16 or over" in client.post("/start/", {"gender": "Male", "age": 15}).text
    assert "visitor" not in client.cookies


def test_a_shopper_without_sizes_is_asked_for_them(shopper_client, shopper, likes_jumpers):
    assert "Tell us your sizes" in shopper_client.get("/for-you/").text
    shopper.sizes = {"Top": ["M"]}
    shopper.save()
    assert "Tell us your sizes" not in shopper_client.get("/for-you/").text


@pytest.mark.django_db(transaction=True)
def test_an_address_that_is_never_proved_is_in_no_export_and_is_cleared_away(staff):
    customer = imported_customer()
    for email in ("unproved@example.com", customer.user.email):
        sign_up(Client(), email=email)
    call_command("export_shoppers", stdout=(exported := io.StringIO()))
    assert "unproved" not in exported.getvalue()
    prune()
    assert User.objects.count() == 3

    with time_machine.travel(timezone.now() + timedelta(days=3)):
        prune()
    assert set(User.objects.all()) == {staff, customer.user}
    assert "unproved" not in repr([session.get_decoded() for session in Session.objects.all()])
    assert not find_suppressed(["unproved@example.com"])
