"""A shopper's best match in a new batch, if it is a good one, at most once a day."""

from collections.abc import Sequence
from typing import Any

from django.db.models import OuterRef
from django.utils import timezone

from catalog.models import Batch
from core.queries import has_row
from recommender.bulk_picks import Candidates, Pick, candidates_among, suggest_in_bulk
from recommender.engine import engine_once_published
from recommender.sharing.choosers import Chooser
from stylist.mail.audience import Conditions
from stylist.mail.kinds.base import SuggestingKind
from stylist.mail.models import Delivery, Mailing
from stylist.shop.models import Shop


class Arrivals(SuggestingKind):
    subject = "New in for you: {garment}"
    eyebrow = "Just arrived"
    heading = "This one made us think of you"

    def conditions(self, shop: Shop) -> Conditions:
        todays = Delivery.objects.filter(user=OuterRef("pk"), **self.fields_on_sending(shop))
        return super().conditions(shop) | {"has already had new arrivals today": ~has_row(todays)}

    def choose_picks(
        self, mailing: Mailing, user_ids: Sequence[int], chooser: Chooser
    ) -> dict[int, list[Pick]]:
        assert mailing.batch is not None
        ids = _arrivals(mailing)
        is_published = mailing.batch.state == Batch.State.PUBLISHED
        return suggest_in_bulk(
            shopper_ids=user_ids,
            candidates=candidates_among(ids)
            if is_published
            else Candidates(ids, engine_once_published(ids)),
            count=1,
            mailed=self.mailed_before(user_ids),
            only_good=True,
            chooser=chooser,
        )

    def sample_garments(self, mailing: Mailing) -> Sequence[int]:
        return _arrivals(mailing)[:1]

    def fields_on_sending(self, shop: Shop) -> dict[str, Any]:
        return {"arrivals_day": timezone.localdate(timezone=shop.zone)}


def _arrivals(mailing: Mailing) -> list[int]:
    return list(mailing.batch.arrivals().values_list("pk", flat=True)) if mailing.batch else []
