"""A shopper's six picks of the week from the whole shop, with a look around the first."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from recommender.bulk_picks import Pick, candidates_among, suggest_in_bulk
from recommender.outfits.look_completer import completer_for
from stylist.accounts.models import User
from stylist.mail.audience import subscribers, with_verified_address
from stylist.mail.kinds.base import SuggestingKind
from stylist.mail.models import Mailing, State
from stylist.shop.models import Shop

PICKS = 6


class Weekly(SuggestingKind):
    subject = "Your pick of the week: {garment}"
    no_longer_wanted = "No longer subscribed"

    def recipients(self, shop: Shop) -> QuerySet[User]:
        return with_verified_address(subscribers())

    def choose_picks(self, mailing: Mailing, user_ids: Sequence[int]) -> dict[int, list[Pick]]:
        candidates = candidates_among(None)
        return suggest_in_bulk(
            shopper_ids=user_ids,
            candidates=candidates,
            count=PICKS,
            mailed=self.mailed_before(user_ids),
            complete=completer_for(candidates).complete,
        )

    def serves_already(self, mailing: Mailing) -> Q:
        # Weekly mails that wait on a limit or an outage must not pile up and arrive together.
        running = Mailing.objects.filter(kind=mailing.kind, status=Mailing.Status.RUNNING)
        return Q(mailing=mailing) | Q(mailing__in=list(running), state=State.PENDING)
