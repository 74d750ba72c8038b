from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db import migrations


def store_due_time(apps, schema_editor):
    """Store the first weekly time after the shop opened, so that a mail missed now still goes.

    The schedule moves on from there to the latest week, and sends it only if it is owed.
    """
    outbox = apps.get_model("mail", "Outbox").objects.first()
    if outbox is None:
        return
    Shop = apps.get_model("shop", "Shop")
    shop = Shop.objects.first() or Shop()
    opened = outbox.opened_at.astimezone(ZoneInfo(shop.time_zone))
    day = opened.date() + timedelta(days=shop.weekly_day - opened.weekday())
    due_at = datetime.combine(day, time(shop.weekly_hour), opened.tzinfo)
    if due_at < opened:
        due_at += timedelta(weeks=1)
    apps.get_model("mail", "WeeklySchedule").objects.create(pk=1, due_at=due_at)


class Migration(migrations.Migration):
    dependencies = [("mail", "0004_weekly_schedule"), ("shop", "0003_weekly_day_and_hour")]

    operations = [migrations.RunPython(store_due_time, migrations.RunPython.noop)]
