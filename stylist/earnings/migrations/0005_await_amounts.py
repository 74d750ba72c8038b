from datetime import timedelta

from django.db import migrations
from django.utils import timezone


def await_amounts(apps, schema_editor):
    """The first release kept no amounts, so staff have a month to import their orders again."""
    totals = apps.get_model("earnings", "MailingTotals").objects.filter(untracked__gt=0)
    totals.update(recounted_until=timezone.now() + timedelta(days=30))


class Migration(migrations.Migration):
    dependencies = [("earnings", "0004_recounted_until")]

    operations = [migrations.RunPython(await_amounts, migrations.RunPython.noop)]
