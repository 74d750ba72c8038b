"""After a deletion, no table and no file holds any address that the shopper has had."""

import io
from pathlib import Path

import pytest
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection
from django.test import Client

from stylist.accounts.models import User
from stylist.customers.consent import Choice, current_choice, give_consent
from stylist.customers.models import CustomerUpload, SkippedRow
from stylist.mail.account_mail import queue_mail
from tests.factories import PASSWORD, make_shopper
from tests.stylist.storefront.account.steps import sign_up, type_code

FIRST, SECOND, ABANDONED = (f"{name}@leaving.example" for name in ("first", "second", "mistyped"))
BYSTANDER = "bystander@staying.example"


@pytest.fixture(autouse=True)
def no_rate_limits(settings):
    settings.ACCOUNT_RATE_LIMITS = False


def signed_in(address):
    client = Client()
    client.post("/account/login/", {"login": address, "password": PASSWORD})
    return client


def ask_to_move(client, address):
    client.post("/account/reauthenticate/", {"password": PASSWORD})
    client.post("/account/email/", {"email": address, "action_add": ""})


def move(client, address, mailoutbox):
    ask_to_move(client, address)
    assert "has been changed" in type_code(client, mailoutbox, "/account/confirm-email/").text


def import_subscribers(save, *addresses):
    table = "email,consent\n" + "".join(f"{address},yes\n" for address in (*addresses, BYSTANDER))
    call_command("import_shoppers", save(table), stderr=io.StringIO())


def places_that_hold(text):
    places = {s.pk: str(s.get_decoded()).encode() for s in Session.objects.all()}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            places[table] = repr(cursor.fetchall()).encode()
    files = (path for path in Path(settings.DATA_DIR).rglob("*") if path.is_file())
    places |= {path.name: path.read_bytes() for path in files}
    return {place for place, content in places.items() if text.encode() in content.lower()}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("by_staff", [False, True])
def test_no_address_is_left_anywhere_or_can_be_imported(by_staff, staff_client, mailoutbox, save):
    user = make_shopper(FIRST).user
    laptop, _phone = signed_in(FIRST), signed_in(FIRST)
    Client().post("/account/login/code/", {"email": FIRST})
    ask_to_move(laptop, ABANDONED)
    queue_mail(to=SECOND.title(), subject="A test", text="", is_test=True)
    move(laptop, SECOND, mailoutbox)
    _tablet = signed_in(SECOND)
    sign_up(Client(), email=SECOND)
    Client().post("/account/password/reset/", {"email": SECOND})
    staff_client.post(f"/admin/accounts/user/{user.pk}/change/", {"is_active": "on"})
    upload = CustomerUpload.objects.create(kind="customers", name="list.csv")
    SkippedRow.objects.create(upload=upload, row=2, message=f"“{SECOND};” is not an address.")
    bystander = signed_in(make_shopper(BYSTANDER).user.email)
    assert len(places_that_hold(SECOND)) > 7

    if by_staff:
        staff_client.post(f"/admin/accounts/user/{user.pk}/delete/", {"post": "yes"})
    else:
        laptop.post("/account/delete/")

    assert places_that_hold("@leaving.example") == set()
    assert get_user(bystander).is_authenticated
    import_subscribers(save, FIRST, SECOND)
    assert not User.objects.filter(email__in=[FIRST, SECOND]).exists()


@pytest.mark.django_db
def test_a_former_address_is_not_imported_but_can_be_taken_again(mailoutbox, save):
    user = make_shopper(FIRST).user
    give_consent(user=user, origin="signup")
    client = signed_in(FIRST)
    move(client, SECOND, mailoutbox)
    import_subscribers(save, FIRST)
    assert set(User.objects.values_list("email", flat=True)) == {SECOND, BYSTANDER}
    move(client, FIRST, mailoutbox)
    import_subscribers(save, FIRST, SECOND)
    assert set(User.objects.values_list("email", flat=True)) == {FIRST, BYSTANDER}
    assert current_choice(user) == Choice.ALL
