import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mail", "0006_remove_opened_at"),
    ]

    operations = [
        migrations.AddField(
            model_name="delivery",
            name="retried_at",
            field=models.DateTimeField(blank=True, help_text="When staff retried it.", null=True),
        ),
        migrations.CreateModel(
            name="RecentFailure",
            fields=[
                (
                    "delivery",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="mail.delivery",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("refused", "Refused"),
                            ("bad_address", "Bad Address"),
                            ("unknown", "Unknown"),
                        ],
                        max_length=11,
                    ),
                ),
                ("started_at", models.DateTimeField()),
                (
                    "counts",
                    models.BooleanField(help_text="Whether it adds to the length of the run."),
                ),
                (
                    "mailing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="recent_failures",
                        to="mail.mailing",
                    ),
                ),
            ],
        ),
    ]
