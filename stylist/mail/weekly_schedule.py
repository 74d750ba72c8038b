"""When the weekly mail falls due."""

from datetime import datetime, time, timedelta

from django.utils import timezone

from stylist.mail.models import Mailing, Outbox
from stylist.shop.models import Shop


def start_due_digest() -> None:
    """Start the digest that last fell due, however late, unless it or a later one exists."""
    due_at = latest_digest_time(Shop.current())
    week = iso_week(due_at)
    digests = Mailing.objects.filter(kind=Mailing.Kind.WEEKLY)
    outbox, _ = Outbox.objects.get_or_create(pk=1)
    if due_at >= outbox.opened_at and not digests.filter(week__gte=week).exists():
        Mailing.objects.get_or_create(kind=Mailing.Kind.WEEKLY, week=week)


def next_digest_time(shop: Shop) -> datetime:
    due_at = latest_digest_time(shop) + timedelta(weeks=1)
    is_done = Mailing.objects.filter(kind=Mailing.Kind.WEEKLY, week=iso_week(due_at)).exists()
    return due_at + timedelta(weeks=is_done)


def latest_digest_time(shop: Shop) -> datetime:
    now = timezone.localtime(timezone=shop.zone)
    day = now.date() - timedelta(days=now.weekday() - shop.digest_day)
    this_week = datetime.combine(day, time(shop.digest_hour), shop.zone)
    return this_week if this_week <= now else this_week - timedelta(weeks=1)


def iso_week(moment: datetime) -> str:
    year, week, _ = moment.isocalendar()
    return f"{year}-W{week:02}"
