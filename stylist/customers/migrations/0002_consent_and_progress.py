import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("customers", "0001_initial"), ("mail", "0002_account_mail_user")]

    operations = [
        # The mail app's migrations made these tables.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Subscription",
                    fields=[
                        (
                            "user",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                primary_key=True,
                                related_name="subscription",
                                serialize=False,
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "consent",
                            models.CharField(
                                choices=[
                                    ("given", "Subscribed"),
                                    ("not_given", "Not subscribed"),
                                    ("unsubscribed", "Unsubscribed"),
                                    ("bounced", "Address bounced"),
                                    ("complained", "Reported as spam"),
                                ],
                                default="not_given",
                                max_length=12,
                            ),
                        ),
                        ("decided_at", models.DateTimeField(default=django.utils.timezone.now)),
                        (
                            "origin",
                            models.CharField(
                                choices=[
                                    ("signup", "Signup"),
                                    ("settings", "Settings page"),
                                    ("mail", "Link in an email"),
                                    ("import", "Imported"),
                                    ("provider", "Mail provider"),
                                    ("staff", "Staff"),
                                ],
                                max_length=8,
                            ),
                        ),
                        (
                            "evidence",
                            models.TextField(
                                blank=True, help_text="For imported consent, its file and column."
                            ),
                        ),
                        (
                            "frequency",
                            models.CharField(
                                choices=[
                                    ("all", "New arrivals and weekly picks"),
                                    ("weekly", "Weekly picks only"),
                                ],
                                default="all",
                                max_length=6,
                            ),
                        ),
                        ("paused_until", models.DateTimeField(blank=True, null=True)),
                    ],
                    options={
                        "db_table": "mail_subscription",
                    },
                ),
                migrations.CreateModel(
                    name="Suppression",
                    fields=[
                        (
                            "digest",
                            models.CharField(max_length=64, primary_key=True, serialize=False),
                        ),
                        (
                            "reason",
                            models.CharField(
                                choices=[
                                    ("unsubscribed", "Unsubscribed"),
                                    ("bounced", "Address bounced"),
                                    ("complained", "Reported as spam"),
                                    ("deleted", "Deleted their account"),
                                ],
                                max_length=12,
                            ),
                        ),
                        ("at", models.DateTimeField(default=django.utils.timezone.now)),
                    ],
                    options={
                        "db_table": "mail_suppression",
                    },
                ),
            ]
        ),
        migrations.RemoveField(
            model_name="customerupload",
            name="progress",
        ),
        migrations.AddField(
            model_name="customerupload",
            name="done",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="customerupload",
            name="encoding",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="customerupload",
            name="step",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="customerupload",
            name="total",
            field=models.PositiveIntegerField(default=0),
        ),
    ]
