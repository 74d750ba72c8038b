"""What every kind of mailing says about itself."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Protocol

from django.db.models import Q, QuerySet

from recommender.bulk_picks import Pick, still_suggestible
from recommender.feedback import Pair, has_taste
from recommender.sharing.choosers import Chooser
from stylist.accounts.models import User
from stylist.holdout.groups import is_held_out
from stylist.mail.audience import (
    WANTS_MORE_THAN_WEEKLY,
    Conditions,
    cap_conditions,
    subscriber_conditions,
)
from stylist.mail.ever_mailed import ever_mailed
from stylist.mail.imported_customers import is_waiting_to_start
from stylist.mail.models import Delivery, Mailing
from stylist.shop.models import Shop


class AnyPick(Protocol):
    """A `Pick`, or a tuple that starts like one and has more for the ledger."""

    @property
    def garment_id(self) -> int: ...
    @property
    def reason(self) -> str: ...
    @property
    def in_look(self) -> bool: ...
    def __iter__(self) -> Iterator[Any]: ...


class MailingKind:
    # Staff's own subject takes the place of the subject and the heading.
    subject: ClassVar[str]  # It may hold {shop}, and {garment} for the top pick.
    eyebrow: ClassVar[str]  # The small words above the heading.
    heading: ClassVar[str]
    more_heading: ClassVar[str] = "More in your style"  # Above the picks after the first.
    template: ClassVar[str]  # A .txt and an .html file in templates/mail/letters/.
    suggests_garments: ClassVar[bool] = False
    may_repeat_garments: ClassVar[bool] = False
    pick_fields: ClassVar[tuple[str, ...]] = Pick._fields  # Columns of `MailedGarment`.
    is_weekly: ClassVar[bool] = False
    is_for_few: ClassVar[bool] = False  # If so, the ledger leaves out those who get nothing.
    # If so, places in the stock that other kinds have taken do not keep a shopper from this one.
    goes_before_other_kinds: ClassVar[bool] = False

    def conditions(self, shop: Shop) -> Conditions:
        """Who may get it now. Planning asks, and sending asks again for every message."""
        frequency = {} if self.is_weekly else WANTS_MORE_THAN_WEEKLY
        return subscriber_conditions() | frequency | cap_conditions(shop, is_weekly=self.is_weekly)

    def planning_conditions(self, shop: Shop) -> Conditions:
        """Whom it is planned for, which may be fewer."""
        return self.conditions(shop)

    def conditions_of(self, mailing: Mailing) -> Conditions:
        """What one mailing adds to the planning conditions of its kind."""
        return {}

    def choose_picks(
        self, mailing: Mailing, user_ids: Sequence[int], chooser: Chooser
    ) -> Mapping[int, Sequence[AnyPick]]:
        """What it would show each of these shoppers now, the top pick first."""
        return {}

    def sample_garments(self, mailing: Mailing) -> Sequence[int]:
        """Some that it could show, for a preview while no shopper can get it."""
        return []

    def still_true(self, mailing: Mailing, reasons: Mapping[Pair, str]) -> set[Pair]:
        """Which planned picks may still go, if they are in stock. Each comes with its reason."""
        return still_suggestible(pairs=reasons.keys())

    def subject_line(self, shop: Shop, picks: Sequence[AnyPick], top_name: str) -> str:
        return self.subject.format(garment=top_name, shop=shop.name)

    def serves_already(self, mailing: Mailing) -> Q:
        """The deliveries whose shoppers need no other from this mailing."""
        return Q(mailing=mailing)

    def fields_on_sending(self, shop: Shop) -> dict[str, Any]:
        """Fields to set on a delivery as it leaves, for a constraint against repeats."""
        return {}

    def recipients(self, shop: Shop) -> QuerySet[User]:
        return User.objects.filter(*self.conditions(shop).values())

    def audience(self, shop: Shop, mailing: Mailing | None = None) -> QuerySet[User]:
        return User.objects.filter(*self._all_conditions(shop, mailing).values())

    def due(self, mailing: Mailing, user_ids: Sequence[int]) -> list[int]:
        """Those of these users whom the mailing, which may be unsaved, still owes a delivery."""
        audience = self.audience(Shop.current(), mailing).filter(pk__in=user_ids)
        due = set(audience.values_list("pk", flat=True))
        if mailing.pk:
            served = Delivery.objects.filter(self.serves_already(mailing), user__in=user_ids)
            due.difference_update(served.values_list("user", flat=True))
        return sorted(due)

    def why_left_out(
        self, user_ids: Collection[int], shop: Shop, mailing: Mailing
    ) -> dict[int, str]:
        """The words for the first condition that each user does not meet, if there is one."""
        causes: dict[int, str] = {}
        left = set(user_ids)
        for why, is_met in self._all_conditions(shop, mailing).items():
            meeting = set(User.objects.filter(is_met, pk__in=left).values_list("pk", flat=True))
            causes |= dict.fromkeys(left - meeting, why)
            left = meeting
        return causes

    def _all_conditions(self, shop: Shop, mailing: Mailing | None) -> Conditions:
        return self.planning_conditions(shop) | (self.conditions_of(mailing) if mailing else {})


class SuggestingKind(MailingKind):
    """A mailing of garments."""

    template = "suggestions"
    suggests_garments = True

    def conditions(self, shop: Shop) -> Conditions:
        return super().conditions(shop) | {"is held out of suggestions for a test": ~is_held_out()}

    def planning_conditions(self, shop: Shop) -> Conditions:
        return self.conditions(shop) | {
            "was imported, and their picks by mail have yet to start": ~is_waiting_to_start(shop),
            "has not liked or bought anything yet": has_taste(),
        }

    def mailed_before(self, user_ids: Sequence[int]) -> list[Pair]:
        return ever_mailed(user_ids)
