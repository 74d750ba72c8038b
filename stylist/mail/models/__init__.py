"""Mailings, and the ledger of what was mailed to whom."""

from stylist.mail.models.ledger import (
    HANDED_OVER,
    OWED,
    AccountMail,
    Delivery,
    MailedGarment,
    Outgoing,
    PrunedGarments,
    RecentFailure,
    State,
)
from stylist.mail.models.mailings import (
    COUNTED_AS_SENT,
    Mailing,
    MailingQuerySet,
    StockShare,
    lease_end,
)
from stylist.mail.models.outbox import Outbox, WeeklySchedule

__all__ = [
    "COUNTED_AS_SENT",
    "HANDED_OVER",
    "OWED",
    "AccountMail",
    "Delivery",
    "MailedGarment",
    "Mailing",
    "MailingQuerySet",
    "Outbox",
    "Outgoing",
    "PrunedGarments",
    "RecentFailure",
    "State",
    "StockShare",
    "WeeklySchedule",
    "lease_end",
]
