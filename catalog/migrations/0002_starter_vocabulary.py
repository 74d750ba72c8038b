import json
from pathlib import Path

from django.db import migrations

# The starter vocabulary as it was released. A later change to it takes a migration of its own.
TERMS_FILE = Path(__file__).with_suffix(".json")


def add_starter_terms(apps, schema_editor):
    Term = apps.get_model("catalog", "Term")
    Term.objects.using(schema_editor.connection.alias).bulk_create(
        Term(attribute=attribute, name=name, synonyms=list(synonyms))
        for attribute, name, synonyms in json.loads(TERMS_FILE.read_bytes())
    )


class Migration(migrations.Migration):
    dependencies = [("catalog", "0001_initial")]

    operations = [migrations.RunPython(add_starter_terms, migrations.RunPython.noop)]
