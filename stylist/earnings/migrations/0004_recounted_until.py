from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("earnings", "0003_count_untracked_mail")]

    operations = [
        migrations.AddField(
            model_name="mailingtotals",
            name="recounted_until",
            field=models.DateTimeField(null=True),
        )
    ]
