"""The per-second and per-day limits, which all workers share through the Outbox row."""

import math
from datetime import timedelta

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from stylist.mail.models import Outbox
from stylist.shop.models import Shop

GROUPS_A_SECOND = 20


def left_today(outbox: Outbox, shop: Shop) -> float:
    if not settings.MAIL_PER_DAY:
        return math.inf
    is_today = outbox.day == timezone.localdate(timezone=shop.zone)
    return max(settings.MAIL_PER_DAY - (outbox.sent_that_day if is_today else 0), 0)


class Allowance:
    """One sender's view of the limits. Use it inside the transaction that claims the messages."""

    def __init__(self, shop: Shop) -> None:
        self.shop = shop
        self.seconds_to_wait = 0.0
        self.is_used_up = False

    def take(self, wanted: int) -> int:
        """How many of the wanted messages may start at this moment."""
        if not (settings.MAIL_PER_SECOND or settings.MAIL_PER_DAY):
            return wanted
        outbox = Outbox.objects.select_for_update().get()
        left = left_today(outbox, self.shop)
        self.is_used_up = not left
        granted = self._pace(outbox, int(min(wanted, left)))
        if granted:
            today = timezone.localdate(timezone=self.shop.zone)
            outbox.sent_that_day = granted + (outbox.sent_that_day if outbox.day == today else 0)
            outbox.day = today
            outbox.save(update_fields=["day", "sent_that_day", "next_send_at"])
        return granted

    def give_back(self, count: int) -> None:
        """Messages that no server took do not count towards the day."""
        if count and settings.MAIL_PER_DAY:
            charged = Outbox.objects.filter(sent_that_day__gte=count)
            charged.update(sent_that_day=F("sent_that_day") - count)

    def _pace(self, outbox: Outbox, wanted: int) -> int:
        """Space small groups evenly, so that the limit holds for any span of one second."""
        rate, now = settings.MAIL_PER_SECOND, timezone.now()
        if not rate:
            return wanted
        group = math.ceil(rate / GROUPS_A_SECOND)
        granted = min(wanted, group) if now >= outbox.next_send_at else 0
        if granted:
            # A second can hold one group more than its spacing suggests, so leave room for it.
            outbox.next_send_at = now + timedelta(seconds=granted / (rate - group + 1))
        self.seconds_to_wait = (outbox.next_send_at - now).total_seconds()
        return granted
