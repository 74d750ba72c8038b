from datetime import timedelta

import pytest
import time_machine
from django.core.files.storage import storages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from recommender.models import Feedback, Shopper
from stylist.customers.models import CustomerUpload, Subscription
from stylist.customers.tasks import sweep
from tests.factories import make_garment

pytestmark = pytest.mark.django_db(transaction=True)

CUSTOMERS = """First Name,Email,Accepts Email Marketing,Default Address Address1,Phone
Ada,ada@example.com,yes,1 Secret Street,555 0100
Bo,,no,2 Secret Street,555 0101
"""


@pytest.fixture
def send(staff_client):
    def send(content, kind="customers"):
        file = SimpleUploadedFile("export.csv", content.encode())
        staff_client.post(reverse("staff_customers"), {"kind": kind, "file": file})
        return CustomerUpload.objects.latest("pk")

    return send


@pytest.fixture
def decide(staff_client):
    def decide(upload, **data):
        upload.refresh_from_db()
        url = reverse("staff_customer_decide", args=[upload.pk])
        return staff_client.post(url, upload.mapping | data, follow=True).text

    return decide


def test_nothing_is_imported_before_staff_confirm(send, staff_client):
    upload = send(CUSTOMERS)
    page = staff_client.get(upload.get_absolute_url()).text
    assert "ada@example.com" in page
    assert "It has no email address." in page
    assert not Shopper.objects.exists()
    left_out = staff_client.get(reverse("staff_customer_skipped", args=[upload.pk]))
    assert left_out.getvalue() == b"\xef\xbb\xbfrow,problem\r\n3,It has no email address.\r\n"


def test_importing_keeps_only_what_is_needed(send, decide):
    upload = send(CUSTOMERS)
    stored_as = upload.stored_as
    assert "Secret" not in str(vars(upload))
    assert "The file has been deleted" in decide(upload, confirm="")
    assert Subscription.objects.get().is_subscribed
    assert not storages["uploads"].exists(stored_as)
    assert "ada@" not in str(list(CustomerUpload.objects.values()))


def test_staff_correct_the_columns_and_see_the_result_first(send, decide):
    upload = send("who,town\nada@example.com,Leeds\n")
    assert "no email column" in upload.error
    assert "vouch" in decide(upload, email="who", confirm="")
    assert not Shopper.objects.exists()
    decide(upload, confirm="", vouched="on")
    assert Subscription.objects.get().evidence == "export.csv, vouched for by staff"
    assert send("who,town\nbo@example.com,York\n").mapping["email"] == "who"


def test_orders_count_as_likes(send, decide, shopper):
    garment = make_garment(sku="A")
    decide(send("email,sku\nada@example.com,A\n", kind="orders"), confirm="")
    assert Feedback.objects.get(origin="purchase").garment == garment


def test_an_unreadable_file_is_deleted_with_its_cause_shown(send):
    upload = send("<html></html>")
    assert (upload.state, upload.stored_as) == ("failed", "")
    assert "not a product feed" in upload.error


def test_a_discarded_file_cannot_be_imported(send, decide):
    upload = send(CUSTOMERS)
    decide(upload, discard="")
    assert "Nothing was imported" in decide(upload, confirm="")
    assert not Shopper.objects.exists()


def test_the_sweep_resumes_an_import_whose_worker_died(send):
    upload = send(CUSTOMERS)
    upload.claim()
    upload.renew(state="importing")
    sweep()
    assert not Shopper.objects.exists()
    with time_machine.travel(timezone.now() + CustomerUpload.LEASE * 2):
        sweep()
    assert Shopper.objects.count() == 1


def test_the_sweep_deletes_a_file_that_nobody_checked(send):
    upload = send(CUSTOMERS)
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        sweep()
    assert not storages["uploads"].exists(upload.stored_as)
    assert CustomerUpload.objects.get().state == "discarded"


def test_shoppers_cannot_upload(shopper_client):
    assert shopper_client.post(reverse("staff_customers")).status_code == 403


def test_a_doubtful_column_must_be_answered_and_the_answer_is_remembered(send, decide):
    upload = send("email,Wants our newsletter\nada@example.com,no\n")
    assert "“Wants our newsletter” is not read" in decide(upload, confirm="", vouched="on")
    assert not Shopper.objects.exists()
    assert "Import customers" in decide(upload, consent="Wants our newsletter")
    decide(upload, confirm="", vouched="on")
    assert not Subscription.objects.get().is_subscribed
    assert send("email,Wants our newsletter\nbo@example.com,yes\n").can_be_imported


def test_orders_sent_as_customers_are_read_as_orders_once_staff_agree(send, decide):
    make_garment(sku="A")
    upload = send("email,sku,date\nada@example.com,A,3/4/2026\n")
    assert "Read it as orders" in decide(upload, confirm="")
    assert "The month comes first" in decide(upload, kind="orders")
    decide(upload, confirm="")
    assert not Shopper.objects.exists()
    decide(upload, first="month")
    decide(upload, confirm="")
    assert Feedback.objects.get().bought_at.month == 3


def test_staff_may_take_only_the_customers_of_a_file_of_orders(send, decide):
    upload = send("email,sku\nada@example.com,A\n")
    decide(upload, kind="customers")
    decide(upload, confirm="")
    assert Shopper.objects.count() == 1
