"""A Shopify store that runs each query against the real schema, with throttling and tokens."""

import itertools
import json
import re
import time
from datetime import timedelta
from urllib.parse import parse_qsl

import graphql
from django.utils import timezone

from stylist.stores.shopify.client import API_VERSION
from stylist.stores.shopify.connector import SCOPES
from tests.stylist.stores.shopify_schema import admin_schema, checked, connection_depths, cost_of
from tests.stylist.stores.stand_in import KEY, SECRET, StandIn

MOST_COST = 1000


def stamp(**ago):
    return f"{timezone.now() - timedelta(**ago):%Y-%m-%dT%H:%M:%SZ}"


def money(amount):
    return {"shopMoney": {"amount": str(amount)}}


class ShopifyStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.products, self.customers, self.orders, self.webhooks = [], [], [], []
        self.scopes = [*SCOPES, "read_all_orders", "write_customers"]
        self.tokens = {}  # token -> when it expires
        self.operations, self.exports = {}, {}
        self.bulk_error, self.bulk_polls = None, 1
        self.budget, self.restore_rate, self.throttled = MOST_COST, 10**6, 0
        self.invalid, self.mutations = [], []
        self._metered_at = time.monotonic()
        self._numbers = itertools.count(10**12)

    # What a merchant does. Things are made an hour ago, and changed now.

    def new(self, kind, **fields):
        gid = f"gid://shopify/{kind}/{next(self._numbers)}"
        return {"__typename": kind, "id": gid, "updatedAt": stamp(hours=1), **fields}

    def change(self, thing, **fields):
        thing.update(fields, updatedAt=stamp())

    def add_product(self, title, colours=("Red",), sizes=("S", "M"), price="40.00", **fields):
        handle = title.lower().replace(" ", "-")
        photos = {
            colour: self.new(
                "MediaImage", alt="", image={"url": f"{self.url}/{handle}-{colour}.png"}
            )
            for colour in colours
        }
        product = self.new(
            "Product", handle=handle, title=title, descriptionHtml="<p>Soft cotton.</p>",
            vendor="Fern", productType="Tops", tags=["women"], status="ACTIVE", isGiftCard=False,
            publishedAt=stamp(days=9), media=list(photos.values()), collections=[], variants=[],
        ) | fields  # fmt: skip
        for position, (colour, size) in enumerate(itertools.product(colours, sizes)):
            options = [{"name": "Color", "value": colour}, {"name": "Size", "value": size}]
            variant = self.new(
                "ProductVariant", sku=f"{handle}-{colour}-{size}".upper(), position=position,
                price=price, availableForSale=True, inventoryQuantity=5, inventoryPolicy="DENY",
                inventoryItem={"tracked": True}, selectedOptions=options, media=[photos[colour]],
                product=product,
            )  # fmt: skip
            product["variants"].append(variant)
        self.products.append(product)
        return product

    def add_customer(self, email, state="NOT_SUBSCRIBED", at=None, **fields):
        address = {"emailAddress": email, "marketingState": state, "marketingUpdatedAt": at}
        customer = self.new("Customer", firstName="Ada", tags=[], defaultEmailAddress=address)
        self.customers.append(customer | fields)
        return self.customers[-1]

    def add_order(self, email, *variants, quantity=1, discount=0, **fields):
        lines = [
            self.new(
                "LineItem", sku=variant["sku"], title=variant["product"]["title"], variant=variant,
                variantTitle=" / ".join(option["value"] for option in variant["selectedOptions"]),
                quantity=quantity, currentQuantity=quantity,
                originalTotalSet=money(float(variant["price"]) * quantity),
                discountAllocations=[{"allocatedAmountSet": money(discount)}] if discount else [],
            )
            for variant in variants
        ]  # fmt: skip
        total = sum(float(variant["price"]) * quantity - discount for variant in variants)
        order = self.new(
            "Order", name=f"#{1001 + len(self.orders)}", email=email, processedAt=stamp(days=2),
            test=False, displayFinancialStatus="PAID", currencyCode="GBP", lineItems=lines,
            totalPriceSet=money(total), totalRefundedSet=money(0),
            totalRefundedShippingSet=money(0),
        )  # fmt: skip
        self.orders.append(order | fields)
        return self.orders[-1]

    # What Shopify does.

    def answer(self, call):
        if call.path == "/admin/oauth/access_token":
            return self._grant(dict(parse_qsl(call.body.decode())))
        if call.path in self.exports:
            return 200, self.exports[call.path], {}
        if call.path != f"/admin/api/{API_VERSION}/graphql.json":
            return 404, b"", {}
        if self.tokens.get(call.headers["X-Shopify-Access-Token"], 0) <= time.time():
            return 401, {"errors": "Invalid API key or access token"}, {}
        return 200, self._execute(**json.loads(call.body)), {}

    def _grant(self, form):
        if form != {"grant_type": "client_credentials", "client_id": KEY, "client_secret": SECRET}:
            return 400, {"error": "invalid_client"}, {}
        token = f"token-{next(self._numbers)}"
        self.tokens[token] = time.time() + 86399
        return 200, {"access_token": token, "expires_in": 86399}, {}

    def _execute(self, query, variables):
        document, faults = checked(query)
        cost = cost_of(document.definitions[0], variables)
        if cost > MOST_COST:
            faults = [f"Query cost is {cost}"]
        if not faults and (refusal := self._meter(cost)):
            return refusal
        result = None if faults else self._run(document, variables)
        if faults := faults or [error.message for error in result.errors or ()]:
            self.invalid += faults
            return {"errors": [{"message": message} for message in faults]}
        return {"data": result.data}

    def drain(self, restore_rate):
        """The next query finds the budget empty."""
        self.budget, self.restore_rate, self._metered_at = 0, restore_rate, None

    def _meter(self, cost):
        now = time.monotonic()
        elapsed, self._metered_at = now - (self._metered_at or now), now
        self.budget = min(self.budget + elapsed * self.restore_rate, MOST_COST)
        if cost <= self.budget:
            self.budget -= cost
            return None
        self.throttled += 1
        status = {"currentlyAvailable": int(self.budget), "restoreRate": self.restore_rate}
        return {
            "errors": [{"message": "Throttled", "extensions": {"code": "THROTTLED"}}],
            "extensions": {"cost": {"requestedQueryCost": cost, "throttleStatus": status}},
        }

    def _run(self, document, variables):
        return graphql.execute_sync(
            admin_schema(), document, variable_values=variables, field_resolver=self._resolve
        )

    def _resolve(self, source, info, **arguments):
        if info.parent_type.name == "Mutation":
            self.mutations.append(info.field_name)
            return {"userErrors": []} | (getattr(self, f"_{info.field_name}")(**arguments) or {})
        value = (
            self._root(info.field_name, arguments)
            if source is None
            else source.get(info.field_name)
        )
        is_connection = graphql.get_named_type(info.return_type).name.endswith("Connection")
        return _connection(value, **arguments) if is_connection else value

    def _root(self, name, arguments):
        if name.endswith("Count"):
            return {"count": len(self._root(name.removesuffix("Count"), {}))}
        match name:
            case "shop":
                domain = {"url": "https://fern.example"}
                return {"name": "Fern & Thread", "currencyCode": "GBP", "primaryDomain": domain}
            case "currentAppInstallation":
                return {"accessScopes": [{"handle": scope} for scope in self.scopes]}
            case "productVariants":
                return [variant for product in self.products for variant in product["variants"]]
            case "orders":
                first = "" if "read_all_orders" in self.scopes else stamp(days=60)
                return [order for order in self.orders if order["processedAt"] >= first]
            case "webhookSubscriptions":
                return [hook for hook in self.webhooks if hook["uri"] == arguments["uri"]]
            case "node":
                return self._find(arguments["id"])
            case "nodes":
                return list(map(self._find, arguments["ids"]))
            case "customerByIdentifier":
                by = arguments["identifier"]
                return self._find(by["id"]) if "id" in by else self._with_email(by["emailAddress"])
            case "bulkOperation":
                statuses = self.operations.get(arguments["id"], [None])
                return statuses.pop(0) if len(statuses) > 1 else statuses[0]
        return getattr(self, name)

    def _find(self, gid):
        things = itertools.chain(self.products, self.customers, self.orders)
        return next((thing for thing in things if thing["id"] == gid), None)

    def _with_email(self, email):
        addressed = (c for c in self.customers if c["defaultEmailAddress"])
        return next(
            (c for c in addressed if c["defaultEmailAddress"]["emailAddress"] == email), None
        )

    def _bulkOperationRunQuery(self, query, groupObjects):
        document, faults = checked(query)
        depths = list(connection_depths(document.definitions[0]))
        assert not faults and len(depths) <= 5 and max(depths) <= 2, faults
        operation = self.new("BulkOperation", status="RUNNING", rootObjectCount="0")
        lines = self.export(document)
        self.exports[path := f"/exports/{len(self.exports)}.jsonl"] = b"".join(lines)
        ended = {
            "status": "COMPLETED",
            "rootObjectCount": str(sum(b"__parentId" not in line for line in lines)),
            "url": (lines and self.url + path) or None,
        }
        if self.bulk_error:
            ended = {"status": "FAILED", "errorCode": self.bulk_error}
        self.operations[operation["id"]] = [*[operation] * self.bulk_polls, operation | ended]
        return {"bulkOperation": operation}

    def export(self, document):
        """Level by level, so that no child follows its parent directly."""
        result = self._run(document, {})
        assert not result.errors, result.errors
        lines, waiting = [], [(None, connection) for connection in result.data.values()]
        for parent, connection in waiting:
            for node in (edge["node"] for edge in connection["edges"]):
                inner = [
                    name
                    for name, value in node.items()
                    if isinstance(value, dict) and "edges" in value
                ]
                waiting += [(node["id"], node.pop(name)) for name in inner]
                lines.append(
                    json.dumps(node | ({"__parentId": parent} if parent else {})).encode() + b"\n"
                )
        return lines

    def _webhookSubscriptionCreate(self, topic, webhookSubscription):
        self.webhooks.append(self.new("WebhookSubscription", topic=topic, **webhookSubscription))

    def _webhookSubscriptionDelete(self, id):
        self.webhooks = [hook for hook in self.webhooks if hook["id"] != id]

    def _customerCreate(self, input):
        if input["email"].endswith(".invalid"):
            return {"userErrors": [{"message": "Email has an invalid domain"}]}
        customer = self.add_customer(input["email"])
        return self._customerEmailMarketingConsentUpdate(input | {"customerId": customer["id"]})

    def _customerEmailMarketingConsentUpdate(self, input):
        consent, customer = input["emailMarketingConsent"], self._find(input["customerId"])
        self.set_consent(customer, consent["marketingState"], consent["consentUpdatedAt"])

    def set_consent(self, customer, state, at=None):
        said = {"marketingState": state, "marketingUpdatedAt": at or stamp()}
        self.change(customer, defaultEmailAddress=customer["defaultEmailAddress"] | said)


def _connection(members, first=None, after=None, query=None, **_):
    if query:
        [since] = re.fullmatch(r"updated_at:>='(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)'", query).groups()
        members = [member for member in members if member["updatedAt"] >= since]
    start = int(after or 0)
    end = start + first if first else len(members)
    return {
        "nodes": members[start:end],
        "edges": [{"node": member} for member in members[start:end]],
        "pageInfo": {"hasNextPage": end < len(members), "endCursor": str(end) if members else None},
    }
