from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("earnings", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="mailingtotals",
            name="counted_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="mailingtotals",
            name="untracked",
            field=models.PositiveIntegerField(
                default=0, help_text="Sent by a release that counted no clicks or unsubscribes."
            ),
        ),
    ]
