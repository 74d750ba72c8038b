import csv
import io
import re

from django.core.management import call_command
from django.test import Client

from recommender.feedback import record_feedback
from recommender.models import Origin, Verdict
from stylist.api.customer_proofs import customer_of_token, signing_secret
from stylist.api.models import ApiKey, Embed
from stylist.customers.consent import Choice, choose_mail
from tests.factories import make_garment, make_shopper


def test_the_snippets_hold_our_address_and_only_the_php_holds_the_secret(staff_client):
    snippets = staff_client.get("/staff/embed/").context["snippets"]
    assert all('src="http://testserver/static/embed.js"' in code for code in snippets.values())
    assert [name for name, code in snippets.items() if signing_secret() in code] == ["woocommerce"]
    staff_client.post("/staff/embed/secret/")
    assert signing_secret() not in snippets["woocommerce"]


def test_the_preview_is_of_the_chosen_garment_and_customer(staff_client, shopper):
    make_garment(sku="Chosen", product="the-handle"), make_garment()
    page = staff_client.get("/staff/embed/", {"garment": "the-handle", "customer": shopper}).text
    assert '<stylist-look sku="Chosen">' in page
    assert (
        customer_of_token(re.search(r'<stylist-picks token="([^"]+)', page)[1]).shopper == shopper
    )
    assert "No published garment" in staff_client.get("/staff/embed/?garment=none").text


def test_other_addresses_are_kept_as_origins(staff_client):
    staff_client.post("/staff/embed/", {"others": "www.shop.example/\r\nhttp://test.example:81/a"})
    assert "“*” is not a web address" in staff_client.post("/staff/embed/", {"others": "*"}).text
    assert Embed.current().other_origins == ["https://www.shop.example", "http://test.example:81"]


def test_a_key_is_shown_once_and_works_until_it_is_revoked(staff_client, shopper):
    secret = staff_client.post("/staff/api-keys/", {"name": "Our app"}).context["secret"]
    assert secret not in staff_client.get("/staff/api-keys/").text
    server = Client(headers={"Authorization": f"Bearer {secret}"})
    call = "/api/v1/picks", {"email": shopper.user.email}, "application/json"
    assert server.post(*call).status_code == 200
    staff_client.post(f"/staff/api-keys/{ApiKey.objects.get().pk}/revoke/")
    assert server.post(*call).status_code == 401


def test_the_download_is_suggest_with_a_row_for_each_who_may_be_mailed(staff_client):
    liked, *_ = (make_garment(name=f"=Top {number}") for number in range(4))
    for choice in (Choice.ALL, Choice.PAUSE, Choice.NONE):
        shopper = make_shopper(f"{choice}@example.com")
        choose_mail(user=shopper.user, choice=choice, origin="signup")
        record_feedback(shopper=shopper, garment=liked, verdict=Verdict.LIKED, origin=Origin.RATE)
    text = staff_client.get("/staff/picks/picks.csv").getvalue().decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(text))
    call_command("suggest", stdout=(printed := io.StringIO()))
    picks = list(csv.DictReader(io.StringIO(printed.getvalue())))

    assert (row["email"], len(picks), row["stylist_4_sku"]) == ("all@example.com", 3, "")
    for pick in picks:
        for field in ("sku", "name", "link", "photo", "reason"):
            assert row[f"stylist_{pick['rank']}_{field}"] == pick[field]
    assert (row["stylist_1_price"], row["stylist_1_name"][:2]) == ("£40", "'=")
