from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("shop", "0002_cache_table")]

    operations = [
        migrations.RenameField("shop", "digest_day", "weekly_day"),
        migrations.RenameField("shop", "digest_hour", "weekly_hour"),
    ]
