from django.db import migrations
from django.db.models import F

PASSED = 0


def keep_passes(apps, schema_editor):
    passes = apps.get_model("recommender", "Feedback").objects.filter(verdict=PASSED)
    passes.exclude(origin="purchase").update(passed_at=F("at"), passed_origin=F("origin"))


class Migration(migrations.Migration):
    dependencies = [("recommender", "0003_earlier_pass")]

    operations = [migrations.RunPython(keep_passes, migrations.RunPython.noop)]
