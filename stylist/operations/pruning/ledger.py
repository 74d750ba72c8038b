"""Deleting old deliveries, with their garments and clicks.

Their mailing stays, with its tally and totals, and so do the ids of each shopper's garments. A
delivery stays whole if it sold something or lost a subscriber.
"""

import math
import time
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import OuterRef, Q

from core.bulk import in_chunks
from core.queries import has_row
from core.versions import lock
from stylist.customers.models import OrderLine
from stylist.earnings.credit import AFTER_A_CLICK
from stylist.earnings.models import Click
from stylist.earnings.totals import settled_mailings
from stylist.mail.ever_mailed import remember_pruned
from stylist.mail.models import Delivery, MailedGarment, Mailing

_DELIVERIES_A_STEP = 500


def prune_ledger(*, seconds: float = math.inf) -> None:
    """Work for about this long. The next call goes on from there."""
    deadline = time.monotonic() + seconds
    for mailing in settled_mailings().past_keeping().filter(is_pruned=False).order_by("pk"):
        ids = list(mailing.deliveries.order_by("pk").values_list("pk", flat=True))
        for chunk in in_chunks(ids, _DELIVERIES_A_STEP):
            # Only after a step that deleted some, or those that stay could use up every call.
            if _prune_deliveries(chunk) and time.monotonic() > deadline:
                return
        Mailing.objects.filter(pk=mailing.pk).update(is_pruned=True)


@transaction.atomic
def _prune_deliveries(ids: Sequence[int]) -> int:
    lock("pruning")
    needless = Delivery.objects.filter(~_sold_something(), pk__in=ids, unsubscribe=None)
    ids = list(needless.values_list("pk", flat=True))
    remember_pruned(MailedGarment.objects.filter(delivery__in=ids).values_list("user", "garment"))
    Delivery.objects.filter(pk__in=ids).only("pk").delete()
    return len(ids)


def _sold_something() -> Q:
    """These stay, so that no other mail gets their credit, and the taste model knows of them."""
    orders = OrderLine.objects.filter(shopper=OuterRef(OuterRef("user")))
    of_garment = orders.filter(garment=OuterRef("garment"))
    # An order may carry only its day, and is then dated before a click on that day.
    soon_after = orders.filter(
        at__range=(OuterRef("at") - timedelta(days=1), OuterRef("at") + AFTER_A_CLICK)
    )
    garments = MailedGarment.objects.filter(has_row(of_garment), delivery=OuterRef("pk"))
    clicks = Click.objects.filter(has_row(soon_after), delivery=OuterRef("pk"), by_scanner=False)
    return has_row(garments) | has_row(clicks)
