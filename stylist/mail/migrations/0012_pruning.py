import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_date_joining"),
        ("mail", "0011_share_out_by_stock"),
    ]

    operations = [
        migrations.CreateModel(
            name="PrunedGarments",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="pruned_garments",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("garment_ids", models.TextField()),
            ],
            options={
                "verbose_name_plural": "garments in pruned mail",
            },
        ),
        migrations.AddField(
            model_name="mailing",
            name="is_pruned",
            field=models.BooleanField(default=False),
        ),
    ]
