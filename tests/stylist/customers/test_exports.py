import csv

import pytest
from django.urls import reverse

from catalog.models import Garment
from recommender.feedback import record_feedback
from stylist.accounts.models import User
from stylist.customers.consent import choose_mail
from stylist.customers.models import ConsentEvent, Suppression
from tests.stylist.customers.helpers import likes, printed_by

ORDER = "order,email,date,status,sku\n7,una@example.com,2026-03-20 10:00,{},PK-M"


@pytest.fixture
def shop(run, stock):
    run(
        "import_shoppers",
        "email,consent,consent date,first name,tags,customer id,gender,age",
        'una@example.com,yes,2025-03-04,=Zoë,"vip, Bath",7,F,30',
        "val@example.com,yes,,,,,,",
        "wyn@example.com,bounced,,,,,,",
        "xia@example.com,,,,,,,",
        "yan@example.com,pending,,,,,,",
        "zed@example.com,yes,,,,,,",
    )
    zed = User.objects.get(email="zed@example.com")
    for choice in ("weekly", "pause"):
        choose_mail(user=zed, choice=choice, origin="settings")
    run("import_feedback", ORDER.format("paid"))
    for sku, verdict in (("shirt", -1), ("kilt", 0), ("parka", 1)):
        garment = Garment.objects.get(sku=sku)
        record_feedback(shopper=zed.shopper, garment=garment, verdict=verdict, origin="rate")


def test_the_exports_say_who_may_be_mailed_and_what_they_like(shop):
    rows = {row["email"][:3]: row for row in csv.DictReader(printed_by("export_shoppers"))}
    assert {name for name, row in rows.items() if row["consent"] == "yes"} == {"una", "val", "zed"}
    assert {rows[name]["consent"] for name in ("wyn", "xia", "yan")} == {"no"}
    assert (rows["una"]["consent_date"][:10], rows["val"]["consent_date"]) == ("2025-03-04", "")
    assert rows["una"]["first_name"] == "'=Zoë"
    header, bought, *rated = printed_by("export_feedback")
    assert header.startswith("email,sku,liked,date,origin")
    assert bought.startswith("una@example.com,parka,1,2026-03-20T10:00:00+00:00,purchase")
    assert [row.split(",")[2] for row in rated] == ["0", "1", "0"]


@pytest.mark.parametrize("is_emptied", [False, True])
def test_both_import_back(shop, run, is_emptied):
    exports = printed_by("export_shoppers"), printed_by("export_feedback")
    said = ConsentEvent.objects.exclude(consent="never_given")
    events = said.count()
    if is_emptied:
        User.objects.all().delete()
        Suppression.objects.all().delete()
    run("import_shoppers", *exports[0])
    run("import_feedback", *exports[1])
    assert (printed_by("export_shoppers"), printed_by("export_feedback")) == exports
    assert said.count() <= events


def test_an_old_export_brings_back_no_refunded_like(shop, run):
    header, bought, *_ = printed_by("export_feedback")
    User.objects.filter(email="zed@example.com").delete()
    run("import_feedback", ORDER.format("refunded"))
    run("import_feedback", header, bought)
    assert likes() == set()


@pytest.mark.parametrize("name", ["export_shoppers", "export_feedback"])
def test_staff_download_the_same(shop, staff_client, name):
    download = staff_client.get(reverse(f"staff_{name}")).getvalue()
    assert download.decode("utf-8-sig").splitlines() == printed_by(name)
