"""A small shop is counted afresh on each visit. A large one shows what the task last stored."""

from typing import Any

from django.db.models import QuerySet

from recommender.models import Feedback
from stylist.customers.models import OrderLine
from stylist.earnings.models import MailingTotals
from stylist.earnings.totals import count_totals, stored_totals
from stylist.mail.models import Delivery, Mailing

MOST_ROWS_LIVE = 50_000  # in any one table


def is_large() -> bool:
    tables: tuple[Any, ...] = (Feedback, Delivery, OrderLine)
    return any(table.objects.order_by()[MOST_ROWS_LIVE:].exists() for table in tables)


def current_totals(mailings: QuerySet[Mailing]) -> list[MailingTotals]:
    """The newest first. A large shop's latest mailing may not have been counted yet."""
    totals = stored_totals(mailings) | ({} if is_large() else count_totals(mailings))
    return sorted(totals.values(), key=lambda counted: counted.mailing.created_at, reverse=True)
