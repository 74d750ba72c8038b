from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from stylist.accounts.models import User
from stylist.mail.mailings import cancel_mailing, invite_customers
from stylist.mail.models import Mailing
from stylist.mail.runner import work_on_mailings
from tests.stylist.mail.helpers import link_in, make_customer, planned, send_weekly


@pytest.fixture
def press(staff_client, mailoutbox):
    """Double-click a send button, and return who was mailed."""

    def send(kind):
        mailoutbox.clear()
        for _ in range(2):
            staff_client.post(reverse("staff_invitations"), {"kind": kind})
        work_on_mailings()
        return sorted(mail.to[0] for mail in mailoutbox)

    return send


def test_each_consenting_customer_is_invited_once(ada, staff_client, press):
    make_customer("yes@example.com")
    make_customer("no@example.com", agreed=False)
    assert "Send to 1 customer<" in staff_client.get(reverse("staff_invitations")).text
    assert press("invitation") == ["yes@example.com"]

    make_customer("later@example.com")
    assert press("invitation") == ["later@example.com"]
    assert "Send to" not in staff_client.get(reverse("staff_invitations")).text


def test_an_invitation_carries_no_credential(press, mailoutbox):
    make_customer("yes@example.com")
    press("invitation")
    sign_in = reverse("account_request_login_code")
    assert link_in(mailoutbox[0].body, "Find my style") == f"http://testserver{sign_in}"
    assert "List-Unsubscribe" in mailoutbox[0].extra_headers


def test_one_reminder_goes_to_those_who_did_not_come(press, time_machine):
    came = make_customer("came@example.com")
    make_customer("away@example.com")
    press("invitation")
    assert press("reminder") == []

    time_machine.move_to(timezone.now() + timedelta(days=4))
    User.objects.filter(pk=came.pk).update(last_login=timezone.now())
    make_customer("uninvited@example.com")
    assert press("reminder") == ["away@example.com"]
    assert press("reminder") == []


def test_a_cancelled_invitation_can_be_sent_later(press):
    make_customer("yes@example.com")
    cancel_mailing(mailing=planned(invite_customers(kind=Mailing.Kind.INVITATION)))
    work_on_mailings()
    assert press("invitation") == ["yes@example.com"]


def test_a_customer_of_unknown_taste_gets_no_suggestions(garments):
    make_customer("yes@example.com")
    assert send_weekly().total == 0
