"""What customers spent, as the statistics take it."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np
from django.db.models import F, FloatField, Max, Min, Q, Sum
from django.db.models.functions import Cast
from django.utils import timezone

from core.arrays import Floats, Indices, positions_in
from stylist.customers.models import OrderLine

EARLIER = timedelta(weeks=52)

Period = tuple[datetime, datetime]


def spending_in(periods: Sequence[Period], user_ids: Indices) -> Floats:
    """Revenue after refunds, with a row for each period and a column for each of the sorted ids."""
    net = Cast(F("amount") - F("refunded_amount"), FloatField())
    sums = [Sum(net, filter=Q(at__gte=start, at__lt=end), default=0.0) for start, end in periods]
    starts, ends = zip(*periods, strict=True)
    lines = OrderLine.objects.kept().filter(at__range=(min(starts), max(ends)))
    rows = lines.values_list("shopper").annotate(**{f"in_{n}": s for n, s in enumerate(sums)})
    found = np.array(list(rows), float).reshape(-1, 1 + len(periods))
    columns = positions_in(user_ids, found[:, 0].astype(np.int64))
    spending = np.zeros((len(periods), len(user_ids)))
    spending[:, columns[columns >= 0]] = found[columns >= 0, 1:].T
    return spending


def span_of_orders() -> Period | None:
    """The first and the latest order that has a date and an amount."""
    lines = OrderLine.objects.filter(at__lte=timezone.now()).exclude(amount=None)
    span = lines.aggregate(first=Min("at"), latest=Max("at"))
    return (span["first"], span["latest"]) if span["first"] else None
