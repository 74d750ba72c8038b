"""How each system's export of orders differs from a plain table."""

from stylist.customers.files.item_columns import Packing
from stylist.customers.files.layout import FileKind, Format
from stylist.customers.files.order_fields import ITEM_FIELDS, ORDER_FIELDS

ORDER_FORMATS = (
    Format(
        "Stylist",
        known_by="liked, origin",
        headers={name: name for name in ("origin", "disliked", "bought_at", "bought_size")},
    ),
    Format(
        "Squarespace",
        known_by="order id, financial status, lineitem name",
        headers={"order_discount": "discount amount"},
    ),
    # Lineitem price is before discounts, and Discount Amount includes those of the lines.
    Format(
        "Shopify",
        known_by="name, financial status",
        headers={"order": "name", "order_discount": "discount amount"},
    ),
    # Its rows of type "Refund Line" tell what the columns on refunds and transactions do.
    Format(
        "Matrixify",
        known_by="line: type",
        headers={"order": "name, id", "date": "processed at, created at", "total": "price: total"},
        harmless=r"^(refund|transaction|fulfillment|cancel|customer|price|payment|risk) |restock",
    ),
    Format("Wix", known_by="order number, contact email, quantity refunded"),
    # Advanced Order Export. Its other columns on refunds are parts of Order Refund Amount.
    Format("WooCommerce", known_by="order refund amount", harmless="refund"),
    # WebToffee's Order Export, with its items in numbered columns, packed or not.
    Format(
        "WooCommerce",
        known_by="order_id, line_item_1",
        headers={"name": "name", "amount": "total", "refunded_amount": "refund_items"},
        packing=Packing("line_item", r"(?:^|\|)([^:|]+):", ("name", "sku", "quantity", "total")),
    ),
    Format(
        "WooCommerce",
        known_by="order_id, refund_items",
        headers={"refunded_amount": "refund_items"},
    ),
    Format(
        "BigCommerce",
        known_by="order id, product details",
        packing=Packing(
            "product details",
            r"(?:^|, )(Product [A-Z][A-Za-z ]+): ",
            (
                "Product Qty",
                "Product SKU",
                "Product Name",
                "Product Variation Details",
                "Product Unit Price",
                "Product Total Price",
            ),
            between_items=r"\|(?=Product ID: )",
        ),
    ),
)

ORDERS = FileKind(
    ORDER_FIELDS,
    ORDER_FORMATS,
    item_fields=[field.name for field in ITEM_FIELDS],
    stand_ins={
        "total": ["price", "amount", "liked"],
        "size": ["options", "liked"],
    },
)
