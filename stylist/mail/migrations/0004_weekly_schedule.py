import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("mail", "0003_link_account_mail")]

    operations = [
        migrations.CreateModel(
            name="WeeklySchedule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_on", models.BooleanField(default=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("skipped_week", models.CharField(blank=True, max_length=8)),
            ],
            options={"abstract": False},
        ),
        migrations.AddField("outbox", "backed_up_at", models.DateTimeField(null=True)),
        migrations.AddField("outbox", "restored_at", models.DateTimeField(null=True)),
        migrations.AddField(
            "outbox", "swept_at", models.DateTimeField(default=django.utils.timezone.now)
        ),
        migrations.AddField("outbox", "clock_went_back_at", models.DateTimeField(null=True)),
        migrations.AddField(
            "accountmail",
            "unsubscribe_url",
            models.TextField(blank=True, help_text="A test has a mailing’s headers."),
        ),
        migrations.AlterField(
            "mailing",
            "problem",
            models.TextField(blank=True, help_text="Why it stopped, if staff did not stop it."),
        ),
        migrations.AlterField(
            "mailing",
            "week",
            models.CharField(blank=True, help_text="An ISO week, such as 2030-W07.", max_length=8),
        ),
    ]
