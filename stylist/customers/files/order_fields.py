"""What a table of orders can say, and the headers that people give each thing."""

import re

from core.tables.columns import Field, Lookalike
from stylist.customers.files.email_column import EMAIL
from stylist.customers.files.order_statuses import LINE_TYPES


def _of_item(*names: str) -> str:
    """Headers such as "Lineitem sku" and "Line: SKU" before a plain "SKU"."""
    owners = ("lineitem", "line", "order line", "product item", "item", "product")
    return ", ".join([*(f"{owner} {name}" for name in names for owner in owners), *names])


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


_REFUND = (
    r"refund|return|cancel|charge ?back|\bvoid|credit (note|memo)|credited|\brma\b|sent back"
    r"|storn|erstatt|retour|gutschrift|rembours|annul|reembols|devol|devuelt|rimbors|\breso\b"
    r"|terugbet"
)
_NO_REFUND = r"policy|returning|returnable|refundable|shipping|\btax|address|window|deadline"
_DETAIL = r"\b(reason|(?<!credit )note|method|by|id)\b"
_QUANTITY = (
    r"\b(qty|quantity|units|pieces|pcs|count|menge|anzahl|quantite|cantidad|quantita|aantal)\b"
)
_STATUS = r"status|statut|\bestado\b|\bstato\b|(order|payment|financial) state"
_NO_STATUS = r"stock|url|risk|marketing|subscri|customer|account|\btax|marital|\bid\b"
_STATUS_WORDS = (
    r"(partially )?(paid|refunded)|unpaid|cancell?ed|completed?|returned|voided|pending.*"
)
_MONEY = r"(?=.*\d)[\d ]*(?:[a-z]{3})?[\d ]*"
ITEM_FIELDS = (
    Field(
        "sku",
        "SKU",
        f"""lineitem sku, variant sku, {_of_item("sku")}, article id, item code, product code,
        artikelnummer, référence, referencia, ugs, product id""",
    ),
    Field(
        "variant_id", "The store’s id of the variant", "line variant id, variant id, variation id"
    ),
    Field(
        "name",
        "Garment’s name",
        """lineitem name, line name, product item name, product name, item name, product title, line
        title, product, item, artikelname, produkt, produit, producto""",
        _has_letters,
    ),
    Field(
        "options",
        "Colour and size",
        _of_item("variant title", "variant", "variation details", "variation", "options"),
    ),
    Field("colour", "Colour", _of_item("colour") + ", farbe, couleur"),
    Field(
        "size",
        "Size",
        _of_item("size") + ", größe, taille, talla, taglia, maat",
        lookalikes=(Lookalike(r"\bsize\b", unless="parcel|package|basket|order|file"),),
    ),
    Field(
        "kept_quantity", "Quantity after refunds", "quantity - refund, net quantity, quantity kept"
    ),
    Field(
        "refunded_quantity",
        "Quantity refunded",
        ", ".join(
            f"{count} {how}, {how} {count}, item {how} {count}"
            for count in ("quantity", "qty")
            for how in ("refunded", "returned", "return")
        ),
        lookalikes=(Lookalike(f"(?=.*({_REFUND})).*{_QUANTITY}", _NO_REFUND, even_if_read=True),),
    ),
    Field(
        "quantity",
        "Quantity",
        _of_item("quantity", "qty") + ", qty ordered, menge, anzahl, quantité, cantidad, aantal",
    ),
    Field(
        "price",
        "Price of one",
        _of_item("unit price", "price") + ", item cost, preis, prix, precio",
    ),
    Field(
        "amount",
        "Line’s total",
        """line total, order line total, lineitem total, product item total, item total, product
        total price, line amount, net sales""",
    ),
)
ORDER_FIELDS = (
    EMAIL,
    Field(
        "order",
        "Order number",
        """order number, order id, order, order no, order name, order reference, order ref,
        increment id, bestellnummer, numéro de
        commande, número de pedido, numero ordine, bestelnummer""",
    ),
    Field("order", "Order number", "name", _has_digits),
    Field(
        "order",
        "Order number",
        "receipt number, receipt, receipt id, invoice number, transaction id",
    ),
    *ITEM_FIELDS,
    Field(
        "line_refund",
        "Amount refunded of the line",
        "order line total refunded, line refund, line refunded amount",
    ),
    Field(
        "refunded_amount",
        "Amount refunded",
        """refunded amount, refund amount, amount refunded, order refund amount, total refunded,
        refund total, total refund, price total refund, refunds""",
        lookalikes=(
            Lookalike(_REFUND, f"{_NO_REFUND}|{_DETAIL}|date| (at|on)$", _MONEY, even_if_read=True),
        ),
    ),
    Field(
        "refunded_amount",
        "Amount refunded",
        "refunded, refund",
        re.compile(r"\d[.,]\d\d\D*$").search,
    ),
    Field("cancelled", "Cancelled", "cancelled at, canceled at, cancelled, canceled, is cancelled"),
    Field(
        "refunded",
        "Line refunded",
        "refunded, returned, is refunded, is returned, refund, returned at, returned on",
        lookalikes=(
            Lookalike(_REFUND, f"{_NO_REFUND}|{_DETAIL}", even_if_read=True),
            Lookalike(r"(return|refund) reason|reason for (return|refund)"),
        ),
    ),
    Field(
        "status",
        "Status",
        """financial status, payment status, order status, status, bestellstatus, statut, estado,
        stato""",
        lookalikes=(
            Lookalike(_STATUS, _NO_STATUS),
            Lookalike(cells=_STATUS_WORDS),
            Lookalike("^(is )?paid$", cells="yes|no|true|false"),
        ),
    ),
    Field("order_status", "Second status", "order status, status"),
    Field(
        "fulfilment",
        "Delivery status",
        """fulfillment status, fulfilment status, order fulfillment status, shipping status,
        delivery status""",
    ),
    Field(
        "line_status",
        "Line status",
        "lineitem fulfillment status, line fulfillment status, line status, item status",
        lookalikes=(
            Lookalike(_STATUS, _NO_STATUS, even_if_read=True),
            Lookalike(any_cell="refunded|returned|cancell?ed|voided", even_if_read=True),
        ),
    ),
    Field(
        "line_type",
        "Type of line",
        "line type, transaction type, event type, type",
        LINE_TYPES.get,
        lookalikes=(Lookalike(cells="sale|return|refund|exchange"),),
    ),
    Field(
        "date",
        "Date",
        """created at, order date, date, date created, ordered at, order placed, placed at, purchase
        date, purchased at, sale date, paid at, paid date, date paid, timestamp, bestelldatum,
        datum, fecha, data""",
        lookalikes=(
            Lookalike(r"date|datum|\b(day|when|time|created|placed)\b| (at|on)$", "birth|update"),
            Lookalike(cells=r"(19|20)\d\d \d\d \d\d.*|\d\d? \d\d? (19|20)\d\d\b.*"),
        ),
    ),
    Field("time", "Time of day", "time, order time", re.compile(r"\d\d?:\d\d").match),
    Field("discount", "Line’s discount", "lineitem discount, line discount"),
    Field("order_discount", "Order’s discount", ""),
    Field(
        "total",
        "Order’s total",
        "order total amount, order total, grand total, total, amount, amount paid, revenue",
        lookalikes=(
            Lookalike(
                r"price|cost|amount|total|value|paid|spent|preis|betrag|prix|montant|importe|prezzo|prijs",
                r"ship|\btax|discount|fee|weight|quantity|compare",
                _MONEY,
            ),
        ),
    ),
    Field(
        "liked",
        "Liked (1 or 0)",
        "liked, like",
        lookalikes=(Lookalike(r"\b(rating|stars|verdict|(dis)?like[sd]?)\b"),),
    ),
    *(
        Field(name, f"{name.replace('_', ' ').capitalize()} (our own export)", "")
        for name in ("origin", "disliked", "bought_at", "bought_size")
    ),
)
