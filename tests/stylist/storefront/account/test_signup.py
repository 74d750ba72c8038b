from datetime import timedelta

import pytest
import time_machine
from allauth.account.models import EmailAddress
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from recommender.models import Shopper
from stylist.accounts.models import User
from stylist.customers.consent import Choice, current_choice
from tests.factories import PASSWORD
from tests.stylist.storefront.account.steps import (
    CONFIRM,
    NEW_PASSWORD,
    imported_customer,
    sign_up,
    type_code,
)

pytestmark = pytest.mark.django_db


def test_the_code_verifies_the_address_and_leads_to_the_sheet(client, mailoutbox):
    assert sign_up(client, email="New@Example.com").url == CONFIRM
    assert not get_user(client).is_authenticated

    response = type_code(client, mailoutbox)

    user = get_user(client)
    assert response.request["PATH_INFO"] == "/pick/1/"
    assert EmailAddress.objects.get(user=user, email="new@example.com").verified
    assert (user.shopper.age, user.shopper.departments) == (31, "menswear")
    assert user.check_password(NEW_PASSWORD)
    assert client.session.get_expiry_age() > 300 * 24 * 3600


@pytest.mark.parametrize("choice", [Choice.ALL, Choice.NONE])
def test_the_mail_choice_is_recorded_with_its_date(client, mailoutbox, choice):
    before = timezone.now()
    sign_up(client, mail=choice)
    type_code(client, mailoutbox)
    user = get_user(client)
    assert current_choice(user) == choice
    assert user.subscription.decided_at >= before
    assert user.subscription.origin == "signup"


@pytest.mark.parametrize("gender", ["Non-binary", "Undisclosed"])
def test_other_genders_start_in_both_departments(client, mailoutbox, gender):
    sign_up(client, gender=gender)
    type_code(client, mailoutbox)
    assert Shopper.objects.get().stated_departments == "both"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"age": 15}, "16 or over"),
        ({"mail": ""}, "required"),
        ({"password1": "password"}, "too common"),
    ],
)
def test_a_bad_answer_is_named_and_makes_no_account(client, changes, message):
    assert message in sign_up(client, **changes).text
    assert not User.objects.exists()


def test_age_does_not_go_stale(shopper):
    with time_machine.travel(timezone.now() + timedelta(days=3 * 365.25)):
        assert shopper.age == 33


def test_a_wrong_code_signs_nobody_in(client):
    sign_up(client)
    client.post(CONFIRM, {"code": "AAAA-AAAA"})
    assert not get_user(client).is_authenticated


def test_an_imported_customer_gets_their_record(client, mailoutbox):
    customer = imported_customer()
    sign_up(client)
    type_code(client, mailoutbox)
    customer.refresh_from_db()
    assert get_user(client).pk == customer.pk
    assert customer.gender == "Male"


def test_without_the_code_a_signup_neither_opens_nor_changes_a_record(client):
    customer = imported_customer()
    assert sign_up(client).url == CONFIRM
    assert client.get("/for-you/").url.startswith("/account/login/")
    customer = Shopper.objects.get(pk=customer.pk)
    assert customer.gender == ""
    assert not customer.user.check_password(NEW_PASSWORD)
    assert current_choice(customer.user) == Choice.NONE


def test_a_strangers_unfinished_signup_leaves_nothing_behind(mailoutbox):
    sign_up(Client())
    owner = Client()
    owner.post("/account/login/code/", {"email": "new@example.com"})
    response = type_code(owner, mailoutbox)
    assert response.request["PATH_INFO"] == "/account/about-you/"
    assert not get_user(owner).check_password(NEW_PASSWORD)
    assert current_choice(get_user(owner)) == Choice.NONE


def test_signing_up_again_signs_in_and_changes_nothing(client, mailoutbox, shopper):
    User.objects.update(last_login=timezone.now())
    sign_up(client, email=shopper.user.email)
    assert "already had an account" in type_code(client, mailoutbox).text
    assert get_user(client).check_password(PASSWORD)
    assert get_user(client).shopper.gender == "Female"


def test_one_address_cannot_be_flooded_with_codes(mailoutbox):
    responses = [sign_up(Client()) for _ in range(5)]
    assert len(mailoutbox) == 3
    assert "Too many" in responses[-1].text


def test_signup_is_closed_until_mail_can_be_sent(client, settings):
    settings.MAIL_IS_CONFIGURED = False
    assert "not open yet" in client.get("/account/signup/").text
    sign_up(client)
    assert not User.objects.exists()


def test_a_forgotten_password_is_reset_by_code(client, mailoutbox, shopper):
    client.post("/account/password/reset/", {"email": shopper.user.email})
    type_code(client, mailoutbox, "/account/password/reset/confirm/")
    passwords = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    client.post("/account/password/reset/complete/", passwords)
    assert get_user(client).check_password(NEW_PASSWORD)


def test_guessing_passwords_is_stopped(client, shopper):
    for _ in range(5):
        client.post("/account/login/", {"login": shopper.user.email, "password": "a guess"})
    client.post("/account/login/", {"login": shopper.user.email, "password": PASSWORD})
    assert not get_user(client).is_authenticated
