import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("labels", "0002_ready_labels")]

    operations = [
        # Only names in the code change.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Verdict", "LabelExample"),
                migrations.AlterModelTable("labelexample", "labels_verdict"),
                migrations.AlterField(
                    model_name="opinion",
                    name="label",
                    field=models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="opinions",
                        to="labels.label",
                    ),
                ),
                migrations.AlterField(
                    model_name="labelexample",
                    name="label",
                    field=models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="examples",
                        to="labels.label",
                    ),
                ),
            ]
        ),
    ]
