"""Shopify's objects, as `queries` selects them, and the sync's records that they become."""

from datetime import datetime
from decimal import Decimal
from itertools import zip_longest

from msgspec import Struct

from catalog.attributes import join_values
from catalog.formats.garment_cells import write_list
from stylist.customers.files.garment_finder import Naming
from stylist.customers.files.order_statuses import STATUSES, Status
from stylist.customers.models import Consent
from stylist.customers.order_lines import ZERO
from stylist.stores.connector import Customer, Order, OrderItem, Product
from stylist.stores.shopify.nodes import plain_id

# Shopify says NOT_SUBSCRIBED of someone who was never asked, which is no refusal.
_CONSENTS = {
    "SUBSCRIBED": Consent.GIVEN.value,
    "UNSUBSCRIBED": Consent.UNSUBSCRIBED.value,
    "INVALID": Consent.BOUNCED.value,
}
_SOLD_OUT = {
    "Variant Inventory Qty": "0",
    "Variant Inventory Tracker": "shopify",
    "Variant Inventory Policy": "deny",
}


class _Object(Struct, rename="camel"):
    pass


class _Reference(_Object):
    id: str


class _Image(_Object):
    url: str


class _Media(_Object):
    alt: str | None
    image: _Image | None = None  # A video has none.


class _Option(_Object):
    name: str
    value: str


class _Inventory(_Object):
    tracked: bool


class _Variant(_Reference):
    sku: str | None
    position: int
    price: str
    compare_at_price: str | None
    available_for_sale: bool
    inventory_quantity: int | None
    inventory_policy: str
    inventory_item: _Inventory
    updated_at: datetime
    selected_options: list[_Option]
    media: list[_Media]

    def row(self) -> dict[str, str]:
        row = {
            "Variant ID": plain_id(self.id),
            "SKU": self.sku or "",
            "Variant Price": self.price,
            "Variant Compare At Price": self.compare_at_price or "",
            "Variant Inventory Qty": str(self.inventory_quantity or 0),
            "Variant Inventory Tracker": "shopify" if self.inventory_item.tracked else "",
            "Variant Inventory Policy": self.inventory_policy,
            "Variant Image": next((m.image.url for m in self.media if m.image), ""),
        }
        if not self.available_for_sale:  # as when all its stock is where no online order reaches
            row |= _SOLD_OUT
        for number, option in enumerate(self.selected_options, 1):
            row |= {f"Option{number} Name": option.name, f"Option{number} Value": option.value}
        return row


class _Category(_Object):
    full_name: str


class _Metafield(_Object):
    value: str


class _Collection(_Object):
    title: str


class ShopifyProduct(_Reference):
    handle: str
    title: str
    description_html: str
    vendor: str
    product_type: str
    tags: list[str]
    status: str
    published_at: datetime | None  # in the online store
    updated_at: datetime
    is_gift_card: bool
    category: _Category | None
    gender: _Metafield | None
    age_group: _Metafield | None
    variants: list[_Variant]
    media: list[_Media]
    collections: list[_Collection]

    def record(self) -> Product:
        variants = [variant.row() for variant in sorted(self.variants, key=lambda v: v.position)]
        images = [
            {"Image Src": media.image.url, "Image Alt Text": media.alt or ""}
            for media in self.media
            if media.image
        ]
        blank: dict[str, str] = {}
        rows = [
            {"Handle": self.handle, **product, **variant, **image}
            for product, variant, image in zip_longest(
                [self._row()], variants, images, fillvalue=blank
            )
        ]
        changed_at = max([self.updated_at, *(variant.updated_at for variant in self.variants)])
        return Product(plain_id(self.id), self.title, changed_at, rows)

    def _row(self) -> dict[str, str]:
        return {
            "ID": plain_id(self.id),
            "Title": self.title,
            "Body (HTML)": self.description_html,
            "Vendor": self.vendor,
            "Type": self.product_type,
            "Product Category": self.category.full_name if self.category else "",
            "Tags": write_list(self.tags),
            "Collection": write_list(collection.title for collection in self.collections),
            "Status": self.status,
            "Published": "yes" if self.published_at else "no",
            "Gift Card": "yes" if self.is_gift_card else "no",
            "Google Shopping / Gender": self.gender.value if self.gender else "",
            "Google Shopping / Age Group": self.age_group.value if self.age_group else "",
        }


class ProductChange(_Reference):
    """Of a product itself, or of one of its variants."""

    updated_at: datetime
    product: _Reference | None = None

    @property
    def product_id(self) -> str:
        return plain_id((self.product or self).id)


class _Address(_Object):
    email_address: str
    marketing_state: str
    marketing_updated_at: datetime | None


class ShopifyCustomer(_Reference):
    first_name: str | None
    tags: list[str]
    default_email_address: _Address | None

    def record(self) -> Customer:
        address = self.default_email_address or _Address("", "", None)
        consent = _CONSENTS.get(address.marketing_state)
        return Customer(
            id=plain_id(self.id),
            email=address.email_address,
            first_name=self.first_name or "",
            tags=join_values(self.tags),
            consent=consent or Consent.NEVER_GIVEN.value,
            consent_at=address.marketing_updated_at if consent else None,
        )


class _Amount(_Object):
    amount: Decimal


class _Money(_Object):
    shop_money: _Amount

    @property
    def amount(self) -> Decimal:
        return self.shop_money.amount


class _Discount(_Object):
    allocated_amount_set: _Money


class _LineItem(_Object):
    sku: str | None
    title: str
    variant_title: str | None
    quantity: int
    current_quantity: int  # after refunds and edits
    variant: _Reference | None
    original_total_set: _Money
    discount_allocations: list[_Discount]

    def record(self, *, is_in_currency: bool) -> OrderItem:
        variant_id = plain_id(self.variant.id) if self.variant else ""
        naming = Naming(self.sku or "", variant_id, self.title, self.variant_title or "")
        refunded = self.quantity - self.current_quantity
        if not is_in_currency:
            return OrderItem(naming, self.quantity, None, refunded)
        discount = sum(d.allocated_amount_set.amount for d in self.discount_allocations)
        paid = self.original_total_set.amount - discount
        refund = paid * refunded / self.quantity if refunded else ZERO
        return OrderItem(naming, self.quantity, paid, refunded, refund)


class ShopifyOrder(_Object):
    name: str
    email: str | None
    processed_at: datetime
    cancelled_at: datetime | None
    test: bool
    display_financial_status: str | None
    currency_code: str
    customer: _Reference | None
    total_price_set: _Money
    total_refunded_set: _Money
    total_refunded_shipping_set: _Money
    line_items: list[_LineItem]

    def record(self, currency: str) -> Order:
        is_in_currency = self.currency_code == currency
        items = [item.record(is_in_currency=is_in_currency) for item in self.line_items]
        refund = self.total_refunded_set.amount - self.total_refunded_shipping_set.amount
        return Order(
            number=self.name,
            at=self.processed_at,
            customer_id=plain_id(self.customer.id) if self.customer else "",
            email=self.email or "",
            status=self._status(),
            items=items,
            total=self.total_price_set.amount,
            # Beside refunded pieces, the rest of a refund is their tax.
            unexplained_refund=ZERO if any(item.refunded_quantity for item in items) else refund,
        )

    def _status(self) -> Status | str:
        if self.test:
            return Status.UNPAID
        if self.cancelled_at:
            return Status.REFUNDED
        word = self.display_financial_status or "PENDING"
        return STATUSES.get(word) or word
