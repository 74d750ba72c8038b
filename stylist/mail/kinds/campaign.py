"""Each shopper's best from the sale, or from a collection, tag or label that staff chose."""

from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache

from django.db.models import Q
from django.utils import timezone

from catalog.attributes import Mark
from catalog.labels.shown import current_labels
from catalog.marks import marked
from catalog.models import CATALOG, Garment
from core.queries import lists_value
from core.versions import stamps
from recommender.bulk_picks import Pick, candidates_among, suggest_in_bulk
from recommender.sharing.choosers import Chooser
from stylist.mail.audience import Conditions
from stylist.mail.kinds.base import SuggestingKind
from stylist.mail.models import MailedGarment, Mailing

PICKS = 6
# A collection is small, and the weekly mail may long since have shown the best of it.
REPEATS_AFTER = timedelta(days=28)
# The groupings that a garment lists in a column of its own.
COLUMNS: dict[str, str] = {Mailing.Grouping.COLLECTION: "collections", Mailing.Grouping.TAG: "tags"}


class Campaign(SuggestingKind):
    subject = "Chosen for you: {garment}"
    eyebrow = "Chosen for you"
    heading = "These made us think of you"
    may_repeat_garments = True

    def conditions_of(self, mailing: Mailing) -> Conditions:
        tag = mailing.customer_tag
        return {f"is not tagged “{tag}”": lists_value("customer__tags", tag)} if tag else {}

    def choose_picks(
        self, mailing: Mailing, user_ids: Sequence[int], chooser: Chooser
    ) -> dict[int, list[Pick]]:
        is_old = Q(delivery__sent_at__lt=timezone.now() - REPEATS_AFTER)
        lately = MailedGarment.objects.filter(user__in=user_ids).exclude(is_old)
        is_collection = mailing.grouping == Mailing.Grouping.COLLECTION
        return suggest_in_bulk(
            shopper_ids=user_ids,
            candidates=candidates_among(garments_in(mailing.grouping, mailing.group_name)),
            count=PICKS,
            mailed=lately.values_list("user", "garment"),
            chooser=chooser,
            collection=mailing.group_name if is_collection else "",
        )

    def sample_garments(self, mailing: Mailing) -> Sequence[int]:
        return garments_in(mailing.grouping, mailing.group_name)[:PICKS]


def garments_in(grouping: str, name: str) -> list[int]:
    """The ids of those that are in stock now."""
    if grouping in COLUMNS:
        return _listing(COLUMNS[grouping], name, stamps(CATALOG))
    labels = current_labels()
    snapshot = labels.snapshot
    is_sale = grouping == Mailing.Grouping.SALE
    chosen = marked(Mark.REDUCED, snapshot) if is_sale else labels.having(name)
    return snapshot.ids[chosen & snapshot.on_sale].tolist()


@lru_cache(maxsize=1)  # Planning asks again for each chunk of shoppers.
def _listing(column: str, name: str, stamp: object) -> list[int]:
    garments = Garment.objects.on_sale().filter(lists_value(column, name))
    return list(garments.order_by("pk").values_list("pk", flat=True))
