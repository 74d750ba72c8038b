import hashlib
import hmac
import time

import jwt

from stylist.api.customer_proofs import signing_secret
from stylist.stores.keys import Keys, encrypt
from stylist.stores.models import Store, StoreCustomer

APP_SECRET = "the app's secret"


def skus(response):
    assert response.status_code == 200, response.text
    return [garment["sku"] for garment in response.json()["garments"]]


def post(client, call, **body):
    return client.post(f"/api/v1/{call}", body, content_type="application/json")


def token(email, *, secret=None, lasts=300, algorithm="HS256"):
    claims = {"email": email} | ({} if lasts is None else {"exp": int(time.time()) + lasts})
    return jwt.encode(
        claims, None if algorithm == "none" else secret or signing_secret(), algorithm
    )


def connect_shopify(customers):
    """Their ids in the store are 1, 2 and so on."""
    store = Store.objects.create(
        pk=1,
        platform="shopify",
        address="https://linen.myshopify.com",
        encrypted_keys=encrypt(Keys("id", APP_SECRET)),
        is_confirmed=True,
    )
    for number, shopper in enumerate(customers, start=1):
        StoreCustomer.objects.create(store=store, id=str(number), user=shopper.user)


def through_proxy(customer_id, *, sent=(), secret=APP_SECRET, **changes):
    """The query as Shopify forwards it: what the browser sent, with its own part added."""
    added = {
        "shop": "linen.myshopify.com",
        "logged_in_customer_id": customer_id,
        "path_prefix": "/apps/stylist",
        "timestamp": int(time.time()),
    }
    query = {}
    for name, value in [*sent, *(added | changes).items()]:
        query.setdefault(name, []).append(str(value))
    message = "".join(sorted(f"{name}={','.join(values)}" for name, values in query.items()))
    signature = hmac.new(secret.encode(), message.encode(), hashlib.sha256).hexdigest()
    return query | {"signature": [signature]}
