"""A day's news of what a shopper liked and did not buy: real reductions, and their size back."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Min, OuterRef, Q
from django.utils import timezone

from catalog.models import Batch
from catalog.variant_history.timeline import is_real_cut
from core.queries import has_row
from recommender.bulk_picks import choose_among
from recommender.feedback import Pair
from recommender.liked_news import News, best_first, garments_with_news, liked_news, likes_with_news
from recommender.sharing.choosers import FREELY, Chooser
from stylist.customers.models import OrderLine
from stylist.mail.audience import Conditions, mail_of_last
from stylist.mail.kinds.base import AnyPick, SuggestingKind
from stylist.mail.models import Delivery, MailedGarment, Mailing, Outbox, State
from stylist.shop.models import Shop

# Long enough for the weekly cap to make room for someone who is at it today.
NEWS_FOR = timedelta(days=7)
NOT_REPEATED_FOR = timedelta(days=60)
MOST_GARMENTS = 30  # Mail apps cut a longer message off. The rest wait for the next alert.


class Alert(NamedTuple):
    """A pick, with what the ledger keeps so that it is said only once."""

    garment_id: int
    reason: str
    in_look: bool
    reduced_to: Decimal | None
    is_back: bool


class Alerts(SuggestingKind):
    eyebrow = "You liked this"
    heading = "Good news about your picks"
    more_heading = "You also liked"
    pick_fields = Alert._fields
    may_repeat_garments = True
    is_for_few = True
    goes_before_other_kinds = True  # A like says more than any score.

    def conditions_of(self, mailing: Mailing) -> Conditions:
        likes = likes_with_news(*news_period(mailing)).filter(shopper=OuterRef("pk"))
        return {"has liked nothing that is newly reduced or back in stock": has_row(likes)}

    def choose_picks(
        self, mailing: Mailing, user_ids: Sequence[int], chooser: Chooser
    ) -> dict[int, list[Alert]]:
        alerts = self._untold_alerts(mailing, user_ids)
        if chooser is FREELY or not alerts:
            return alerts
        given = choose_among(
            wanted={pk: [alert.garment_id for alert in own] for pk, own in alerts.items()},
            among=garments_with_news(*news_period(mailing)),
            count=MOST_GARMENTS,
            chooser=chooser,
        )
        kept = {pk: [a for a in own if (pk, a.garment_id) in given] for pk, own in alerts.items()}
        return {pk: own for pk, own in kept.items() if own}

    def _untold_alerts(self, mailing: Mailing, user_ids: Collection[int]) -> dict[int, list[Alert]]:
        since, until = news_period(mailing)
        money, found = Shop.current().money, liked_news(user_ids, since=since, until=until)
        told = _told_before(found.keys(), mailing)
        # A purchase that was refunded leaves an earlier like standing, but they have tried it.
        tried = set(OrderLine.objects.filter(shopper__in=found).values_list("shopper", "garment"))
        alerts = defaultdict(list)
        for pk, news in found.items():
            untried = (one for one in news if (pk, one.garment_id) not in tried)
            untold = best_first(_untold(one, told[pk, one.garment_id]) for one in untried)
            for one in untold[:MOST_GARMENTS]:
                price = one.cut.price if one.cut else None
                alerts[pk].append(
                    Alert(one.garment_id, one.describe(money), False, price, bool(one.back))
                )
        return dict(alerts)

    def still_true(self, mailing: Mailing, reasons: Mapping[Pair, str]) -> set[Pair]:
        """What would be put differently now is left for the next alert."""
        now = self._untold_alerts(mailing, {user_id for user_id, _ in reasons})
        return {
            (user_id, alert.garment_id)
            for user_id, alerts in now.items()
            for alert in alerts
            if reasons.get((user_id, alert.garment_id)) == alert.reason
        }

    def subject_line(self, shop: Shop, picks: Sequence[AnyPick], top_name: str) -> str:
        news, others = picks[0].reason, f", and {len(picks) - 1} more" * (len(picks) > 1)
        return f"{news[:1].upper()}{news[1:]}: {top_name}{others}"

    def serves_already(self, mailing: Mailing) -> Q:
        """An earlier day's alert that is late is the shopper's one for today."""
        waiting = Q(state=State.PENDING, mailing__status=Mailing.Status.RUNNING)
        todays = mail_of_last(Shop.current(), days=1).filter(pk=OuterRef("pk"))
        return Q(mailing=mailing) | (Q(mailing__kind=mailing.kind) & (waiting | has_row(todays)))


def news_period(mailing: Mailing) -> tuple[datetime, datetime]:
    now = timezone.now()
    since = now - NEWS_FOR
    return max(since, _caught_up_at() or since), mailing.news_until or now


def _caught_up_at() -> datetime | None:
    """After a restore, each source's first reading brings changes that may have been mailed."""
    if not (restored_at := Outbox.current().restored_at):
        return None
    readings = Batch.objects.filter(published_at__range=(restored_at, restored_at + NEWS_FOR))
    firsts = readings.values("origin").annotate(first=Min("published_at"))
    return max(firsts.values_list("first", flat=True), default=restored_at)


def _told_before(
    user_ids: Collection[int], mailing: Mailing
) -> defaultdict[Pair, list[tuple[Decimal | None, bool | None]]]:
    recent = Delivery.objects.filter(
        user__in=user_ids,
        mailing__kind=Mailing.Kind.ALERTS,
        mailing__created_at__gt=timezone.now() - NOT_REPEATED_FOR,
    ).exclude(mailing=mailing.pk)
    rows = MailedGarment.objects.filter(delivery__in=recent)
    told = defaultdict(list)
    for user_id, garment_id, price, is_back in rows.values_list(
        "user", "garment", "reduced_to", "is_back"
    ):
        told[user_id, garment_id].append((price, is_back))
    return told


def _untold(news: News, told: Sequence[tuple[Decimal | None, bool | None]]) -> News:
    """A second cut is news only if it is a real one from the price that we last gave."""
    if any(is_back for _, is_back in told):
        news = news._replace(back="")
    prices = [price for price, _ in told if price]
    if news.cut and prices and not is_real_cut(min(prices), news.cut.price):
        news = news._replace(cut=None)
    return news
