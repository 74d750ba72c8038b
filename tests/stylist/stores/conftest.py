import pytest
from django.urls import reverse

from tests.stylist.stores.shopify_schema import admin_schema
from tests.stylist.stores.shopify_stand_in import ShopifyStandIn
from tests.stylist.stores.stand_in import KEY, SECRET
from tests.stylist.stores.woocommerce_stand_in import WooCommerceStandIn


@pytest.fixture(autouse=True)
def near_and_quick(settings, monkeypatch):
    settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS = True
    monkeypatch.setattr("core.downloader.FIRST_RETRY_SECONDS", 0)
    monkeypatch.setattr("stylist.stores.shopify.nodes.FIRST_POLL_SECONDS", 0)
    monkeypatch.setattr("stylist.management.commands.sync_store.refit_taste", lambda: None)


@pytest.fixture
def shopify():
    admin_schema()
    with ShopifyStandIn() as store:
        yield store
    assert not store.invalid


@pytest.fixture
def woo():
    with WooCommerceStandIn() as store:
        yield store


@pytest.fixture
def enter_keys(staff_client):
    def enter_keys(store, **typed):
        platform = "shopify" if isinstance(store, ShopifyStandIn) else "woocommerce"
        form = {"address": store.url, "key": KEY, "secret": SECRET} | typed
        return staff_client.post(reverse("staff_store_connect", args=[platform]), form, follow=True)

    return enter_keys


@pytest.fixture
def connect(enter_keys, staff_client):
    """As staff do. Nothing is read until the test syncs."""

    def connect(store, **choices):
        assert "We found" in enter_keys(store).text
        form = {"arrivals": "quiet", "picks": "at_once"} | choices
        assert staff_client.post(reverse("staff_store"), form).status_code == 302

    return connect
