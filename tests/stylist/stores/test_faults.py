"""Throttling, expired tokens, outages and crashes."""

from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.urls import reverse
from django.utils import timezone
from django.utils.module_loading import import_string

from catalog.models import Batch, Garment
from stylist.customers.models import OrderLine
from stylist.mail.models import AccountMail
from stylist.stores import tasks
from stylist.stores.models import Bookmark, Store
from tests.stylist.stores.helpers import later, on_sale, subscribers, sync
from tests.stylist.stores.shopify_stand_in import stamp


class Killed(BaseException):
    """Nothing may catch it, as nothing could catch a killed process."""


def kill(monkeypatch, target, on_call):
    """Make the task die at that call of a function, and leave its lease to run out."""
    real, calls = import_string(target), []

    def dying(*args, **kwargs):
        calls.append(1)
        if len(calls) == on_call:
            raise Killed
        return real(*args, **kwargs)

    monkeypatch.setattr(target, dying)
    with pytest.raises(Killed):
        tasks.sync_store()
    for model in (Store, Batch):
        model.objects.exclude(lease=None).update(leased_until=timezone.now())


def test_a_throttled_query_waits_until_it_can_be_afforded(shopify, connect):
    tee = shopify.add_product("Tee")
    connect(shopify)
    sync()
    shopify.change(tee, title="Shirt")
    shopify.fail(429, on="productsCount", times=2, Retry_After="0.01")
    shopify.drain(restore_rate=5000)
    sync()
    assert set(on_sale()) == {"Shirt Red"}
    assert 1 <= shopify.throttled <= 5  # once at most for each query


def test_a_token_is_kept_for_its_day_and_replaced_when_withdrawn(shopify, connect):
    connect(shopify)
    sync(), sync()
    assert len(shopify.tokens) == 1
    with later(hours=24):
        sync()
    assert len(shopify.tokens) == 2
    shopify.tokens.clear()
    assert "in step" in sync()


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (503, b"", "error 503"),
        (401, {"code": "woocommerce_rest_cannot_view"}, "refused the keys"),
        (403, b"<html>Are you a robot?", "a firewall"),
        (200, b'[{"id": 2, "sku"', "a page instead of data"),
        (200, [{"id": 2}], "not in the expected form"),
    ],
)
def test_a_failure_changes_nothing_and_is_told_once(
    woo, connect, staff_client, status, body, cause
):
    small, _ = woo.add_product("Tee")
    connect(woo)
    sync()
    woo.change(woo.lists["products"][0], name="Shirt")
    woo.change(small, price="30")
    woo.fail(status, on="variations", body=body)
    for _ in range(2):
        with pytest.raises(CommandError, match=cause):
            sync()
    assert on_sale() == {"Tee Red": (40, "S|M")}
    assert cause in AccountMail.objects.get().text
    assert cause in staff_client.get(reverse("staff_home")).text
    woo.faults.clear()
    sync()
    assert on_sale() == {"Shirt Red": (30, "S|M")} and not Store.objects.get().error


def test_an_unsubscribe_arrives_although_products_fail(shopify, connect):
    ada = shopify.add_customer("ada@example.com", "SUBSCRIBED", stamp(days=1))
    connect(shopify)
    sync()
    shopify.set_consent(ada, "UNSUBSCRIBED")
    shopify.fail(500, on="products")
    with pytest.raises(CommandError):
        sync()
    assert not subscribers()


def test_a_failed_or_cut_off_export_is_not_taken_for_the_whole(shopify, connect, monkeypatch):
    shopify.add_order("ada@example.com", *shopify.add_product("Tee")["variants"])
    connect(shopify)
    shopify.bulk_error = "TIMEOUT"
    with pytest.raises(CommandError, match=r"could not export its products \(TIMEOUT\)"):
        sync()
    shopify.bulk_error = None
    shopify.fail(200, on="/exports/", times=1, body=b"")
    with pytest.raises(CommandError, match="incomplete"):
        sync()
    assert not Garment.objects.exists()
    sync()
    assert OrderLine.objects.count() == 2


def test_a_killed_sync_goes_on_from_its_page(woo, connect, monkeypatch):
    small, _ = woo.add_product("Tee")
    for number in range(250):
        woo.add_order(f"{number}@example.com", small)
    connect(woo)
    kill(monkeypatch, "stylist.stores.products.take_in", on_call=1)
    assert not on_sale()
    kill(monkeypatch, "stylist.stores.orders.replace_order_lines", on_call=2)
    assert (Garment.objects.on_sale().count(), OrderLine.objects.count()) == (1, 100)
    woo.calls.clear()
    tasks.sync_store()
    assert [call.query["page"] for call in woo.calls if call.query.get("status") == "any"] == [
        "2",
        "3",
    ]
    assert OrderLine.objects.count() == Bookmark.objects.get(part="orders").count == 250
    assert Garment.objects.count() == 1 and not Batch.objects.filter(state="review").exists()


def test_a_killed_sync_takes_up_the_same_bulk_operation(shopify, connect, monkeypatch):
    monkeypatch.setattr("stylist.stores.shopify.nodes.NODES_A_PAGE", 2)
    small, _ = shopify.add_product("Tee")["variants"]
    for number in range(5):
        shopify.add_order(f"{number}@example.com", small)
    connect(shopify)
    kill(monkeypatch, "stylist.stores.orders.replace_order_lines", on_call=2)
    tasks.sync_store()
    assert OrderLine.objects.count() == Bookmark.objects.get(part="orders").count == 5
    assert len(shopify.operations) == 3


def test_stock_gets_its_turn_during_a_long_reading_of_orders(woo, connect, monkeypatch):
    small, _ = woo.add_product("Tee")
    for number in range(150):
        woo.add_order(f"{number}@example.com", small)
    connect(woo)
    monkeypatch.setattr(tasks, "TURN", timedelta(microseconds=1))
    tasks.sync_store()
    assert OrderLine.objects.count() == 100
    woo.change(woo.lists["products"][0], name="Shirt")
    tasks.sync_store()
    assert set(on_sale()) == {"Shirt Red"}
    for _ in range(2):
        tasks.sync_store()
    assert OrderLine.objects.count() == 150 and Bookmark.objects.get(part="orders").compared_at
