"""What every kind of mailing says about itself."""

from collections.abc import Sequence
from typing import Any, ClassVar

from django.db.models import Q, QuerySet

from recommender.bulk_picks import Pick
from recommender.feedback import has_taste
from stylist.accounts.models import User
from stylist.mail.audience import Conditions, subscriber_conditions
from stylist.mail.imported_customers import is_waiting_to_start
from stylist.mail.models import MailedGarment, Mailing
from stylist.shop.models import Shop


class MailingKind:
    subject: ClassVar[str]  # It may hold {shop}, and {garment} for the top pick.
    template: ClassVar[str]  # A .txt and an .html file in templates/mail/letters/.
    no_longer_wanted: ClassVar[str]  # The note on a delivery whose shopper left `recipients`.
    suggests_garments: ClassVar[bool] = False

    def conditions(self, shop: Shop) -> Conditions:
        """Who may get it now. Planning asks, and sending asks again for every message."""
        return subscriber_conditions()

    def planning_conditions(self, shop: Shop) -> Conditions:
        """Whom it is planned for, which may be fewer."""
        return self.conditions(shop)

    def choose_picks(self, mailing: Mailing, user_ids: Sequence[int]) -> dict[int, list[Pick]]:
        """What it would show each of these shoppers now, the top pick first."""
        return {}

    def serves_already(self, mailing: Mailing) -> Q:
        """The deliveries whose shoppers need no other from this mailing."""
        return Q(mailing=mailing)

    def marks_on_sending(self, shop: Shop) -> dict[str, Any]:
        """Fields to set on a delivery as it leaves, for a constraint against repeats."""
        return {}

    def recipients(self, shop: Shop) -> QuerySet[User]:
        return User.objects.filter(*self.conditions(shop).values())

    def audience(self, shop: Shop) -> QuerySet[User]:
        return User.objects.filter(*self.planning_conditions(shop).values())

    def why_left_out(self, user: User, shop: Shop) -> str:
        """The words for the first condition that the user does not meet, if there is one."""
        row, conditions = User.objects.filter(pk=user.pk), self.planning_conditions(shop)
        return next((why for why, met in conditions.items() if not row.filter(met).exists()), "")


class SuggestingKind(MailingKind):
    """A mailing of garments, each of which a shopper is mailed at most once."""

    template = "suggestions"
    suggests_garments = True

    def planning_conditions(self, shop: Shop) -> Conditions:
        return self.conditions(shop) | {
            "was imported, and their picks by mail have yet to start": ~is_waiting_to_start(shop),
            "has not liked or bought anything yet": has_taste(),
        }

    def mailed_before(self, user_ids: Sequence[int]) -> list[tuple[int, int]]:
        return list(MailedGarment.objects.filter(user__in=user_ids).values_list("user", "garment"))
