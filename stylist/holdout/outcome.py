"""What a test has shown."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from django.db.models import Count

from stylist.holdout.models import Holdout
from stylist.holdout.spending import EARLIER, span_of_orders, spending_in
from stylist.holdout.statistics import Effect, estimate_effect
from stylist.shop.models import Shop

# A shop may have a quiet day or two, but a longer gap means that orders are yet to be imported.
QUIET_SPELL = timedelta(days=2)


@dataclass(frozen=True)
class Outcome:
    holdout: Holdout
    mailed: int
    held_out: int
    effect: Effect | None = None  # for each mailed customer
    mailed_spent: float = 0  # for each customer, unadjusted
    held_out_spent: float = 0
    latest_order: datetime | None = None
    store_read_up_to: datetime | None = None  # A connected store has given every order before this.

    @property
    def effect_in_all(self) -> Effect | None:
        return self.effect and self.effect.times(self.mailed)

    @property
    def awaits_orders(self) -> bool:
        if self.store_read_up_to and self.store_read_up_to >= self.holdout.ends_at:
            return False
        return not self.latest_order or self.latest_order < self.holdout.ends_at - QUIET_SPELL


def outcome_of(holdout: Holdout, *, store_read_up_to: datetime | None = None) -> Outcome:
    """A running test shows no figure: stopping at a lucky moment would make the range untrue."""
    if holdout.is_running:
        sizes = dict(holdout.members.values_list("is_held_out").annotate(Count("pk")))
        return Outcome(holdout, mailed=sizes.get(False, 0), held_out=sizes.get(True, 0))
    members = holdout.members.order_by("user_id").values_list("user", "is_held_out")
    user_ids, held_out = np.array(list(members), np.int64).reshape(-1, 2).T
    is_mailed = held_out == 0
    # From midnight, because an order may carry only its day.
    start = holdout.started_at.astimezone(Shop.current().zone)
    start = start.replace(hour=0, minute=0, second=0, microsecond=0)
    spent, earlier = spending_in([(start, holdout.ends_at), (start - EARLIER, start)], user_ids)
    effect = estimate_effect(spent=spent, earlier=earlier, is_mailed=is_mailed)
    span = span_of_orders()
    return Outcome(
        holdout,
        mailed=int(is_mailed.sum()),
        held_out=int(held_out.sum()),
        effect=effect,
        mailed_spent=float(spent[is_mailed].mean()) if effect else 0,
        held_out_spent=float(spent[~is_mailed].mean()) if effect else 0,
        latest_order=span[1] if span else None,
        store_read_up_to=store_read_up_to,
    )
