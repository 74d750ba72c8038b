from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("catalog", "0012_unused_photos")]

    operations = [
        migrations.AddField(
            model_name="garment",
            name="has_dearer_sizes",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
