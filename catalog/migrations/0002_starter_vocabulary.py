from django.db import migrations

from catalog.lexicon import STARTER_TERMS


def add_starter_terms(apps, schema_editor):
    Term = apps.get_model("catalog", "Term")
    Term.objects.using(schema_editor.connection.alias).bulk_create(
        Term(attribute=attribute, name=name, synonyms=list(synonyms))
        for attribute, name, synonyms in STARTER_TERMS
    )


class Migration(migrations.Migration):
    dependencies = [("catalog", "0001_initial")]

    operations = [migrations.RunPython(add_starter_terms, migrations.RunPython.noop)]
