"""Who takes part in a test, and who is held out."""

import numpy as np
from django.db.models import OuterRef, Q, QuerySet

from core.arrays import Indices
from core.queries import has_row
from stylist.customers.models import Subscription
from stylist.holdout.models import Holdout, Member


def subscriber_ids() -> Indices:
    subscribers = Subscription.objects.subscribed().filter(user__is_active=True)
    return np.array(list(subscribers.order_by("pk").values_list("pk", flat=True)), np.int64)


def held_out() -> QuerySet[Member]:
    return Member.objects.filter(holdout__in=Holdout.objects.running(), is_held_out=True)


def is_held_out() -> Q:
    """A filter for users."""
    return has_row(held_out().filter(user=OuterRef("pk")))
