"""A WooCommerce store of any size, with the lists and filters that the connector uses."""

import base64
import itertools
import json
import math
import re
from datetime import timedelta

from django.utils import timezone

from tests.stylist.stores.stand_in import KEY, SECRET, StandIn


def stamp(**ago):
    return f"{timezone.now() - timedelta(**ago):%Y-%m-%dT%H:%M:%S}"


class WooCommerceStandIn(StandIn):
    def __init__(self):
        super().__init__()
        names = "products variations customers orders refunds webhooks products/categories"
        self.lists = {name: [] for name in names.split()}
        self.is_old = False  # It then lists variations and refunds only under their parents.
        self.may_write = True
        self._ids = itertools.count(1)

    def new(self, name, /, **fields):
        times = dict.fromkeys(["date_created_gmt", "date_modified_gmt"], stamp(hours=1))
        self.lists[name].append({"id": next(self._ids), **times, **fields})
        return self.lists[name][-1]

    def change(self, thing, **fields):
        thing.update(fields, date_modified_gmt=stamp())

    def add_product(self, name, colours=("Red",), sizes=("S", "M"), price="40", **fields):
        """Gives its variations."""
        handle = name.lower().replace(" ", "-")
        offer = {
            "status": "publish", "price": price, "regular_price": price, "on_sale": False,
            "purchasable": True, "virtual": False, "manage_stock": True, "stock_quantity": 5,
            "stock_status": "instock", "backorders": "no",
        }  # fmt: skip
        page = f"https://fern.example/product/{handle}/"
        product = self.new("products", **offer | {
            "name": name, "sku": "", "type": "variable", "permalink": page, "tags": [],
            "images": [],
            "description": "<p>Soft cotton.</p>", "short_description": "", "manage_stock": False,
            "catalog_visibility": "visible", "categories": [{"id": 0, "name": "Women's tops"}],
            "attributes": [
                {"name": "Colour", "options": colours, "variation": True},
                {"name": "Size", "options": sizes, "variation": True},
            ],
        } | fields)  # fmt: skip
        return [
            self.new(
                "variations", **offer, parent_id=product["id"], image=None, name=name,
                sku=f"{handle}-{colour}-{size}".upper(),
                permalink=f"{page}?attribute_colour={colour}&attribute_size={size}",
                attributes=[{"name": "Colour", "option": colour}, {"name": "Size", "option": size}],
            )
            for colour, size in itertools.product(colours, sizes)
        ]  # fmt: skip

    def add_customer(self, email):
        return self.new("customers", email=email, first_name="Ada")

    def add_order(self, email, *variations, **fields):
        lines = [
            {
                "id": next(self._ids), "name": v["name"], "product_id": v["parent_id"],
                "sku": v["sku"],
                "variation_id": v["id"], "quantity": 1, "total": v["price"], "total_tax": "0.00",
                "meta_data": [{"key": a["name"], "value": a["option"]} for a in v["attributes"]],
            }
            for v in variations
        ]  # fmt: skip
        return self.new("orders", **{
            "number": str(1001 + len(self.lists["orders"])), "status": "completed", "refunds": [],
            "currency": "GBP", "customer_id": 0, "billing": {"email": email},
            "prices_include_tax": True,
            "total": str(sum(float(line["total"]) for line in lines)), "line_items": lines,
        } | fields)  # fmt: skip

    def refund(self, order, line):
        which = [{"key": "_refunded_item_id", "value": str(line["id"])}]
        back = line | {"quantity": -1, "total": f"-{line['total']}", "meta_data": which}
        refund = self.new("refunds", parent_id=order["id"], amount=line["total"], line_items=[back])
        self.change(order, refunds=[*order["refunds"], {"id": refund["id"]}])

    def answer(self, call):
        route = call.path.removeprefix("/wp-json/wc/v3/")
        is_known = (
            call.headers["Authorization"]
            == f"Basic {base64.b64encode(f'{KEY}:{SECRET}'.encode()).decode()}"
        )
        if not is_known or (call.method == "POST" and not self.may_write):
            return 401, {"code": "woocommerce_rest_authentication_error"}, {}
        if route == "data/currencies/current":
            return 200, {"code": "GBP"}, {}
        if route == "webhooks/batch":
            return 200, self._change_webhooks(**json.loads(call.body)), {}
        if nested := re.fullmatch(r"\w+/(\d+)/(\w+)", route):
            return self._page(self.matching(nested[2], {"parent": nested[1]}), call.query)
        if route not in self.lists or (self.is_old and route in ("variations", "refunds")):
            return 404, {"code": "rest_no_route"}, {}
        return self._page(self.matching(route, call.query), call.query)

    def matching(self, name, query):
        members = self.lists[name]
        for key, field in (("include", "id"), ("parent", "parent_id")):
            if key in query:
                ids = set(map(int, query[key].split(",")))
                members = [member for member in members if member[field] in ids]
        if name == "orders":
            members = [
                m for m in members if (m["status"] == "trash") == (query.get("status") == "trash")
            ]
        if since := query.get("modified_after"):
            members = [member for member in members if member["date_modified_gmt"] > since]
        return members[::-1] if query.get("order") == "desc" else members

    def _page(self, members, query):
        size, number = int(query["per_page"]), int(query.get("page", 1))
        assert size <= 100
        fields = query["_fields"].split(",")
        page = members[(number - 1) * size : number * size]
        headers = {"X-WP-Total": len(members), "X-WP-TotalPages": math.ceil(len(members) / size)}
        return 200, [{f: member[f] for f in fields if f in member} for member in page], headers

    def _change_webhooks(self, create=(), update=(), delete=()):
        for fields in create:
            self.new("webhooks", **fields)
        for fields in update:
            next(hook for hook in self.lists["webhooks"] if hook["id"] == fields["id"]).update(
                fields
            )
        self.lists["webhooks"] = [
            hook for hook in self.lists["webhooks"] if hook["id"] not in delete
        ]
        return {}
