from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="is_assistant",
            field=models.BooleanField(
                default=False, help_text="May open the customer pages, and no others."
            ),
        ),
    ]
