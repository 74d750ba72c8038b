from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("catalog", "0002_starter_vocabulary")]

    operations = [
        # These tables stay as they are, and now belong to core.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel(
                    name="RememberedMapping",
                ),
                migrations.DeleteModel(
                    name="Version",
                ),
            ]
        ),
        migrations.AddField(
            model_name="batch",
            name="encoding",
            field=models.CharField(blank=True, max_length=40),
        ),
    ]
