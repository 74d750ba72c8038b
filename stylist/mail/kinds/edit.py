"""Garments that a shop assistant chose for one customer, with a note. See `mail.edits`."""

from collections.abc import Mapping

from recommender.feedback import Pair
from stylist.mail.audience import Conditions
from stylist.mail.kinds.base import SuggestingKind
from stylist.mail.models import Mailing
from stylist.shop.models import Shop


class Edit(SuggestingKind):
    subject = "Picked out for you at {shop}"
    eyebrow = "Your edit"
    heading = "We picked these out for you"
    more_heading = "Also for you"
    may_repeat_garments = True

    def planning_conditions(self, shop: Shop) -> Conditions:
        """A person chooses, so we need not know the customer's taste."""
        return self.conditions(shop)

    def still_true(self, mailing: Mailing, reasons: Mapping[Pair, str]) -> set[Pair]:
        return set(reasons)
