import logging
import re
from collections.abc import Collection, Iterator
from datetime import UTC, datetime

from django.conf import settings

from stylist.customers.models import Consent
from stylist.stores.api_session import StoreError, convert
from stylist.stores.connector import Connector, Customer, Findings, Order, Page, Product
from stylist.stores.models import Part, Store
from stylist.stores.shopify import queries
from stylist.stores.shopify.client import Client, Refusal
from stylist.stores.shopify.nodes import Node, NodeReader, global_id
from stylist.stores.shopify.queries import Selection
from stylist.stores.shopify.records import (
    ProductChange,
    ShopifyCustomer,
    ShopifyOrder,
    ShopifyProduct,
)

logger = logging.getLogger(__name__)

SCOPES = ("read_products", "read_inventory", "read_customers", "read_orders")
TOPICS = (
    *("PRODUCTS_CREATE", "PRODUCTS_UPDATE", "PRODUCTS_DELETE", "INVENTORY_LEVELS_UPDATE"),
    *("CUSTOMERS_CREATE", "CUSTOMERS_UPDATE", "CUSTOMERS_EMAIL_MARKETING_CONSENT_UPDATE"),
    *("ORDERS_CREATE", "ORDERS_UPDATED", "REFUNDS_CREATE"),
)
MOST_PRODUCTS_BY_ID = 100  # More would take longer, at Shopify's rate, than exporting them all.

_NAME = "([a-z0-9][a-z0-9-]*)"
_ADDRESS = re.compile(
    rf"(?:https?://)?(?:{_NAME}\.myshopify\.com|admin\.shopify\.com/store/{_NAME})(?:[/?].*)?|{_NAME}"
)
_LOOPBACK = re.compile(r"https?://(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?")


class Shopify(Connector):
    SIGNATURE_HEADER = "X-Shopify-Hmac-Sha256"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._client = Client(store, self.session)
        self._nodes = NodeReader(self._client, self.session)

    @classmethod
    def read_address(cls, typed: str) -> str:
        typed = typed.lower().rstrip("/")
        if settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS and _LOOPBACK.fullmatch(typed):
            return typed
        if not (found := _ADDRESS.fullmatch(typed)):
            raise StoreError(
                "Give the address that ends in myshopify.com. Shopify shows it under Settings,"
                " Domains."
            )
        return f"https://{''.join(found.groups(''))}.myshopify.com"

    def inspect(self) -> Findings:
        about = self._client.query(queries.SHOP)
        granted = {scope["handle"] for scope in about["currentAppInstallation"]["accessScopes"]}
        readable = {scope.replace("write_", "read_") for scope in granted}
        if missing := [scope for scope in SCOPES if scope not in readable]:
            raise StoreError(
                f"The app lacks {', '.join(missing)}. Add that to its scopes, release the new"
                " version and approve it in the store."
            )
        samples = self._client.query(queries.SAMPLES)
        return Findings(
            name=about["shop"]["name"],
            website=about["shop"]["primaryDomain"]["url"],
            currency=about["shop"]["currencyCode"],
            counts={part: samples[f"{part}Count"]["count"] for part in Part.values},
            examples=[product["title"] for product in samples["products"]["nodes"]],
            lacks_old_orders="read_all_orders" not in granted,
            can_write_consent="write_customers" in granted,
        )

    def count_products(self) -> int:
        return self._client.query(queries.PRODUCT_COUNT)["productsCount"]["count"]

    def list_products(self, since: datetime | None) -> dict[str, datetime | None]:
        search = _changed_since(since) if since else None
        pages = list(self._nodes.search("products", queries.PRODUCT_CHANGE, search, "ID"))
        if since:  # A change of stock does not always show in its product's own time.
            pages += self._nodes.search("productVariants", queries.VARIANT_CHANGE, search, "ID")
        changes = convert([node for page in pages for node in page.records], list[ProductChange])
        return {c.product_id: c.updated_at for c in sorted(changes, key=lambda c: c.updated_at)}

    def read_products(self, ids: Collection[str] | None) -> list[Product]:
        if ids is not None and len(ids) <= MOST_PRODUCTS_BY_ID:
            nodes = self._nodes.by_id(queries.PRODUCT, sorted(ids))
        else:
            pages = self._nodes.in_bulk("products", queries.PRODUCT)
            nodes = (node for page in pages for node in page.records)
        products = (convert(node, ShopifyProduct).record() for node in nodes)
        return [product for product in products if ids is None or product.id in ids]

    def read_customers(self, since: datetime | None, place: str) -> Iterator[Page[Customer]]:
        for page in self._read("customers", queries.CUSTOMER, since, place):
            customers = convert(page.records, list[ShopifyCustomer])
            yield Page([customer.record() for customer in customers], page.place, page.may_pause)

    def read_orders(self, since: datetime | None, place: str) -> Iterator[Page[Order]]:
        for page in self._read("orders", queries.ORDER, since, place):
            orders = convert(page.records, list[ShopifyOrder])
            yield Page([o.record(self.store.currency) for o in orders], page.place, page.may_pause)

    @property
    def webhook_secret(self) -> str:
        return self.store.keys.secret

    def add_webhooks(self, url: str) -> None:
        present = {webhook["topic"] for webhook in self._webhooks(url)}
        for topic in TOPICS:
            if topic not in present:
                self._client.mutate(queries.ADD_WEBHOOK, topic=topic, uri=url)

    def remove_webhooks(self, url: str) -> None:
        for webhook in self._webhooks(url):
            self._client.mutate(queries.REMOVE_WEBHOOK, id=webhook["id"])

    def write_consent(self, answer: Customer) -> None:
        assert answer.consent_at
        is_yes = answer.consent == Consent.GIVEN
        # With the answer's own time, it is known for a repeat when it is read back.
        consent = {
            "marketingState": "SUBSCRIBED" if is_yes else "UNSUBSCRIBED",
            "consentUpdatedAt": _timestamp(answer.consent_at),
        } | ({"marketingOptInLevel": "CONFIRMED_OPT_IN"} if is_yes else {})
        theirs = self._find_customer(answer)
        try:
            if theirs and _is_outdated(theirs, answer):
                customer_id = global_id("Customer", theirs.id)
                change = {"customerId": customer_id, "emailMarketingConsent": consent}
                self._client.mutate(queries.SET_CONSENT, input=change)
            elif is_yes and not theirs:
                newcomer = {"email": answer.email, "emailMarketingConsent": consent}
                self._client.mutate(queries.ADD_CUSTOMER, input=newcomer)
        except Refusal:
            if not is_yes:
                raise
            # An address that Shopify will not take must not hold up everyone's answers after it.
            logger.warning("Shopify would not take one sign-up.")

    def _find_customer(self, answer: Customer) -> Customer | None:
        by = (
            {"id": global_id("Customer", answer.id)}
            if answer.id
            else {"emailAddress": answer.email}
        )
        node = self._client.query(queries.FIND_CUSTOMER, by=by)["customerByIdentifier"]
        return convert(node, ShopifyCustomer).record() if node else None

    def _webhooks(self, url: str) -> list[Node]:
        return self._client.query(queries.WEBHOOKS, uri=url)["webhookSubscriptions"]["nodes"]

    def _read(
        self, root: str, selection: Selection, since: datetime | None, place: str
    ) -> Iterator[Page[Node]]:
        if since is None:
            return self._nodes.in_bulk(root, selection, place)
        return self._nodes.search(root, selection, _changed_since(since), "UPDATED_AT", place)


def _is_outdated(theirs: Customer, ours: Customer) -> bool:
    if not theirs.email or theirs.consent in (ours.consent, Consent.BOUNCED):
        return False
    return not (theirs.consent_at and ours.consent_at and theirs.consent_at > ours.consent_at)


def _changed_since(since: datetime) -> str:
    return f"updated_at:>='{_timestamp(since)}'"


def _timestamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
