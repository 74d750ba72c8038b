"""WooCommerce's objects, and the sync's records that they become.

A request asks for just the fields that are declared here.
"""

import html
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct

from catalog.formats.garment_cells import write_list
from catalog.formats.options import read_row_options
from stylist.customers.files.garment_finder import Naming
from stylist.customers.files.order_statuses import STATUSES, Status
from stylist.customers.order_lines import ZERO
from stylist.stores.connector import Customer, Order, OrderItem, Product

TRASH = "trash"

_AVAILABILITY = {"instock": "1", "outofstock": "0", "onbackorder": "backorder"}

_Price = str | float | None  # Plugins give numbers.


class Change(Struct):
    id: int
    date_modified_gmt: datetime | None

    @property
    def changed_at(self) -> datetime | None:
        return _in_utc(self.date_modified_gmt)


class Category(Struct):
    id: int
    name: str
    parent: int = 0


class _Name(Struct):
    name: str


class _Image(Struct):
    src: str


class _Attribute(Struct):
    name: str
    option: str = ""  # a variation's
    options: list[str] = []  # a product's
    variation: bool = False


class _Offer(Change, kw_only=True):
    """What a product and a variation have in common."""

    sku: str
    status: str
    permalink: str
    price: _Price  # What is paid today. `sale_price` stays filled outside its dates.
    regular_price: _Price
    on_sale: bool
    purchasable: bool
    virtual: bool
    manage_stock: bool | str  # "parent" where a product counts its variations together
    stock_quantity: float | None
    stock_status: str
    backorders: str
    attributes: list[_Attribute]

    def row(self, kind: str, attributes: Sequence[_Attribute]) -> dict[str, str]:
        is_counted = self.manage_stock is True and self.stock_quantity is not None
        is_reduced = self.on_sale and _cell(self.price) != _cell(0)
        is_offered = self.purchasable or kind == "external"
        availability = _AVAILABILITY.get(self.stock_status, self.stock_status)
        row = {
            "ID": str(self.id),
            "Type": f"{kind}, virtual" if self.virtual else kind,
            "SKU": self.sku,
            "Published": "1" if self.status == "publish" else "0",
            "Regular price": _cell(self.regular_price if is_reduced else self.price),
            "Sale price": _cell(self.price) if is_reduced else "",
            "In stock?": availability if is_offered else "0",
            "Stock": str(int(self.stock_quantity or 0)) if is_counted else "",
            "Backorders allowed?": self.backorders,
        }
        for number, attribute in enumerate(attributes, 1):
            values = map(html.unescape, attribute.options or [attribute.option])
            row[f"Attribute {number} name"] = html.unescape(attribute.name)
            row[f"Attribute {number} value(s)"] = write_list(values)
        return row


class Variation(_Offer, kw_only=True):
    parent_id: int = 0
    image: _Image | None


class WooProduct(_Offer, kw_only=True):
    name: str
    type: str
    description: str
    short_description: str
    catalog_visibility: str
    categories: list[Category]
    tags: list[_Name]
    brands: list[_Name] = []
    images: list[_Image]

    @property
    def is_variable(self) -> bool:
        return "variable" in self.type

    def record(self, variations: Sequence[Variation], paths: Mapping[int, str]) -> Product:
        """`paths` has each category's name with those of its parents."""
        own = self.row(self.type, self.attributes) | {
            "Name": self.name,
            "Parent": "",
            "Description": self.description,
            "Short description": self.short_description,
            "Visibility in catalog": self.catalog_visibility,
            "Categories": write_list(paths.get(c.id, c.name) for c in self.categories),
            "Tags": write_list(tag.name for tag in self.tags),
            "Brands": "|".join(brand.name for brand in self.brands),
            "Images": "\n".join(image.src for image in self.images),
            "External URL": self.permalink,
            "Link query": "",
        }
        if variations:  # These would be inherited by a variation that has no price, or is not sold.
            own |= {"Regular price": "", "Sale price": ""}
        rows = [own, *map(self._variation_row, variations)]
        return Product(str(self.id), html.unescape(self.name), self.changed_at, rows)

    def _variation_row(self, variation: Variation) -> dict[str, str]:
        pairs = urlsplit(variation.permalink).query.split("&")
        # An "Any size" variation leaves that attribute out, where the export has it blank.
        named = {attribute.name for attribute in variation.attributes}
        left_open = [
            _Attribute(a.name) for a in self.attributes if a.variation and a.name not in named
        ]
        return variation.row("variation", [*variation.attributes, *left_open]) | {
            "Parent": f"id:{self.id}",
            "SKU": "" if variation.sku == self.sku else variation.sku,  # It is only inherited.
            "Images": variation.image.src if variation.image else "",
            "Link query": "&".join(pair for pair in pairs if pair.startswith("attribute_")),
        }


class WooCustomer(Struct):
    id: int
    email: str
    first_name: str
    date_created_gmt: datetime | None

    def joined_before(self, moment: datetime) -> bool:
        joined_at = _in_utc(self.date_created_gmt)
        return joined_at is None or joined_at < moment

    def record(self) -> Customer:
        return Customer(str(self.id), self.email, html.unescape(self.first_name))


class _Meta(Struct):
    key: str
    value: Any
    display_key: Any = None
    display_value: Any = None


class _LineItem(Struct):
    id: int
    name: str
    product_id: int
    variation_id: int
    quantity: float
    total: Decimal  # after coupons, without tax
    total_tax: Decimal
    meta_data: list[_Meta]
    sku: str | None = None

    def amount(self, *, with_tax: bool) -> Decimal:
        return self.total + self.total_tax * with_tax

    def refunds(self, item_id: int) -> bool:
        return any(
            m.key == "_refunded_item_id" and str(m.value) == str(item_id) for m in self.meta_data
        )

    def naming(self) -> Naming:
        """The line, not the variation, holds the size that was chosen for an "Any size"."""
        chosen = tuple(
            (
                html.unescape(str(m.display_key or m.key)),
                html.unescape(str(m.display_value or m.value)),
            )
            for m in self.meta_data
            if not m.key.startswith("_")
        )
        options = read_row_options(chosen)
        return Naming(
            sku=self.sku or "",
            variant_id=str(self.variation_id or self.product_id or ""),
            name=html.unescape(self.name),
            colour=options.get("colour", ""),
            size=options["size"],
        )


class Refund(Struct):
    id: int
    amount: Decimal
    line_items: list[_LineItem]
    shipping_lines: list[Any] = []
    fee_lines: list[Any] = []

    @property
    def names_nothing(self) -> bool:
        return not (self.line_items or self.shipping_lines or self.fee_lines)


class _Billing(Struct):
    email: str | None = None


class _Reference(Struct):
    id: int


class WooOrder(Struct):
    id: int
    number: str | int
    status: str
    currency: str
    date_created_gmt: datetime | None
    customer_id: int  # 0 for a guest
    billing: _Billing
    prices_include_tax: bool
    total: Decimal
    line_items: list[_LineItem]
    refunds: list[_Reference]

    def record(self, refunds: Sequence[Refund], currency: str) -> Order:
        returned = [line for refund in refunds for line in refund.line_items]
        is_in_currency = self.currency == currency
        unexplained = sum((refund.amount for refund in refunds if refund.names_nothing), ZERO)
        return Order(
            number=str(self.number),
            at=_in_utc(self.date_created_gmt),
            customer_id=str(self.customer_id or ""),
            email=self.billing.email or "",
            status=Status.UNPAID
            if self.status == TRASH
            else STATUSES.get(self.status) or self.status,
            items=[self._item(line, returned, is_in_currency) for line in self.line_items],
            total=self.total,
            unexplained_refund=unexplained,
        )

    def _item(self, line: _LineItem, returned: list[_LineItem], is_in_currency: bool) -> OrderItem:
        """A refund leaves its order's lines as they were, and has negative ones of its own."""
        own = [other for other in returned if other.refunds(line.id)]
        paid = line.amount(with_tax=self.prices_include_tax)
        refund = -sum((other.amount(with_tax=self.prices_include_tax) for other in own), ZERO)
        quantity, pieces = max(round(line.quantity), 1), round(-sum(o.quantity for o in own))
        if refund >= paid > 0:  # Staff may type the amount and no quantity.
            pieces = quantity
        if not is_in_currency:
            return OrderItem(line.naming(), quantity, None, pieces)
        return OrderItem(line.naming(), quantity, paid, pieces, refund)


def _cell(price: _Price) -> str:
    """Prices less tax are often stored with many decimals."""
    try:
        return "" if price is None else f"{float(price):.2f}"
    except ValueError:
        return str(price)


def _in_utc(moment: datetime | None) -> datetime | None:
    return moment and moment.replace(tzinfo=UTC)
