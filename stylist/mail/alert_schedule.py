"""Starting the day's alerts, by themselves or by command."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.template.defaultfilters import pluralize
from django.utils import timezone

from catalog.models import Batch, Garment
from recommender.liked_news import likes_with_news
from stylist.mail.kinds.alerts import news_period
from stylist.mail.mailings import extend_mailing
from stylist.mail.models import Mailing, Outbox, State
from stylist.shop.models import Shop

# Nobody watches the daily alerts go, so staff have this long to put a wrong price right.
TIME_TO_CORRECT = timedelta(hours=1)


def start_alerts_if_due() -> None:
    """Once a day, from the shop's hour on."""
    shop, now = Shop.current(), timezone.now()
    local = now.astimezone(shop.zone)
    is_due = shop.sends_alerts and local.hour >= shop.alert_hour
    if is_due and Outbox.current().alerts_checked_on != local.date():
        with transaction.atomic():
            Outbox.change(alerts_checked_on=local.date())
            start_alerts(news_until=now - TIME_TO_CORRECT)


@transaction.atomic
def start_alerts(*, news_until: datetime) -> Mailing | None:
    """Today's alerts, if there may be any. If they have gone, they reach other shoppers."""
    today = timezone.localdate(timezone=Shop.current().zone)
    alerts = Mailing.objects.filter(kind=Mailing.Kind.ALERTS)
    alerts.filter(status=Mailing.Status.FINISHED, day__lt=today, final_tally={}).delete()
    if not likes_with_news(*news_period(Mailing(news_until=news_until))).exists():
        return alerts.filter(day=today).first()
    mailing, _ = alerts.get_or_create(kind=Mailing.Kind.ALERTS, day=today)
    mailing.news_until = max(news_until, mailing.news_until or news_until)
    mailing.save(update_fields=["news_until"])
    mailing.deliveries.filter(state=State.SKIPPED).delete()
    extend_mailing(mailing=mailing)
    return mailing


def alerts_to_follow(batch: Batch) -> str:
    """A sentence on what a published batch reduced or restocked, or a blank if it did neither."""
    at, shop = batch.published_at, Shop.current()
    changed = Q(variants__history__reduced_at=at) | Q(variants__history__back_at=at)
    if not (count := Garment.objects.on_sale().filter(changed).values("pk").distinct().count()):
        return ""
    what = f"{count:,} garment{pluralize(count, ' was,s were')} reduced or restocked."
    if not shop.sends_alerts:
        return f"{what} The daily alerts are switched off."
    return f"{what} The daily alerts, at {shop.alert_hour:02}:00, tell shoppers who liked one."
