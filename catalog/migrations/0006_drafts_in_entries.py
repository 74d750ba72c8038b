import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0005_fill_variants"),
    ]

    operations = [
        migrations.AddField(
            model_name="batch",
            name="compared_with",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="batch",
            name="currency",
            field=models.CharField(blank=True, max_length=3),
        ),
        migrations.AddField(
            model_name="batch",
            name="doubts",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="batch",
            name="ends_with_line_break",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="batch",
            name="gives_prices",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="batch",
            name="gives_stock",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="batch",
            name="holds_arrivals",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="batch",
            name="is_cut_off",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="batch",
            name="is_stock_list",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="batch",
            name="is_whole_catalogue",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="batch",
            name="loss",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="batch",
            name="questions",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="batch",
            name="row_counts",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="batch",
            name="shop_size",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="batch",
            name="time_zone",
            field=models.CharField(default="UTC", max_length=64),
        ),
        migrations.AddField(
            model_name="entry",
            name="draft",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="has_wild_price",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="entry",
            name="newer",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="row_count",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="entry",
            name="update",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="feed",
            name="encoding",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AlterField(
            model_name="entry",
            name="kind",
            field=models.CharField(
                choices=[
                    ("new", "New"),
                    ("changed", "Changed"),
                    ("unchanged", "Unchanged"),
                    ("left_out", "Left Out"),
                ],
                max_length=12,
            ),
        ),
        migrations.CreateModel(
            name="Listing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("upload", "Upload"),
                            ("command", "Command"),
                            ("feed", "Stock feed"),
                        ],
                        max_length=12,
                    ),
                ),
                ("was_dropped", models.BooleanField(default=False)),
                (
                    "garment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="listings",
                        to="catalog.garment",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("garment", "source"), name="one_listing_a_source"
                    )
                ],
            },
        ),
    ]
