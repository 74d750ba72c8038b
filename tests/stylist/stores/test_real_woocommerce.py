"""One shop's week, with the replies of a real WooCommerce. See `woocommerce_recording`."""

from decimal import Decimal

import pytest
import time_machine
from django.utils import timezone

from catalog.models import Garment
from stylist.customers.models import Customer
from stylist.shop.models import Shop
from stylist.stores.models import Store
from tests.stylist.stores.helpers import on_sale, order_lines, subscribers, sync
from tests.stylist.stores.woocommerce_recording import RecordedWooCommerce

LINE = ("garment__name", "size", "quantity", "amount", "refunded_quantity", "refunded_amount")


@pytest.fixture
def real(settings):
    # Our clock stands still, so that what a sync asks for depends on the store's replies alone.
    with time_machine.travel(timezone.now(), tick=False), RecordedWooCommerce() as store:
        settings.STYLIST_URL = store.url
        yield store
    store.save()
    assert not store.unrecorded


class Merchant:
    def __init__(self, store):
        self.store, self.ids = store, {}
        self.colour = self.make("products/attributes", name="Colour")
        women = self.make("products/categories", name="Women")
        self.tops = self.make("products/categories", name="Tops", parent=women)

    def make(self, route, **fields):
        return self.store.change("POST", route, fields)

    def edit(self, route, **fields):
        return self.store.change("PUT", route, fields)

    def photo(self, name):
        return {"src": f"{self.store.url}/{name}.png"}

    def add_simple(self, name, **fields):
        self.ids[name] = self.make("products", name=name, **fields)

    def add_variable(self, name, variations, **fields):
        attributes = [
            {"id": self.colour, "options": ["Sea Green", "Navy"], "variation": True},
            {"name": "Size", "options": ["S", "M"], "variation": True},
        ]
        self.add_simple(
            name, type="variable", attributes=attributes, categories=[{"id": self.tops}], **fields
        )
        for (colour, size), own in variations.items():
            chosen = [{"id": self.colour, "option": colour}, {"name": "Size", "option": size}]
            route = f"products/{self.ids[name]}/variations"
            self.ids[name, colour, size] = self.make(
                route, attributes=chosen[: 1 + bool(size)], **own
            )

    def edit_variation(self, key, **fields):
        self.edit(f"products/{self.ids[key[0]]}/variations/{self.ids[key]}", **fields)

    def line(self, key, quantity=1, **fields):
        return {
            "product_id": self.ids[key[0]],
            "variation_id": self.ids[key],
            "quantity": quantity,
            **fields,
        }

    def sell(self, email, *lines, status="processing", **fields):
        return self.make(
            "orders", billing={"email": email}, line_items=lines, status=status, **fields
        )


def stock_the_shop(shop):
    counted = {"regular_price": "45", "manage_stock": True, "stock_quantity": 3}
    shop.add_variable(
        "Linen Shirt",
        {
            ("Sea Green", "S"): counted | {"sku": "LS-G-S", "image": shop.photo("green")},
            ("Sea Green", "M"): counted | {"sku": "LS-G-M"},
            ("Navy", "S"): counted | {"sku": "LS-N-S", "stock_quantity": 1},
            ("Navy", "M"): {"sku": "LS-N-M"},  # It has no price, and so is not sold.
        },
        sku="LS",
        images=[shop.photo("shirt")],
    )
    shop.add_variable(
        "Jersey Tee",
        {("Navy", ""): {"regular_price": "20"}},
        sku="JT",
        manage_stock=True,
        stock_quantity=9,
    )
    shop.add_simple("Salt & Pepper Scarf", sku="SC", regular_price="30", sale_price="24")
    shop.add_simple(
        "Wool Hat", regular_price="18", sale_price="9", date_on_sale_from="2099-01-01T00:00:00"
    )
    shop.add_simple("Unfinished Coat", regular_price="90", status="draft")
    shop.add_simple("Private Belt", regular_price="15", status="private")


def test_a_week_in_a_real_store(real, connect):
    shop = Merchant(real)
    stock_the_shop(shop)
    green_m, navy_s = ("Linen Shirt", "Sea Green", "M"), ("Linen Shirt", "Navy", "S")
    ada = shop.make("customers", email="ada@example.com", first_name="Ada")
    any_size = shop.line(("Jersey Tee", "Navy", ""), meta_data=[{"key": "size", "value": "M"}])
    shop.sell("ada@example.com", any_size, customer_id=ada)
    unpaid = shop.sell("cy@example.com", {"product_id": shop.ids["Wool Hat"]}, status="pending")

    connect(real)
    sync()
    assert on_sale() == {
        "Linen Shirt Sea Green": (45, "S|M"),
        "Linen Shirt Navy": (45, "S"),
        "Jersey Tee Navy": (20, "S|M"),
        "Salt & Pepper Scarf": (24, ""),
        "Wool Hat": (18, ""),
    }
    green = Garment.objects.get(name="Linen Shirt", colour="Sea Green")
    assert (green.gender, green.collections, len(green.photos)) == ("Female", "Women > Tops", 2)
    assert Garment.objects.get(sku="SC").former_price == 30
    assert (
        Shop.current()
        .link_to(green, "web", sizes={"Top": ["M"]})
        .startswith(
            f"{real.url}/product/linen-shirt/?attribute_pa_colour=sea-green&attribute_size=M&utm_"
        )
    )
    assert dict(Garment.objects.on_sale().values_list("name", "basket"))["Jersey Tee"] == "none"
    assert order_lines(*LINE) == [("ada@example.com", "Jersey Tee", "M", 1, 20, 0, 0)]
    assert (Customer.objects.get().first_name, subscribers()) == ("Ada", set())
    assert not Store.objects.get().webhook_problem

    # A guest buys the last navy shirt, and a price is cut.
    order = shop.sell("Bo@example.com", shop.line(navy_s), shop.line(green_m, 2))
    shop.edit_variation(green_m, sale_price="36")
    sync()
    assert "Linen Shirt Navy" not in on_sale()
    assert on_sale()["Linen Shirt Sea Green"] == (36, "S|M")
    assert order_lines(*LINE)[1:] == [
        ("bo@example.com", "Linen Shirt", "M", 2, 90, 0, 0),
        ("bo@example.com", "Linen Shirt", "S", 1, 45, 0, 0),
    ]

    # One of the two green shirts comes back, the address is corrected, and a late payment arrives.
    line_id = real.read(f"orders/{order}", _fields="line_items")["line_items"][1]["id"]
    returned = [{"id": line_id, "quantity": 1, "refund_total": 45}]
    shop.make(f"orders/{order}/refunds", amount="45", line_items=returned, api_refund=False)
    shop.edit(f"orders/{order}", billing={"email": "bob@example.com"})
    shop.edit(f"orders/{unpaid}", status="completed")
    sync()
    assert order_lines(*LINE)[1:] == [
        ("bob@example.com", "Linen Shirt", "M", 2, 90, 1, Decimal(45)),
        ("bob@example.com", "Linen Shirt", "S", 1, 45, 0, 0),
        ("cy@example.com", "Wool Hat", "", 1, 18, 0, 0),
    ]

    # Neither of these deletions shows in a list of changes.
    real.change("DELETE", f"products/{shop.ids['Wool Hat']}", force="true")
    real.change("DELETE", f"products/{shop.ids['Salt & Pepper Scarf']}")
    real.change("DELETE", f"orders/{order}")
    sync()
    assert set(on_sale()) == {"Linen Shirt Sea Green", "Jersey Tee Navy"}
    assert order_lines("garment__name") == [
        ("ada@example.com", "Jersey Tee"),
        ("cy@example.com", "Wool Hat"),
    ]
