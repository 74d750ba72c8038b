import pytest
from django.test import Client
from django.urls import reverse

from stylist.accounts.models import User
from stylist.mail.models import AccountMail
from tests.conftest import client_of
from tests.factories import make_user
from tests.stylist.mail.helpers import link_in
from tests.stylist.storefront.account.steps import type_code

PAGE, CUSTOMERS = reverse("staff_colleagues"), reverse("staff_find_customer")


def invite(client, email, role="assistant"):
    return client.post(PAGE, {"email": email, "role": role}, follow=True)


@pytest.mark.parametrize(("role", "home"), [("assistant", CUSTOMERS), ("staff", "/staff/")])
def test_an_invited_colleague_signs_in_by_code(
    staff_client, mailoutbox, role, home, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(2):
            invite(staff_client, "Sam@Example.com", role)
    sam = Client()
    sam.post(link_in(mailoutbox[-1].body, "Sign in"), {"email": "sam@example.com"})
    assert type_code(sam, mailoutbox).redirect_chain[-1][0] == home
    assert (sam.get("/admin/accounts/user/").status_code == 200) == (role == "staff")


def test_a_shopper_who_becomes_a_colleague_signs_in_again(staff_client, shopper, shopper_client):
    invite(staff_client, shopper.user.email)
    assert shopper_client.get(CUSTOMERS).status_code == 302
    assert client_of(shopper.user).get(CUSTOMERS).status_code == 200


def test_a_change_of_role_holds_at_once(staff_client, assistant, assistant_client):
    address = reverse("staff_colleague_role", args=[assistant.pk])
    for role, answers in (("staff", [200, 200]), ("assistant", [403, 200]), ("none", [403, 403])):
        staff_client.post(address, {"role": role})
        assert [assistant_client.get(path).status_code for path in (PAGE, CUSTOMERS)] == answers
    assert staff_client.post(address, {"role": "staff"}).status_code == 404


def test_nobody_can_lock_themselves_out(staff, staff_client):
    staff_client.post(reverse("staff_colleague_role", args=[staff.pk]), {"role": "none"})
    assert "cannot change your own role" in invite(staff_client, staff.email.upper()).text
    assert User.objects.get().is_superuser


def test_an_invitation_that_could_not_work_changes_nothing(staff_client, settings):
    assert "switched off" in invite(staff_client, make_user(is_active=False).email).text
    settings.MAIL_IS_CONFIGURED = False
    assert "cannot send mail yet" in invite(staff_client, "sam@example.com").text
    assert not User.objects.filter(is_assistant=True).exists()
    assert not AccountMail.objects.exists()
