from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from catalog.models import Garment
from recommender.feedback import record_purchases
from recommender.refit import refit_taste
from stylist.api.garment_codes import find_garment
from stylist.api.models import Embed
from stylist.api.origins import origin_of
from tests.factories import make_garment, make_shopper
from tests.stylist.api.calls import skus

pytestmark = pytest.mark.usefixtures("stock")

CALLS = ["similar?sku=Jumper0", "looks?sku=Jumper0", "search?q=jumper", "trending"]


def buy(sku, people):
    pk, now = Garment.objects.get(sku=sku).pk, timezone.now()
    bought = {(make_shopper().pk, pk): (now - timedelta(days=n), "M") for n in range(people)}
    record_purchases(latest=bought)
    refit_taste()


def test_a_garment_comes_in_the_documented_shape(client):
    response = client.get("/api/v1/similar?sku=Jumper0&count=1")
    assert response["Stylist-Currency"] == "GBP"
    assert response.json() == {
        "garments": [
            {
                "sku": "Jumper1",
                "name": "Jumper 1",
                "price": 40,
                "link": "https://shop.example/Jumper1"
                "?utm_source=stylist&utm_medium=embed&utm_campaign=suggestions",
                "photo": f"http://testserver/photos/{'a' * 32}/card.webp",
                "reason": "",
            }
        ]
    }


@pytest.mark.parametrize("call", CALLS)
def test_a_call_writes_nothing_sets_no_cookie_and_ignores_a_login(
    client, shopper_client, shopper, call
):
    shopper.ruled_out = [["style", "Jumper"], ["style", "Jeans"]]
    shopper.save()
    with CaptureQueriesContext(connection) as captured:
        response = client.get(f"/api/v1/{call}")
    assert skus(response)
    # On PostgreSQL, a long SELECT is read through a cursor.
    assert {query["sql"].split()[0] for query in captured} - {"DECLARE"} == {"SELECT"}
    assert not response.cookies
    assert shopper_client.get(f"/api/v1/{call}").json() == response.json()


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("off", [{"in_stock": False}, {"status": "draft"}, {"status": "retired"}])
def test_only_what_is_on_sale_is_listed(client, call, off):
    first = next(sku for sku in skus(client.get(f"/api/v1/{call}")) if sku != "Jumper0")
    Garment.objects.filter(sku=first).update(**off)
    assert first not in skus(client.get(f"/api/v1/{call}"))


def test_similar_garments_stay_in_the_department(client):
    make_garment(sku="His", style="Jumper", gender="Male")
    found = skus(client.get("/api/v1/similar?sku=Jumper0"))
    assert found[:5] == [f"Jumper{number}" for number in range(1, 6)]
    assert "His" not in found


def test_a_look_holds_the_other_pieces_even_of_a_sold_out_garment(client):
    Garment.objects.filter(sku="Shirt0").update(in_stock=False)
    look = skus(client.get("/api/v1/looks?sku=Shirt0"))
    assert [sku[:-1] for sku in look] == ["Jeans", "Trainers"]


def test_search_keeps_to_the_words(client):
    Garment.objects.filter(sku="Shirt2").update(price=15)
    assert skus(client.get("/api/v1/search", {"q": "shirt under 20"})) == ["Shirt2"]


def test_a_few_peoples_orders_leave_no_trace_in_any_list(client):
    before = [client.get(f"/api/v1/{call}").json() for call in CALLS]
    buy("Jumper3", people=4)
    assert [client.get(f"/api/v1/{call}").json() for call in CALLS] == before


def test_what_many_bought_leads_what_is_trending(client):
    buy("Jumper3", people=6)
    first, second, *_ = client.get("/api/v1/trending").json()["garments"]
    assert (first["sku"], first["reason"], second["reason"]) == ("Jumper3", "selling fast", "")
    assert skus(client.get("/api/v1/trending?department=menswear")) == []


def test_any_sku_or_handle_finds_a_garment():
    def colour(sku, **fields):
        variants = [{"sku": f"{sku}-M", "store_id": sku.encode().hex()}]
        link = "https://shop.example/product/caf%C3%A9-tee/?attribute_colour=x/y"
        return make_garment(sku=sku, product="TEE", link=link, variants=variants, **fields)

    red, blue, green = colour("Red", in_stock=False), colour("Blue"), colour("Green")
    assert [find_garment(code) for code in ("Red", " Red-M ", "Green-M")] == [red, red, green]
    assert [find_garment(code) for code in ("TEE", "tee", "café-tee")] == [blue] * 3
    assert find_garment("tee", variant_id=b"Green".hex()) == green
    assert find_garment("jumper-0", variant_id=b"Green".hex()).sku == "Jumper0"
    by_number = make_garment(name="Wool Scarf", link="https://shop.example/?p=12")
    assert find_garment("wool-scarf") == by_number


@pytest.mark.parametrize("sku", ["nothing", "", "Draft"])
def test_an_unknown_garment_or_a_draft_is_not_found(client, sku):
    make_garment(sku="Draft", status="draft", variants=[{"sku": ""}])
    response = client.get("/api/v1/similar", {"sku": sku})
    assert (response.status_code, response.json()) == (
        404,
        {"detail": "No garment has that sku or handle."},
    )


@pytest.mark.parametrize(
    ("call", "named"),
    [("similar", "sku"), ("trending?count=101", "count"), (f"search?q={'a' * 301}", "q")],
)
def test_bad_input_is_named(client, call, named):
    response = client.get(f"/api/v1/{call}")
    assert response.status_code == 422
    assert response.json()["detail"].startswith(f"{named}: ")


def test_calls_are_limited_for_each_address_and_a_key_lifts_the_limit(client, server, settings):
    settings.STYLIST_API_RATE = 2
    with time_machine.travel(timezone.now().replace(second=20, microsecond=0), tick=False) as clock:
        assert [client.get(f"/api/v1/{c}").status_code for c in CALLS] == [200, 200, 429, 429]
        disguised = client.get("/api/v1/trending", headers={"X-Forwarded-For": "192.0.2.7"})
        assert (disguised.status_code, disguised["Retry-After"]) == (429, "40")
        assert client.get("/api/v1/trending", REMOTE_ADDR="192.0.2.7").status_code == 200
        assert server.get("/api/v1/trending").status_code == 200
        clock.shift(40)
        assert client.get("/api/v1/trending").status_code == 200


@pytest.mark.parametrize(
    ("path", "origin", "is_allowed"),
    [
        ("/api/v1/trending", "https://shop.example", True),
        ("/api/v1/customer/picks", "https://second.example", True),
        ("/api/v1/trending", "http://shop.example", False),
        ("/api/v1/trending", "https://shop.example.other.example", False),
        ("/api/v1/trending", "null", False),
        ("/api/v1/picks", "https://shop.example", False),
        ("/account/login/", "https://shop.example", False),
    ],
)
def test_only_the_shops_pages_may_call_from_a_browser(client, path, origin, is_allowed):
    Embed.change(other_origins=["https://second.example"])
    headers = {"Origin": origin, "Access-Control-Request-Method": "GET"}
    for response in (client.options(path, headers=headers), client.get(path, headers=headers)):
        assert response.get("Access-Control-Allow-Origin") == (origin if is_allowed else None)
        assert "Access-Control-Allow-Credentials" not in response


def test_an_origin_is_written_as_browsers_write_it():
    assert origin_of("https://Mode-für.example:443/shop/") == "https://xn--mode-fr-s2a.example"
    assert origin_of("http://[::1]:8000/") == "http://[::1]:8000"
