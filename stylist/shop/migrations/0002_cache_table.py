from django.core.management import call_command
from django.db import migrations


def create_cache_table(apps, schema_editor):
    # Made even where Redis is the cache, so that a shop can stop using Redis.
    call_command("createcachetable", "cache", database=schema_editor.connection.alias, verbosity=0)


class Migration(migrations.Migration):
    dependencies = [("shop", "0001_initial")]
    operations = [migrations.RunPython(create_cache_table, migrations.RunPython.noop)]
