from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mail", "0007_recent_failures"),
    ]

    operations = [
        migrations.AddField(
            model_name="outbox",
            name="ramp",
            field=models.JSONField(default=list),
        ),
    ]
