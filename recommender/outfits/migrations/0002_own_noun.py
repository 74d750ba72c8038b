from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("outfits", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="outfit",
            name="own_noun",
            field=models.TextField(blank=True),
        ),
    ]
