"""The sending limits and a new sender's ramp, which all workers share through the Outbox row."""

import math
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from stylist.mail.models import Outbox
from stylist.shop.models import Shop

GROUPS_A_SECOND = 20


def left_today(outbox: Outbox, shop: Shop) -> float:
    limit = min([settings.MAIL_PER_DAY or math.inf, *ramp_from_today(outbox, shop)[:1]])
    return max(limit - _sent_today(outbox, shop), 0)


def ramp_from_today(outbox: Outbox, shop: Shop) -> list[int]:
    """The daily limits that are still to come. A day without mail does not use one up."""
    has_used_one = outbox.sent_that_day and not _sent_today(outbox, shop)
    return outbox.ramp[1:] if has_used_one else outbox.ramp


def ramp_limits(*, shoppers: int, days: int) -> list[int]:
    """Daily limits that double, and together reach everyone."""
    first = max(math.ceil(shoppers / (2**days - 1)), 1)
    return [first * 2**day for day in range(days)]


@transaction.atomic
def set_ramp(*, limits: list[int]) -> None:
    """Ease a new sender in. With no limits, any ramp ends."""
    outbox, _ = Outbox.objects.select_for_update().get_or_create(pk=1)
    Outbox.change(ramp=limits, sent_that_day=_sent_today(outbox, Shop.current()))


def _sent_today(outbox: Outbox, shop: Shop) -> int:
    return outbox.sent_that_day if outbox.day == timezone.localdate(timezone=shop.zone) else 0


class Allowance:
    """One sender's view of the limits. Use it inside the transaction that claims the messages."""

    def __init__(self, shop: Shop) -> None:
        self.shop = shop
        self.has_daily_limit = bool(settings.MAIL_PER_DAY or Outbox.current().ramp)
        self.seconds_to_wait = 0.0
        self.is_used_up = False

    def take(self, wanted: int) -> int:
        """How many of the wanted messages may start at this moment."""
        if not (settings.MAIL_PER_SECOND or self.has_daily_limit):
            return wanted
        outbox = Outbox.objects.select_for_update().get()
        left = left_today(outbox, self.shop)
        self.is_used_up = not left
        granted = self._pace(outbox, int(min(wanted, left)))
        if granted:
            outbox.ramp = ramp_from_today(outbox, self.shop)
            outbox.sent_that_day = granted + _sent_today(outbox, self.shop)
            outbox.day = timezone.localdate(timezone=self.shop.zone)
            outbox.save(update_fields=["ramp", "day", "sent_that_day", "next_send_at"])
        return granted

    def give_back(self, count: int) -> None:
        """Messages that no server took do not count towards the day."""
        if count and self.has_daily_limit:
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
