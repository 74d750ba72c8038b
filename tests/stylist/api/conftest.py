import pytest
from django.core.cache import caches
from django.test import Client

from recommender.feedback import record_feedback
from recommender.models import Origin, Verdict
from stylist.api.keys import create_api_key
from stylist.shop.models import Shop
from tests.factories import make_garment, make_shopper

STYLES = {"Jumper": "Top", "Shirt": "Top", "Jeans": "Bottom", "Trainers": "Shoes"}


@pytest.fixture(autouse=True)
def no_calls_counted():
    caches["api_calls"].clear()


@pytest.fixture
def stock(db):
    """Six of each style, with skus such as Jumper0 and handles such as jumper-0."""
    Shop.change(website="https://shop.example/")
    for style, item in STYLES.items():
        for number in range(6):
            make_garment(
                sku=f"{style}{number}",
                name=f"{style} {number}",
                product=f"{style.lower()}-{number}",
                style=style,
                item=item,
                sizes="S|M",
                photos=["a" * 32],
            )


@pytest.fixture
def customers(stock):
    """Ada likes jumpers, and Bea jeans."""
    shoppers = []
    for email, style in (("ada@example.com", "Jumper"), ("bea@example.com", "Jeans")):
        shoppers.append(shopper := make_shopper(email))
        for _ in range(3):
            liked = make_garment(style=style, item=STYLES[style], in_stock=False)
            record_feedback(
                shopper=shopper, garment=liked, verdict=Verdict.LIKED, origin=Origin.RATE
            )
    return shoppers


@pytest.fixture
def key(db):
    return create_api_key(name="Tests")


@pytest.fixture
def server(key):
    return Client(headers={"Authorization": f"Bearer {key}"}, enforce_csrf_checks=True)
