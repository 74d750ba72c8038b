import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("catalog", "0003_batch_encoding")]

    operations = [
        # The catalogue's migrations made these tables.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="RememberedMapping",
                    fields=[
                        (
                            "headers_digest",
                            models.CharField(max_length=64, primary_key=True, serialize=False),
                        ),
                        ("mapping", models.JSONField()),
                    ],
                    options={
                        "db_table": "catalog_rememberedmapping",
                    },
                ),
                migrations.CreateModel(
                    name="Version",
                    fields=[
                        (
                            "name",
                            models.CharField(max_length=40, primary_key=True, serialize=False),
                        ),
                        ("stamp", models.UUIDField(default=uuid.uuid4)),
                    ],
                    options={
                        "db_table": "catalog_version",
                    },
                ),
            ]
        ),
    ]
