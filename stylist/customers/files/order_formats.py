"""The headers and words of order exports, and the systems that write them."""

import re
from enum import IntEnum

from core.tables.cells import Words
from core.tables.columns import Field, Lookalike
from stylist.customers.files.email_column import EMAIL
from stylist.customers.files.item_columns import Packing
from stylist.customers.files.layout import FileKind, Format


class Status(IntEnum):
    """Where an order has several statuses, the highest counts."""

    WAITING = 1  # for payment, unless another status says that it was paid
    SOLD = 2
    PARTLY_REFUNDED = 3
    UNPAID = 4
    REFUNDED = 5  # or cancelled


STATUSES = Words(
    "a known status of an order",
    {
        Status.SOLD: """paid, partially paid, authorized, authorised, captured, settled, succeeded,
            payment accepted, payment received, invoiced, sold, sale, kept, yes, true,
            complete, completed, processing, confirmed, fulfilled, partially fulfilled, partial,
            unfulfilled, not fulfilled, awaiting fulfillment, awaiting fulfilment, awaiting
            shipment, awaiting pickup, ready for pickup, picked up, collected, packed, shipped,
            partially shipped, dispatched, despatched, sent, in transit, out for delivery,
            delivered, not returned, not refunded, not eligible,
            abgeschlossen, in Bearbeitung, bezahlt, versandt, versendet, geliefert,
            terminée, terminé, en cours, payée, payé, expédiée, livrée,
            completado, procesando, pagado, enviado, entregado,
            completato, in lavorazione, pagato, spedito, consegnato,
            afgerond, voltooid, in behandeling, betaald, verzonden, geleverd""",
        Status.WAITING: """pending, on hold, holded, new, open, scheduled, in progress, not shipped,
            unshipped, in Wartestellung, wartend, en attente, en espera, in sospeso, in de wacht""",
        Status.UNPAID: """unpaid, not paid, pending payment, payment pending, awaiting payment,
            payment review, manual verification required, draft, checkout draft, auto draft, quote,
            incomplete, abandoned, failed, payment failed, declined, disputed, no, false,
            Zahlung ausstehend, fehlgeschlagen, Entwurf, attente paiement, en attente de paiement,
            échouée, brouillon, pendiente de pago, fallido, borrador, in attesa di pagamento,
            fallito, bozza, in afwachting van betaling, wachtend op betaling, mislukt, concept""",
        Status.PARTLY_REFUNDED: """partially refunded, partly refunded, partial refund, partially
            returned, teilweise erstattet, partiellement remboursée""",
        Status.REFUNDED: """refunded, fully refunded, refund, returned, return, restocked, voided,
            void, cancelled, canceled, expired, chargeback, charged back, fraud, trash,
            storniert, abgebrochen, rückerstattet, erstattet, retourniert, annulée, annulé,
            remboursée, remboursé, cancelado, reembolsado, devuelto, annullato, rimborsato, reso,
            geannuleerd, terugbetaald, geretourneerd""",
    },
)

ITEM, RETURN, NO_ITEM = "item", "return", "no item"
LINE_TYPES = Words(
    "a known type of line",
    {
        ITEM: "line item, item, product, sale, purchase, payment, order",
        RETURN: "refund line, refund, return",
        NO_ITEM: """shipping line, shipping, refund shipping, discount, transaction, fulfillment
            line, fee, tax, tip, coupon""",
    },
)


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

_ITEM_FIELDS = (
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
    *_ITEM_FIELDS,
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

ORDER_FORMATS = (
    Format(
        "Stylist",
        marks="liked, origin",
        headers={name: name for name in ("origin", "disliked", "bought_at", "bought_size")},
    ),
    Format(
        "Squarespace",
        marks="order id, financial status, lineitem name",
        headers={"order_discount": "discount amount"},
    ),
    # Lineitem price is before discounts, and Discount Amount includes those of the lines.
    Format(
        "Shopify",
        marks="name, financial status",
        headers={"order": "name", "order_discount": "discount amount"},
    ),
    # Its rows of type "Refund Line" tell what the columns on refunds and transactions do.
    Format(
        "Matrixify",
        marks="line: type",
        headers={"order": "name, id", "date": "processed at, created at", "total": "price: total"},
        harmless=r"^(refund|transaction|fulfillment|cancel|customer|price|payment|risk) |restock",
    ),
    Format("Wix", marks="order number, contact email, quantity refunded"),
    # Advanced Order Export. Its other columns on refunds are parts of Order Refund Amount.
    Format("WooCommerce", marks="order refund amount", harmless="refund"),
    # WebToffee's Order Export, with its items in numbered columns, packed or not.
    Format(
        "WooCommerce",
        marks="order_id, line_item_1",
        headers={"name": "name", "amount": "total", "refunded_amount": "refund_items"},
        packing=Packing("line_item", r"(?:^|\|)([^:|]+):", ("name", "sku", "quantity", "total")),
    ),
    Format(
        "WooCommerce", marks="order_id, refund_items", headers={"refunded_amount": "refund_items"}
    ),
    Format(
        "BigCommerce",
        marks="order id, product details",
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
    item_fields=[field.name for field in _ITEM_FIELDS],
    stand_ins={
        "total": ["price", "amount", "liked"],
        "size": ["options", "liked"],
    },
)
