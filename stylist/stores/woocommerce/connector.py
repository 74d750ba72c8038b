import html
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.crypto import salted_hmac
from msgspec import Struct

from stylist.stores.api_session import StoreError
from stylist.stores.connector import Connector, Customer, Findings, Order, Page, Product
from stylist.stores.models import Part, Store
from stylist.stores.woocommerce.client import PAGE_SIZE, Client, NotFound, Refused
from stylist.stores.woocommerce.records import (
    TRASH,
    Category,
    Change,
    Refund,
    Variation,
    WooCustomer,
    WooOrder,
    WooProduct,
)

TOPICS = (
    *("product.created", "product.updated", "product.deleted", "product.restored"),
    *("order.created", "order.updated", "order.deleted", "customer.created"),
)

_ORDER_LISTS = ("any", TRASH)  # "Any" leaves the trash out.
_MOST_CATEGORY_LEVELS = 10


class _Webhook(Struct):
    id: int
    topic: str
    delivery_url: str


class WooCommerce(Connector):
    SIGNATURE_HEADER = "X-WC-Webhook-Signature"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._client = Client(store, self.session)

    @classmethod
    def read_address(cls, typed: str) -> str:
        try:
            parts = urlsplit(typed if "://" in typed else f"https://{typed}")
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise StoreError("That is not a web address. Write it like shop.example.com.")
        # WooCommerce takes keys over HTTPS only, but on a private network a proxy may see to that.
        scheme = parts.scheme if settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS else "https"
        folder = re.sub(r"/wp-(admin|json|login).*", "", parts.path).rstrip("/")
        return f"{scheme}://{parts.netloc.lower()}{folder}"

    def inspect(self) -> Findings:
        counts = {part: self._client.count(part) for part in Part.values}
        currency = self._client.call("GET", "wc/v3/data/currencies/current").json()
        newest = self._client.call("GET", "wc/v3/products", per_page=5, _fields="name").json()
        return Findings(
            name=urlsplit(self.store.address).netloc,
            website=self.store.address,
            currency=currency["code"],
            counts=counts,
            examples=[html.unescape(product["name"]) for product in newest],
        )

    def count_products(self) -> int:
        return self._client.count("products")

    def list_products(self, since: datetime | None) -> dict[str, datetime | None]:
        changes = self._client.every("products", Change, **_changed_since(since))
        return {str(change.id): change.changed_at for change in changes}

    def read_products(self, ids: Collection[str] | None) -> list[Product]:
        if ids is None:
            found = self._client.every("products", WooProduct)
        else:
            found = self._client.having("products", WooProduct, "include", map(int, ids))
        products = {product.id: product for product in found}
        variations = self._variations(
            [pk for pk, product in products.items() if product.is_variable]
        )
        return [p.record(variations[p.id], self._category_paths) for p in products.values()]

    def read_customers(self, since: datetime | None, place: str) -> Iterator[Page[Customer]]:
        """Customers cannot be listed by change, so between full readings only new ones are seen."""
        first = int(place or 1)
        pages = self._client.pages(
            "customers", WooCustomer, first, order="desc" if since else "asc"
        )
        for number, page in enumerate(pages, first):
            new = [customer for customer in page if not (since and customer.joined_before(since))]
            yield Page(
                [customer.record() for customer in new], str(number + 1), len(new) == PAGE_SIZE
            )
            if len(new) < len(page):
                return

    def read_orders(self, since: datetime | None, place: str) -> Iterator[Page[Order]]:
        reached, first = place.split() if place else (_ORDER_LISTS[0], "1")
        for status in _ORDER_LISTS[_ORDER_LISTS.index(reached) :]:
            filters = {"status": status, **_changed_since(since)}
            pages = self._client.pages("orders", WooOrder, int(first), **filters)
            for number, page in enumerate(pages, int(first)):
                refunds = self._refunds([order for order in page if order.refunds])
                orders = [order.record(refunds[order.id], self.store.currency) for order in page]
                yield Page(orders, f"{status} {number + 1}", len(page) == PAGE_SIZE)
            first = "1"

    @property
    def webhook_secret(self) -> str:
        return salted_hmac(
            "stores.webhooks", "", self.store.keys.secret, algorithm="sha256"
        ).hexdigest()

    def add_webhooks(self, url: str) -> None:
        ours = self._webhooks(url)
        working = {"status": "active", "secret": self.webhook_secret}
        missing = [topic for topic in TOPICS if topic not in {webhook.topic for webhook in ours}]
        self._change_webhooks(
            create=[
                working | {"name": "Stylist", "topic": t, "delivery_url": url} for t in missing
            ],
            update=[{"id": webhook.id, **working} for webhook in ours],
        )

    def remove_webhooks(self, url: str) -> None:
        self._change_webhooks(delete=[webhook.id for webhook in self._webhooks(url)])

    def _webhooks(self, url: str) -> list[_Webhook]:
        return [
            hook for hook in self._client.every("webhooks", _Webhook) if hook.delivery_url == url
        ]

    def _change_webhooks(self, **changes: list[Any]) -> None:
        try:
            outcomes = self._client.call("POST", "wc/v3/webhooks/batch", changes).json()
        except Refused as error:
            raise StoreError("The keys may only read, so they cannot add webhooks.") from error
        for outcome in (outcome for kind in changes for outcome in outcomes.get(kind, ())):
            if "error" in outcome:
                raise StoreError(f"WooCommerce answered: {outcome['error']['message'][:200]}")

    def _variations(self, product_ids: Sequence[int]) -> Mapping[int, list[Variation]]:
        # Only the edit context tells a variation's own photo from its product's.
        found = defaultdict(list)
        try:
            listed = self._client.having(
                "variations", Variation, "parent", product_ids, context="edit"
            )
        except NotFound:  # before WooCommerce 10.3
            for pk in product_ids:
                found[pk] = self._client.every(
                    f"products/{pk}/variations", Variation, context="edit"
                )
            return found
        for variation in {variation.id: variation for variation in listed}.values():
            found[variation.parent_id].append(variation)
        return found

    def _refunds(self, orders: Sequence[WooOrder]) -> Mapping[int, list[Refund]]:
        order_ids = {refund.id: order.id for order in orders for refund in order.refunds}
        try:
            listed = self._client.having("refunds", Refund, "include", order_ids)
        except NotFound:  # before WooCommerce 9.0
            listed = [
                r for o in orders for r in self._client.every(f"orders/{o.id}/refunds", Refund)
            ]
        found = defaultdict(list)
        for refund in listed:
            found[order_ids.get(refund.id, 0)].append(refund)
        return found

    @cached_property
    def _category_paths(self) -> dict[int, str]:
        """Such as "Women > Tops", since a product names only "Tops"."""
        categories = {c.id: c for c in self._client.every("products/categories", Category)}

        def path(category: Category, levels: int = _MOST_CATEGORY_LEVELS) -> str:
            parent = categories.get(category.parent)
            return (
                f"{path(parent, levels - 1)} > {category.name}"
                if parent and levels
                else category.name
            )

        return {pk: path(category) for pk, category in categories.items()}


def _changed_since(since: datetime | None) -> dict[str, str]:
    """WooCommerce wants UTC without a Z, and to be told that it is UTC."""
    if since is None:
        return {}
    return {"modified_after": f"{since.astimezone(UTC):%Y-%m-%dT%H:%M:%S}", "dates_are_gmt": "true"}
