"""When the weekly mail goes by itself."""

from datetime import UTC, datetime, time, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from stylist.mail.kinds.weekly import iso_week, weekly_mailings
from stylist.mail.mailings import start_week
from stylist.mail.models import Mailing, WeeklySchedule
from stylist.shop.models import Shop

# However the day is moved, a scheduled mail follows the last weekly mail no sooner than this.
LEAST_GAP = timedelta(weeks=0.5)


def advance_schedule() -> None:
    """Start the weekly mail if its stored time has come, and store the next time.

    Call this after a change to the shop's day, hour or time zone, too.
    """
    shop, now = Shop.current(), timezone.now()
    upcoming = _send_time_after(now, shop)
    if WeeklySchedule.current().due_at == upcoming:
        return
    with transaction.atomic():
        schedule, _ = WeeklySchedule.objects.select_for_update().get_or_create(pk=1)
        due_at = _due_time(schedule, shop, now)
        if schedule.is_on and due_at <= now and _may_go(due_at, schedule, shop):
            start_week(week=iso_week(due_at, shop))
        WeeklySchedule.change(due_at=upcoming)


def next_weekly_time(shop: Shop) -> datetime | None:
    """None while it is switched off. A time in the past means that it is about to start."""
    schedule = WeeklySchedule.current()
    if not schedule.is_on:
        return None
    due_at = _due_time(schedule, shop, timezone.now())
    while not _may_go(due_at, schedule, shop):
        due_at = _send_time_after(due_at, shop)
    return due_at


def switch_weekly(*, is_on: bool) -> None:
    """Whatever fell due while it was off is not made up for."""
    if WeeklySchedule.current().is_on != is_on:
        due_at = _send_time_after(timezone.now(), Shop.current())
        WeeklySchedule.change(is_on=is_on, due_at=due_at, skipped_week="")


def skip_week(*, week: str) -> None:
    """Leave out one ISO week's mail. A blank week takes that back."""
    WeeklySchedule.change(skipped_week=week)


def skipped_time(shop: Shop) -> datetime | None:
    """The coming time that staff asked to skip, if there is one."""
    week, next_time = WeeklySchedule.current().skipped_week, next_weekly_time(shop)
    moment = timezone.now()
    while next_time and (moment := _send_time_after(moment, shop)) < next_time:
        if iso_week(moment, shop) == week:
            return moment
    return None


def _due_time(schedule: WeeklySchedule, shop: Shop, now: datetime) -> datetime:
    """The stored time, unless the shop's day has moved or a wrong clock put it too far off."""
    stored, upcoming = schedule.due_at, _send_time_after(now, shop)
    if not stored or stored >= upcoming or not _is_send_time(stored, shop):
        return upcoming
    # Of the weeks that were missed in downtime, only the last goes out.
    while (following := _send_time_after(stored, shop)) <= now:
        stored = following
    return stored


def _may_go(due_at: datetime, schedule: WeeklySchedule, shop: Shop) -> bool:
    week = iso_week(due_at, shop)
    recent = Q(created_at__range=(due_at - LEAST_GAP, max(due_at, timezone.now())))
    too_close = Q(week=week) | (recent & ~Q(status=Mailing.Status.CANCELLED))
    return week != schedule.skipped_week and not weekly_mailings().filter(too_close).exists()


def _is_send_time(moment: datetime, shop: Shop) -> bool:
    return _send_time_after(moment - timedelta(seconds=1), shop) == moment


def _send_time_after(moment: datetime, shop: Shop) -> datetime:
    day = moment.astimezone(shop.zone).date()
    day += timedelta(days=shop.weekly_day - day.weekday())
    local = datetime.combine(day, time(shop.weekly_hour), shop.zone)
    # In UTC, because an hour that a clock change repeats or omits equals no other time.
    if local.astimezone(UTC) <= moment:
        local += timedelta(weeks=1)
    return local.astimezone(UTC)
