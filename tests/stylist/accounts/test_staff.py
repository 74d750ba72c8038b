import io

import pytest
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.contrib.auth import get_user
from django.core.management import CommandError, call_command

from tests.factories import PASSWORD

pytestmark = pytest.mark.django_db


def test_create_staff_prints_a_password_that_signs_in(client):
    output = io.StringIO()
    call_command("create_staff", "Owner@Example.com", stdout=output, stderr=io.StringIO())
    login = {"login": "owner@example.com", "password": output.getvalue().strip()}
    assert client.post("/account/login/", login, follow=True).request["PATH_INFO"] == "/staff/"


def test_create_staff_refuses_what_is_not_an_address():
    with pytest.raises(CommandError, match="valid email"):
        call_command("create_staff", "owner")


def test_the_admin_has_no_login_of_its_own(client, staff):
    response = client.post("/admin/login/", {"username": staff.email, "password": PASSWORD})
    assert response.url.startswith("/account/login/")
    assert not get_user(client).is_authenticated


def test_a_second_factor_is_asked_for_once_it_is_set_up(client, staff):
    TOTP.activate(staff, generate_totp_secret())
    response = client.post("/account/login/", {"login": staff.email, "password": PASSWORD})
    assert response.url == "/account/2fa/authenticate/"
    assert not get_user(client).is_authenticated
