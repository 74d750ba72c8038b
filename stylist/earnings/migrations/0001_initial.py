import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0008_remove_json_sizes"),
        ("mail", "0009_more_kinds_and_own_words"),
    ]

    operations = [
        migrations.CreateModel(
            name="MailingTotals",
            fields=[
                (
                    "mailing",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="totals",
                        serialize=False,
                        to="mail.mailing",
                    ),
                ),
                ("sent", models.PositiveIntegerField(default=0)),
                (
                    "clicked",
                    models.PositiveIntegerField(
                        default=0, help_text="Recipients, however often each did."
                    ),
                ),
                (
                    "scanned",
                    models.PositiveIntegerField(
                        default=0, help_text="Mails that only a scanner opened."
                    ),
                ),
                ("unsubscribed", models.PositiveIntegerField(default=0)),
                (
                    "orders",
                    models.PositiveIntegerField(
                        default=0, help_text="Those that held a mailed garment."
                    ),
                ),
                ("revenue", models.DecimalField(decimal_places=3, default=0, max_digits=16)),
                (
                    "unpriced_lines",
                    models.PositiveIntegerField(default=0, help_text="Missing from the revenue."),
                ),
                (
                    "other_revenue",
                    models.DecimalField(
                        decimal_places=3,
                        default=0,
                        help_text="Other garments, after a click.",
                        max_digits=16,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "mailing totals",
            },
        ),
        migrations.CreateModel(
            name="Unsubscribe",
            fields=[
                (
                    "delivery",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="unsubscribe",
                        serialize=False,
                        to="mail.delivery",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Click",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("by_scanner", models.BooleanField(default=False)),
                (
                    "delivery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clicks",
                        to="mail.delivery",
                    ),
                ),
                (
                    "garment",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.garment",
                    ),
                ),
            ],
        ),
    ]
