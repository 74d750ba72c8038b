from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("catalog", "0007_fill_drafts")]

    operations = [
        migrations.RemoveField("entry", "changes"),
        migrations.RemoveField("garment", "listed_sizes"),
    ]
