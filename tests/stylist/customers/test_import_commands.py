from datetime import UTC, datetime

import pytest
from allauth.account.models import EmailAddress
from django.core.management import CommandError

from recommender.feedback import record_feedback
from recommender.models import Feedback, Shopper, Verdict
from stylist.accounts.models import User
from stylist.customers.consent import withdraw_consent
from stylist.customers.models import OrderLine, Subscription
from stylist.customers.suppressions import forget
from stylist.shop.models import Shop
from tests.factories import make_garment, make_user
from tests.stylist.customers.helpers import likes, subscribed

pytestmark = pytest.mark.django_db

ORDER_HEADER = (
    "Name,Email,Financial Status,Created at,Lineitem name,Lineitem price,Lineitem sku,"
    "Cancelled at,Refunded Amount"
)
AT = "2024-03-01 10:00:00 -0500"


@pytest.fixture
def garments():
    variants = [{"sku": "TEE-R-S", "size": "S", "in_stock": True}]
    make_garment(sku="RED", name="Tee", import_key="tee/red", variants=variants)
    make_garment(sku="BLUE", name="Tee", import_key="tee/blue")
    make_garment(sku="007")
    make_garment(sku="MUG", audience="not_clothing")


def test_customers_become_shoppers_who_sign_in_by_code(run, mailoutbox):
    run("import_shoppers", "Email,Gender,Age", "Ada@Example.com,F,34", "bo@example.com,,")
    ada, bo = Shopper.objects.order_by("user__email")
    assert (ada.gender, ada.age, ada.stated_departments) == ("Female", 34, "womenswear")
    assert (bo.gender, bo.age, bo.stated_departments) == ("", None, "both")
    assert not ada.user.has_usable_password()
    assert EmailAddress.objects.get(email="ada@example.com").verified
    assert (subscribed(), mailoutbox) == (set(), [])


def test_the_consent_column_decides_even_when_all_are_vouched_for(run):
    run(
        "import_shoppers",
        "Email,Accepts SMS Marketing,Accepts Email Marketing,Consent date",
        "yes@example.com,no,yes,2023-05-01",
        "no@example.com,yes,no,",
        "blank@example.com,yes,,",
        "pending@example.com,yes,pending,",
        "twice@example.com,,yes,",
        "twice@example.com,,no,",
        options=["--consented"],
    )
    assert subscribed() == {"yes@example.com"}
    given = Subscription.objects.get(consent="given")
    assert (given.origin, given.decided_at) == ("import", datetime(2023, 5, 1, tzinfo=UTC))
    assert given.evidence == "export.csv, column “Accepts Email Marketing”"


def test_an_import_never_undoes_an_unsubscribe_or_a_deletion(run):
    lines = ("email", "stays@example.com", "left@example.com", "gone@example.com")
    run("import_shoppers", *lines, options=["--consented"])
    withdraw_consent(user=User.objects.get(email="left@example.com"), origin="mail")
    forget(user=(gone := User.objects.get(email="gone@example.com")))
    gone.delete()
    assert "Row 4: This customer deleted" in run("import_shoppers", *lines, options=["--consented"])
    assert (subscribed(), User.objects.count()) == ({"stays@example.com"}, 2)


def test_an_unfinished_signup_is_not_verified_by_an_import(run):
    make_user("ada@example.com", verified=False)
    run("import_shoppers", "email", "ada@example.com")
    assert not EmailAddress.objects.get().verified


def test_a_later_file_only_completes_a_profile(run):
    run("import_shoppers", "email,age", "ada@example.com,30")
    run("import_shoppers", "email,age,gender", "ada@example.com,50,Male")
    ada = Shopper.objects.get()
    assert (ada.age, ada.gender, ada.stated_departments) == (30, "Male", "menswear")


def test_bad_customer_rows_are_named_and_the_rest_imported(run):
    said = run("import_shoppers", "email,age", "nobody,30", "kid@example.com,12", "a@example.com,")
    assert "Row 2: Its email address is not valid" in said
    assert "Row 3: This customer is under 16" in said
    assert User.objects.get().email == "a@example.com"


@pytest.mark.parametrize("lines", [("name,phone", "Ada,555"), ("email", "nobody")])
def test_a_file_with_nothing_to_import_fails(run, lines):
    with pytest.raises(CommandError):
        run("import_shoppers", *lines)


def test_ratings_become_likes_and_passes(run, shopper, garments):
    rows = ("RED,1", "RED,0", "BLUE,0", "007,maybe", "NONE,1")
    said = run("import_feedback", "email,sku,liked", *(f"ada@example.com,{row}" for row in rows))
    assert dict(Feedback.objects.values_list("garment__sku", "verdict")) == {"RED": 1, "BLUE": 0}
    assert "Row 5: It must say 1 or 0" in said
    assert "Row 6: No garment has the sku “NONE”" in said
    assert not OrderLine.objects.exists()


def test_order_lines_find_garments_by_variant_sku_or_name(run, shopper, garments):
    said = run(
        "import_feedback",
        ORDER_HEADER,
        f"#1,ada@example.com,paid,{AT},Tee - Red / S,20,TEE-R-S,,0.00",
        "#1,,,,Tee - Blue / M,20,,,",
        "#1,,,,Coat,90,7,,",
        "#1,,,,Mug,9,MUG,,",
        "#1,,,,Tee,20,,,",
        f"#2,stranger@example.com,paid,{AT},Mug,9,MUG,,0.00",
    )
    assert likes() == {"RED", "BLUE", "007"}
    assert [p.at for p in OrderLine.objects.all()] == [datetime(2024, 3, 1, 15, tzinfo=UTC)] * 5
    assert "Row 6: Several garments have the name “Tee”" in said
    assert "New customers, who will not be mailed: 1." in said


@pytest.mark.parametrize(
    ("status", "cancelled", "amount", "kept"),
    [
        ("refunded", "", "110.00", set()),
        ("paid", AT, "0.00", set()),
        ("partially_refunded", "", "90.00", {"RED"}),
        ("partially_refunded", "", "18.00", {"007"}),
        ("partially_refunded", "", "4.99", {"RED", "007"}),
    ],
)
def test_a_later_refund_takes_the_like_back(
    run, shopper, garments, status, cancelled, amount, kept
):
    second_line = "#1,,,,Coat,90.00,007,,"
    for order in (("paid", "", "0.00"), (status, cancelled, amount)):
        first_line = "#1,ada@example.com,{},{at},Tee,20.00,RED,{},{}".format(*order, at=AT)
        run("import_feedback", ORDER_HEADER, first_line, second_line)
    assert likes() == kept
    assert OrderLine.objects.count() == 2
    assert OrderLine.objects.kept().count() == len(kept)


def test_a_return_line_undoes_a_sale_but_an_exchange_does_not(run, shopper, garments):
    rows = ("RED,1", "RED,-1", "BLUE,1", "BLUE,-1", "BLUE,1")
    run("import_feedback", "email,sku,qty", *(f"ada@example.com,{row}" for row in rows))
    assert likes() == {"BLUE"}


@pytest.mark.parametrize("date", ["", "2024-03-01"])
def test_an_old_purchase_does_not_replace_a_dislike(run, shopper, date):
    garment = make_garment(sku="A")
    record_feedback(shopper=shopper, garment=garment, verdict=Verdict.DISLIKED, origin="browse")
    run("import_feedback", "email,sku,date", f"ada@example.com,A,{date}")
    assert Feedback.objects.get().verdict == Verdict.DISLIKED


def test_day_and_month_are_told_apart_by_the_other_rows(run, shopper, garments):
    shop = Shop.current()
    shop.time_zone = "Europe/Madrid"
    shop.save()
    lines = ("email,sku,date", "ada@example.com,RED,01/02/2024 12:00")
    with pytest.raises(CommandError, match="day or the month"):
        run("import_feedback", *lines)
    run("import_feedback", *lines, "ada@example.com,BLUE,25/02/2024")
    assert OrderLine.objects.earliest("at").at == datetime(2024, 2, 1, 11, tzinfo=UTC)
