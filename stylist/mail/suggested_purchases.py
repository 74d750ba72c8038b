"""Which purchases followed a suggestion by mail."""

from datetime import timedelta

from django.db.models import OuterRef, Q, QuerySet
from django.db.models.expressions import Combinable

from core.queries import has_row
from stylist.mail.models import MailedGarment, State

FOLLOWING = timedelta(days=14)


def mailed_shortly_before(time_field: str, *, until: Combinable) -> QuerySet[MailedGarment]:
    """A subquery, for rows that have a shopper, a garment and this field."""
    return MailedGarment.objects.filter(
        user=OuterRef("shopper"),
        garment=OuterRef("garment"),
        delivery__state=State.SENT,
        delivery__sent_at__lte=until,
        delivery__sent_at__gte=OuterRef(time_field) - FOLLOWING,
    )


def suggested_purchases() -> Q:
    """A filter for feedback. An order may carry only its day, so a mail later that day counts."""
    mailed = mailed_shortly_before("bought_at", until=OuterRef("bought_at") + timedelta(days=1))
    return Q(bought_at__isnull=False) & has_row(mailed)
