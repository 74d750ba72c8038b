from django.db import migrations
from django.db.models import Count


def count_untracked(apps, schema_editor):
    """The links in mail that has left already name no mailing, so it will never show a click."""
    Totals = apps.get_model("earnings", "MailingTotals")
    sent = apps.get_model("mail", "Delivery").objects.filter(state="sent")
    counts = sent.values_list("mailing").annotate(Count("pk"))
    Totals.objects.bulk_create(Totals(mailing_id=pk, untracked=count) for pk, count in counts)


class Migration(migrations.Migration):
    dependencies = [("earnings", "0002_untracked_mail")]

    operations = [migrations.RunPython(count_untracked, migrations.RunPython.noop)]
