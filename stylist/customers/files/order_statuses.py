"""The words that exports and stores have for an order's status and a line's type."""

from enum import IntEnum

from core.tables.cells import Words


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
