"""Emailed codes that are mistyped or come late, and customers who have no password."""

from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth import get_user
from django.utils import timezone

from stylist.customers.consent import Choice, current_choice
from tests.conftest import client_of
from tests.factories import PASSWORD
from tests.stylist.storefront.account.steps import (
    CONFIRM,
    NEW_PASSWORD,
    imported_customer,
    sign_up,
    type_code,
)

pytestmark = pytest.mark.django_db

ASK = "/account/login/code/"
# The page that sends a code, the page on which it is typed, and whether one is signed in.
FLOWS = [
    (ASK, CONFIRM, False),
    ("/account/password/reset/", "/account/password/reset/confirm/", False),
    ("/account/email/", "/account/confirm-email/", True),
    ("/account/reauthenticate/code/", "/account/reauthenticate/code/confirm/", True),
]


def later(minutes):
    return time_machine.travel(timezone.now() + timedelta(minutes=minutes))


def mistype(client, url=CONFIRM):
    return [client.post(url, {"code": "AAAA-AAAA"}, follow=True) for _ in range(3)][-1]


@pytest.fixture(params=FLOWS, ids=lambda flow: flow[0])
def flow(request, client, shopper):
    ask, confirm, is_signed_in = request.param
    address = shopper.user.email
    if is_signed_in:
        client.post("/account/login/", {"login": address, "password": PASSWORD})
        client.post("/account/reauthenticate/", {"password": PASSWORD})
    email = "moved@example.com" if is_signed_in else address
    assert client.post(ask, {"email": email, "recipient": address, "action_add": ""}).url == confirm
    client.get(confirm)
    return ask, confirm


def test_a_code_mistyped_three_times_is_void_and_another_is_offered(client, flow, mailoutbox):
    ask, confirm = flow
    response = mistype(client, confirm)
    assert response.request["PATH_INFO"] == ask
    assert "mistyped three times" in response.text
    assert "has expired" in type_code(client, mailoutbox, confirm).text


@pytest.mark.parametrize("minutes", [16, 600])
def test_a_late_code_is_explained_once_and_another_is_offered(client, flow, mailoutbox, minutes):
    ask, confirm = flow
    with later(minutes):
        response = type_code(client, mailoutbox, confirm)
    assert response.request["PATH_INFO"] == ask
    assert response.text.count("That code has expired") == 1


@pytest.mark.parametrize("is_late", [False, True])
def test_a_signup_outlasts_its_first_code(client, mailoutbox, is_late):
    sign_up(client)
    client.get(CONFIRM)
    with later(20 * is_late):
        response = type_code(client, mailoutbox) if is_late else mistype(client)
        assert 'value="new@example.com"' in response.text
        client.post(ASK, {"email": "new@example.com"})
        assert type_code(client, mailoutbox).request["PATH_INFO"] == "/pick/1/"
    user = get_user(client)
    assert (user.shopper.age, current_choice(user)) == (31, Choice.ALL)
    assert user.check_password(NEW_PASSWORD)


def test_a_new_code_has_its_own_fifteen_minutes_and_three_tries(client, mailoutbox):
    sign_up(client)
    for _ in range(2):
        client.post(CONFIRM, {"code": "AAAA-AAAA"})
    with later(14):
        client.post(CONFIRM, {"action": "resend"})
    with later(28):
        client.post(CONFIRM, {"code": "AAAA-AAAA"})
        type_code(client, mailoutbox)
    assert get_user(client).is_authenticated


@pytest.mark.parametrize("extra", [{}, {"send_code": "", "password": "filled in by the browser"}])
def test_an_imported_customer_reaches_their_page_with_no_password(client, mailoutbox, extra):
    imported_customer()
    sign_in = client.get("/browse/").url
    page = client.get(sign_in).text
    assert page.index("Email me a code") < page.index('type="password"')
    confirm = client.post(sign_in, {"login": "New@example.com", **extra}).url
    assert type_code(client, mailoutbox, confirm).request["PATH_INFO"] == "/browse/"


def test_a_shop_that_cannot_send_mail_offers_no_code(client, settings):
    settings.MAIL_IS_CONFIGURED = False
    assert "Email me a code" not in client.get("/account/login/").text


def test_an_imported_customer_sets_a_password_after_a_code(mailoutbox):
    client = client_of(imported_customer().user)
    ask = client.get("/account/password/change/", follow=True).redirect_chain[-1][0]
    confirm = client.post(ask, {"recipient": "new@example.com"}).url
    assert "Choose a password" in type_code(client, mailoutbox, confirm).text
    client.post("/account/password/set/", {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})
    assert get_user(client).check_password(NEW_PASSWORD)
