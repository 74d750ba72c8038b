"""A shopper's six picks of the week from the whole shop, with a look around the first."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils import timezone

from catalog.models import Garment
from recommender.bulk_picks import Pick, candidates_among, suggest_in_bulk
from recommender.outfits.look_completer import completer_for
from recommender.sharing.choosers import Chooser
from stylist.mail.kinds.base import SuggestingKind
from stylist.mail.models import OWED, Mailing
from stylist.shop.models import Shop

PICKS = 6


class Weekly(SuggestingKind):
    subject = "Your pick of the week: {garment}"
    eyebrow = "This week"
    heading = "Chosen for you"
    is_weekly = True

    def choose_picks(
        self, mailing: Mailing, user_ids: Sequence[int], chooser: Chooser
    ) -> dict[int, list[Pick]]:
        return self.choose_garments(user_ids, chooser, count=PICKS, with_look=True)

    def choose_garments(
        self, user_ids: Sequence[int], chooser: Chooser, *, count: int, with_look: bool = False
    ) -> dict[int, list[Pick]]:
        candidates = candidates_among(None)
        return suggest_in_bulk(
            shopper_ids=user_ids,
            candidates=candidates,
            count=count,
            mailed=self.mailed_before(user_ids),
            complete=completer_for(candidates).complete if with_look else None,
            chooser=chooser,
        )

    def sample_garments(self, mailing: Mailing) -> Sequence[int]:
        return list(Garment.objects.on_sale().order_by("-pk").values_list("pk", flat=True)[:PICKS])

    def serves_already(self, mailing: Mailing) -> Q:
        # Weekly mails that wait on a limit or an outage must not pile up and arrive together.
        unfinished = Q(status=Mailing.Status.RUNNING) | Q(finished_at__gte=mailing.created_at)
        overlapping = Q(mailing__in=list(weekly_mailings().filter(unfinished)))
        on_its_way = Q(state__in=OWED)
        sent_meanwhile = Q(sent_at__range=(mailing.created_at, timezone.now()))
        return Q(mailing=mailing) | (overlapping & (on_its_way | sent_meanwhile))


def weekly_mailings() -> QuerySet[Mailing]:
    return Mailing.objects.started().filter(kind=Mailing.Kind.WEEKLY)


def iso_week(moment: datetime, shop: Shop) -> str:
    """The shop's week at that moment, which names a weekly mailing."""
    return f"{moment.astimezone(shop.zone):%G-W%V}"
