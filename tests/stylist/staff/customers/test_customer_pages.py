import html

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from stylist.customers.consent import withdraw_consent
from stylist.customers.models import Customer, OrderLine
from tests.factories import make_garment, make_shopper
from tests.stylist.mail.conftest import ada, garments  # noqa: F401
from tests.stylist.mail.helpers import announce, finish_mailing, make_customer, send_weekly


def page_of(user):
    return reverse("staff_customer_page", args=[user.pk])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("élodie", ["e.roux@example.com"]),
        ("Élodie Roux", ["e.roux@example.com"]),
        ("Élodie Martin", ["e.roux@example.com"]),
        (" Ann <ANN@example.com> ", ["ann@example.com", "joann@example.com"]),
        ("staff", []),
        ("%", []),
        ("a\0b", []),
    ],
)
def test_search_by_name_or_address(assistant_client, staff, typed, expected):
    for email, name in {"e.roux": "Élodie", "ann": "", "joann": "Jo"}.items():
        Customer.objects.create(user=make_shopper(f"{email}@example.com").user, first_name=name)
    found = assistant_client.get(reverse("staff_find_customer"), {"q": typed}).context["found"]
    assert [user.email for user in found] == expected


def test_the_page_shows_sizes_orders_consent_and_mail_with_reasons(ada, assistant_client):  # noqa: F811
    for _ in range(30):
        make_garment(style="Shirt")
    send_weekly()
    ada.shopper.sizes, ada.shopper.ruled_out = {"Shoes": ["39"]}, [["material", "Leather"]]
    ada.shopper.save()
    coat = make_garment(name="Camel coat")
    OrderLine.objects.create(
        shopper=ada.shopper, garment=coat, amount=120, refunded_amount=20, at=timezone.now()
    )
    OrderLine.objects.create(shopper=ada.shopper, garment=coat, order_number="1007")
    withdraw_consent(user=ada, origin="mail")

    page = html.unescape(assistant_client.get(page_of(ada)).text)
    for fact in ("Jumper", "39", "Leather", "Camel coat", "£100", "1007", "Link in an email"):
        assert fact in page
    for mailed in ada.mailed_garments.filter(in_look=False):
        assert mailed.garment.name in page
        assert mailed.reason[1:] in page
    assert "is not subscribed" in page
    assert "Draft an edit" not in page
    assert "/admin/" not in page


def test_a_customer_known_only_by_consent_has_a_page_and_a_colleague_has_none(
    assistant_client, staff
):
    assert "customers.csv" in assistant_client.get(page_of(make_customer("bea@example.com"))).text
    assert assistant_client.get(page_of(staff)).status_code == 404


def test_more_mail_takes_no_more_queries(ada, assistant_client):  # noqa: F811
    counts = []
    for send in (lambda: finish_mailing(mailing=announce()), send_weekly):
        send()
        assistant_client.get(page_of(ada))
        with CaptureQueriesContext(connection) as captured:
            assistant_client.get(page_of(ada))
        counts.append(len(captured))
    assert counts[0] == counts[1]
