import base64
import hmac
import logging

import pytest
from django.core.management import CommandError
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from catalog.models import Garment
from stylist.shop.models import Shop
from stylist.stores import tasks
from stylist.stores.api_session import StoreError
from stylist.stores.models import Store
from stylist.stores.shopify.connector import TOPICS, Shopify
from stylist.stores.woocommerce.connector import WooCommerce
from tests.stylist.stores.helpers import on_sale, order_lines, sync
from tests.stylist.stores.shopify_stand_in import stamp
from tests.stylist.stores.stand_in import KEY, SECRET


def deliver(header, secret, body=b'{"id": 1}'):
    signature = base64.b64encode(hmac.digest(secret.encode(), body, "sha256")).decode()
    client = Client(enforce_csrf_checks=True)
    return client.post(
        reverse("store_webhook"), body, "application/json", headers={header: signature}
    )


def is_due():
    return Store.objects.get().due_at <= timezone.now()


def test_staff_see_what_was_found_before_anything_changes(shopify, enter_keys):
    tee = shopify.add_product("<b>Tee</b>")
    shopify.add_order("ada@example.com", *tee["variants"], processedAt=stamp(days=61))
    shopify.scopes = ["read_products", "read_inventory", "write_orders", "read_customers"]
    page = enter_keys(shopify).text
    assert "We found Fern &amp; Thread" in page and "&lt;b&gt;Tee" in page
    assert "last 60 days" in page and "orders CSV" in page and "writes_consent" not in page
    tasks.sync_store()
    with pytest.raises(CommandError, match="No store is connected"):
        sync()
    assert not Garment.objects.exists() and not Shop.current().website


def test_new_keys_bring_the_older_orders(shopify, connect, staff_client):
    shopify.add_order(
        "ada@example.com", shopify.add_product("Tee")["variants"][0], processedAt=stamp(days=61)
    )
    shopify.scopes.remove("read_all_orders")
    connect(shopify)
    sync()
    assert not order_lines()
    shopify.scopes.append("read_all_orders")
    assert (
        "refused"
        in staff_client.post(reverse("staff_store_keys"), {"key": KEY, "secret": "x"}).text
    )
    staff_client.post(reverse("staff_store_keys"), {"key": KEY, "secret": SECRET})
    sync()
    assert order_lines() and not Store.objects.get().lacks_old_orders


def test_what_is_wrong_with_the_keys_is_named(shopify, woo, enter_keys):
    assert "Shopify refused the keys" in enter_keys(shopify, secret="wrong").text
    assert "WooCommerce refused the keys" in enter_keys(woo, secret="wrong").text
    assert "just as the store shows it" in enter_keys(woo, secret="“wrong”").text
    assert "no WooCommerce at this address" in enter_keys(woo, address=f"{woo.url}/blog").text
    shopify.scopes.remove("read_orders")
    assert "The app lacks read_orders" in enter_keys(shopify).text
    assert not Store.objects.exists()


def test_the_keys_do_not_follow_a_redirect(woo, shopify, enter_keys):
    woo.fail(301, Location=f"{shopify.url}/wp-json/")
    assert f"leads on to {shopify.url}." in enter_keys(woo).text
    assert not shopify.calls


def test_a_loopback_store_needs_the_operators_word(shopify, woo, enter_keys, settings):
    settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS = False
    assert "ends in myshopify.com" in enter_keys(shopify).text
    assert "on a private network" in enter_keys(woo).text
    assert not shopify.calls and not woo.calls


@pytest.mark.parametrize(
    ("kind", "typed", "address"),
    [
        (Shopify, "Fern", "https://fern.myshopify.com"),
        (Shopify, "http://fern.myshopify.com/admin/", "https://fern.myshopify.com"),
        (Shopify, "https://admin.shopify.com/store/fern/apps", "https://fern.myshopify.com"),
        (Shopify, "fern.myshopify.com.example", None),
        (WooCommerce, "http://Fern.example/", "https://fern.example"),
        (WooCommerce, "fern.example/shop/wp-admin/admin.php?page=1", "https://fern.example/shop"),
        (WooCommerce, "https://me:pass@fern.example", None),
        (WooCommerce, "https://[", None),
    ],
)
def test_addresses_as_staff_type_them(settings, kind, typed, address):
    settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS = False
    if address:
        assert kind.read_address(typed) == address
    else:
        with pytest.raises(StoreError):
            kind.read_address(typed)


def test_keys_are_never_stored_shown_or_logged_as_they_are(
    shopify, connect, enter_keys, staff_client, caplog
):
    caplog.set_level(logging.DEBUG)
    pages = [enter_keys(shopify, address="not one").text]
    connect(shopify)
    sync()
    pages += [staff_client.get(reverse(name)).text for name in ("staff_store", "staff_store_keys")]
    everything = f"{pages} {list(Store.objects.values())} {caplog.text} {Store.objects.get().keys}"
    assert not [secret for secret in (KEY, SECRET, *shopify.tokens) if secret in everything]


def test_keys_outlast_a_change_of_signing_key(woo, connect, settings):
    connect(woo)
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "second", [settings.SECRET_KEY]
    tasks.sync_store()
    settings.SECRET_KEY_FALLBACKS = []
    assert Store.objects.get().keys.secret == SECRET
    settings.SECRET_KEY = "third"
    Store.objects.update(due_at=timezone.now())
    tasks.sync_store()
    assert Store.objects.get().error.endswith("a signing key that is gone. Enter them again.")


def test_only_a_signed_webhook_wakes_a_sync(shopify, connect, staff_client):
    tee = shopify.add_product("Tee")
    connect(shopify)
    sync(), sync("--full")
    assert [hook["topic"] for hook in shopify.webhooks] == list(TOPICS)
    shopify.change(tee, title="Shirt")
    assert deliver("X-Shopify-Hmac-Sha256", "wrong").status_code == 401
    tasks.sync_store()
    assert set(on_sale()) == {"Tee Red"}
    assert deliver("X-Shopify-Hmac-Sha256", SECRET).status_code == 200
    tasks.sync_store()
    assert set(on_sale()) == {"Shirt Red"}
    staff_client.post(reverse("staff_store_disconnect"))
    assert not shopify.webhooks and not Store.objects.exists() and on_sale()


def test_woocommerces_webhooks_are_revived_and_its_ping_is_answered(woo, connect, client):
    connect(woo)
    sync()
    hook, count = woo.lists["webhooks"][0], len(woo.lists["webhooks"])
    hook["status"] = "disabled"
    sync("--full")
    assert hook["status"] == "active" and len(woo.lists["webhooks"]) == count
    ping = client.post(
        reverse("store_webhook"), "webhook_id=1", "application/x-www-form-urlencoded"
    )
    assert ping.status_code == 200 and not is_due()
    assert deliver("X-WC-Webhook-Signature", hook["secret"]).status_code == 200 and is_due()


def test_read_only_keys_do_without_webhooks(woo, connect, staff_client):
    woo.may_write = False
    woo.add_product("Tee")
    connect(woo)
    sync()
    page = staff_client.get(reverse("staff_store")).text
    assert on_sale() and "in step with the store" in page and "may only read" in page
