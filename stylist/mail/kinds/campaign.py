"""Each shopper's best from the sale, or from a collection, tag or label that staff chose."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from catalog.labels.shown import current_labels
from catalog.models import Garment
from core.queries import lists_value
from recommender.bulk_picks import Pick, candidates_among, suggest_in_bulk
from stylist.mail.audience import Conditions
from stylist.mail.kinds.base import SuggestingKind
from stylist.mail.models import MailedGarment, Mailing

PICKS = 6
# A collection is small, and the weekly mail may long since have shown the best of it.
REPEATS_AFTER = timedelta(days=28)


class Campaign(SuggestingKind):
    subject = "Chosen for you: {garment}"
    eyebrow = "Chosen for you"
    heading = "These made us think of you"
    may_repeat_garments = True

    def conditions_of(self, mailing: Mailing) -> Conditions:
        tag = mailing.customer_tag
        return {f"is not tagged “{tag}”": lists_value("customer__tags", tag)} if tag else {}

    def choose_picks(self, mailing: Mailing, user_ids: Sequence[int]) -> dict[int, list[Pick]]:
        is_old = Q(delivery__sent_at__lt=timezone.now() - REPEATS_AFTER)
        lately = MailedGarment.objects.filter(user__in=user_ids).exclude(is_old)
        return suggest_in_bulk(
            shopper_ids=user_ids,
            candidates=candidates_among(garments_in(mailing.grouping, mailing.group_name)),
            count=PICKS,
            mailed=lately.values_list("user", "garment"),
        )


def garments_in(grouping: str, name: str) -> list[int]:
    """The ids of those that are in stock now."""
    garments = Garment.objects.on_sale().order_by("pk")
    match grouping:
        case Mailing.Grouping.LABEL:
            labels = current_labels()
            return labels.snapshot.ids[labels.having(name) & labels.snapshot.on_sale].tolist()
        case Mailing.Grouping.COLLECTION:
            garments = garments.filter(lists_value("collections", name))
        case Mailing.Grouping.TAG:
            garments = garments.filter(lists_value("tags", name))
        case _:
            garments = garments.exclude(former_price=None)
    return list(garments.values_list("pk", flat=True))
