from django.db import migrations

from catalog.vision.labels.models import key_of
from catalog.vision.labels.ready import READY_LABELS, WEATHER


def add_ready_labels(apps, schema_editor):
    Label = apps.get_model("labels", "Label")
    Label.objects.bulk_create(
        Label(
            name=name,
            key=key_of(name),
            description=description,
            family=family,
            group=family if family == WEATHER else "",
            is_published=True,
            only_where_confident=True,
        )
        for family, labels in READY_LABELS.items()
        for name, description in labels.items()
    )


class Migration(migrations.Migration):
    dependencies = [("labels", "0001_initial")]

    operations = [migrations.RunPython(add_ready_labels, migrations.RunPython.noop)]
