import io
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from catalog.models import Garment
from stylist.shop.models import Shop
from tests.factories import make_garment

DETAILS = {
    "name": "Corner Shop",
    "accent": "#1f4f6f",
    "currency": "eur",
    "time_zone": "Europe/Paris",
    "postal_address": "2 Example Road",
    "privacy_link": "shop.example/privacy",
    "weekly_day": 1,
    "weekly_hour": 8,
}


def png():
    file = io.BytesIO()
    Image.new("RGBA", (1200, 200), "navy").save(file, "PNG")
    return SimpleUploadedFile("logo.png", file.getvalue())


def test_pages_carry_what_staff_set(staff_client, client):
    staff_client.post("/staff/shop/", DETAILS | {"new_logo": png()})
    page, shop = client.get("/").text, Shop.current()
    for detail in (
        "Corner Shop",
        "/accent/1f4f6f.css",
        "2 Example Road",
        "https://shop.example/privacy",
    ):
        assert detail in page
    assert "#1f4f6f" in client.get("/accent/1f4f6f.css").text
    assert shop.money(40) == "€40"
    assert shop.logo_url in page
    assert Image.open(io.BytesIO(client.get(shop.logo_url).content)).size == (600, 100)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"accent": "#ffee00"}, "hard to read"),
        ({"accent": "red;}"}, "Write a colour"),
        ({"currency": "€"}, "three-letter"),
        ({"time_zone": "Mars/Olympus"}, "valid choice"),
        ({"privacy_link": "javascript:alert(1)"}, "valid URL"),
        ({"new_logo": SimpleUploadedFile("logo.png", b"words")}, "Nothing was saved"),
    ],
)
def test_a_bad_detail_is_named_and_nothing_is_saved(staff_client, changes, message):
    assert message in staff_client.post("/staff/shop/", DETAILS | changes).text
    assert not Shop.objects.exists()


@pytest.mark.parametrize(
    ("currency", "price", "shown"),
    [
        ("GBP", "1299.50", "£1,299.50"),
        ("USD", "40.00", "$40"),
        ("SEK", "400", "SEK400"),
        ("KWD", "12.5", "KWD12.500"),
    ],
)
def test_prices_are_written_in_the_shops_currency(currency, price, shown):
    assert Shop(currency=currency).money(Decimal(price)) == shown


def test_shop_links_keep_their_query_and_gain_our_tags():
    garment = Garment(link="https://shop.example/p?variant=a%20b&utm_source=google#top")
    assert Shop().link_to(garment, "email") == (
        "https://shop.example/p?variant=a%20b"
        "&utm_source=stylist&utm_medium=email&utm_campaign=suggestions#top"
    )


@pytest.mark.parametrize("link", ["", "javascript:alert(1)", "http://[broken"])
def test_only_a_web_address_is_a_link(link):
    assert Shop().link_to(Garment(link=link), "web") == ""


def test_links_move_with_the_shops_address(staff_client):
    garment = make_garment(sku="A")
    for address in ("shop.example", "new.example"):
        staff_client.post("/staff/shop/", DETAILS | {"website": address})
    garment.refresh_from_db()
    assert garment.link == "https://new.example/A"
