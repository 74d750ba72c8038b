from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("customers", "0005_fill_order_lines_and_consent_events"),
    ]

    operations = [
        migrations.AddField(
            model_name="customerupload",
            name="picks_from",
            field=models.DateField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="subscription",
            name="picks_from",
            field=models.DateField(
                blank=True,
                help_text="An imported customer is mailed no picks before this day.",
                null=True,
            ),
        ),
    ]
