"""The processor time of `sync_store`, against large pretend stores in another process.

    python -m benchmarks.store_sync [--products N] [--orders N] [--platform shopify|woocommerce]

Each product has two colours in three sizes, and no photos. Each order has one to four lines, and
one in twenty has a refund. There is a customer for every four orders. Shopify needs
`make shopify-schema`.
"""

import argparse
import json
import multiprocessing
import os
import time
from collections.abc import Iterator
from functools import cache
from multiprocessing.connection import Connection
from random import Random
from typing import Any

import graphql

from benchmarks.measuring import apart, peak_megabytes, print_table
from benchmarks.synthetic import invent_garments, start_django, throwaway_shop

COLOURS, SIZES = ("Navy", "Sea Green"), ("S", "M", "L")
ORDERS_A_CUSTOMER = 4
REFUNDED_ONE_IN = 20

Thing = dict[str, Any]


def product_names(count: int) -> list[str]:
    garments = enumerate(invent_garments(count))
    return [f"{garment['material']} {garment['style']} {n}".strip() for n, garment in garments]


def addresses(orders: int) -> list[str]:
    return [f"customer{number}@example.com" for number in range(orders // ORDERS_A_CUSTOMER)]


def baskets(count: int, customers: list[Thing], variants: list[Thing]) -> Iterator[tuple]:
    """Who bought, what, and whether the first piece came back."""
    random = Random(0)
    for number in range(count):
        bought = random.sample(variants, random.randint(1, 4))
        yield random.choice(customers), bought, number % REFUNDED_ONE_IN == 0


def large_woocommerce(products: int, orders: int) -> Any:
    from tests.stylist.stores.woocommerce_stand_in import WooCommerceStandIn

    store = WooCommerceStandIn()
    for name in product_names(products):
        store.add_product(name, COLOURS, SIZES)
    customers = [store.add_customer(email) for email in addresses(orders)]
    for customer, bought, is_refunded in baskets(orders, customers, store.lists["variations"]):
        order = store.add_order(customer["email"], *bought, customer_id=customer["id"])
        if is_refunded:
            store.refund(order, order["line_items"][0])
            order["date_modified_gmt"] = order["date_created_gmt"]
    # The lists no longer change, so each is filtered once and not for every page.
    filtered = cache(lambda name, query, matching=store.matching: matching(name, dict(query)))
    store.matching = lambda name, query: filtered(name, frozenset((query | {"page": ""}).items()))
    return store


def large_shopify(products: int, orders: int) -> Any:
    from stylist.stores.shopify.queries import CUSTOMER, ORDER, PRODUCT
    from tests.stylist.stores.shopify_schema import admin_schema
    from tests.stylist.stores.shopify_stand_in import ShopifyStandIn

    admin_schema()  # Fails at once if it is not installed.
    store = ShopifyStandIn()
    for name in product_names(products):
        store.add_product(name, COLOURS, SIZES, media=[])
    variants = [variant for product in store.products for variant in product["variants"]]
    for variant in variants:
        variant["media"] = []
    customers = [store.add_customer(email, "SUBSCRIBED") for email in addresses(orders)]
    for customer, bought, is_refunded in baskets(orders, customers, variants):
        email = customer["defaultEmailAddress"]["emailAddress"]
        order = store.add_order(email, *bought, customer=customer)
        order["lineItems"][0]["currentQuantity"] -= is_refunded
    # Made beforehand, so that no request waits for one.
    exports = {
        root: export_quickly(store, graphql.parse(selection.bulk_query(root)))
        for root, selection in (("products", PRODUCT), ("customers", CUSTOMER), ("orders", ORDER))
    }
    store.export = lambda document: exports[root_of(document).name.value]
    return store


def export_quickly(store: Any, document: graphql.DocumentNode) -> list[bytes]:
    """The stand-in's own export checks every value against the schema, which would take minutes."""
    lines: list[bytes] = []

    def add_lines(field: Any, things: list[Thing], parent: Thing) -> None:
        [edges] = field.selection_set.selections
        [node] = edges.selection_set.selections
        for thing in things:
            line, connections = {}, []
            for inner in node.selection_set.selections:
                if isinstance(inner, graphql.FieldNode) and is_connection(inner):
                    connections.append(inner)
                else:
                    line |= selected(inner, thing)
            lines.append(json.dumps(line | parent).encode() + b"\n")
            for inner in connections:
                add_lines(inner, thing[inner.name.value], {"__parentId": thing["id"]})

    root = root_of(document)
    add_lines(root, getattr(store, root.name.value), {})
    return lines


def root_of(document: Any) -> Any:
    return document.definitions[0].selection_set.selections[0]


def is_connection(field: Any) -> bool:
    return bool(field.selection_set) and field.selection_set.selections[0].name.value == "edges"


def selected(field: Any, thing: Thing) -> Thing:
    value = thing.get(field.name.value)
    if isinstance(value, dict):
        value = {
            name: held
            for inner in field.selection_set.selections
            for name, held in selected(inner, value).items()
        }
    return {(field.alias or field.name).value: value}


STORES = {"shopify": large_shopify, "woocommerce": large_woocommerce}


def serve_store(platform: str, products: int, orders: int, pipe: Connection) -> None:
    start_django()
    with STORES[platform](products, orders) as store:
        pipe.send(store.url)
        pipe.recv()


def connect(platform: str, url: str) -> None:
    from stylist.stores.connection import confirm_store, try_store
    from stylist.stores.keys import Keys
    from stylist.stores.models import Store
    from tests.stylist.stores.stand_in import KEY, SECRET

    try_store(platform=platform, address=url, keys=Keys(KEY, SECRET))
    confirm_store(store=Store.objects.get(), choices={"arrivals": "quiet"}, stop_feed=False)


def time_sync(*options: str) -> dict[str, object]:
    from django.core.management import call_command

    from catalog.models import Garment
    from stylist.customers.models import OrderLine

    clock, processor = time.perf_counter(), time.process_time()
    call_command("sync_store", *options)
    return {
        "Processor": f"{time.process_time() - processor:.1f} s",
        "Clock": f"{time.perf_counter() - clock:.1f} s",
        "Peak memory": f"{peak_megabytes():,.0f} MB",
        "Garments": Garment.objects.on_sale().count(),
        "Orders": OrderLine.objects.values("order_number").distinct().count(),
    }


def measure(platform: str, products: int, orders: int) -> list[dict[str, object]]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    steps = {"First sync": (), "Nothing changed": (), "Daily comparison": ("--full",)}
    with throwaway_shop():
        server = context.Process(target=serve_store, args=(platform, products, orders, theirs))
        server.start()
        theirs.close()
        try:
            connect(platform, ours.recv())
            rows = [
                {"Store": platform, "Step": step, **apart(time_sync, *options)}
                for step, options in steps.items()
            ]
        finally:
            server.terminate()
    if any((row["Garments"], row["Orders"]) != (products * len(COLOURS), orders) for row in rows):
        raise SystemExit(f"Garments or orders were lost or doubled: {rows}")
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, default=10_000)
    parser.add_argument("--orders", type=int, default=100_000)
    parser.add_argument("--platform", choices=STORES, default="shopify")
    options = parser.parse_args()
    os.environ |= {"STYLIST_ALLOW_PRIVATE_DOWNLOADS": "on", "STYLIST_VISION": "off"}
    print_table(measure(options.platform, options.products, options.orders))


if __name__ == "__main__":
    main()
