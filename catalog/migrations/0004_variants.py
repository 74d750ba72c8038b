import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0003_batch_encoding"),
    ]

    operations = [
        migrations.RenameField("garment", "variants", "listed_sizes"),
        migrations.AddField(
            model_name="garment",
            name="collections",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="garment",
            name="former_price",
            field=models.DecimalField(
                blank=True,
                decimal_places=2,
                max_digits=12,
                null=True,
                validators=[django.core.validators.MinValueValidator(0)],
            ),
        ),
        migrations.AddField(
            model_name="garment",
            name="store_id",
            field=models.TextField(blank=True, verbose_name="the store’s id of the product"),
        ),
        migrations.AddField(
            model_name="garment",
            name="tags",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="garment",
            name="price",
            field=models.DecimalField(
                blank=True,
                decimal_places=2,
                max_digits=12,
                null=True,
                validators=[django.core.validators.MinValueValidator(0)],
            ),
        ),
        migrations.CreateModel(
            name="Variant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sku", models.TextField(blank=True, verbose_name="SKU")),
                ("store_id", models.TextField(blank=True, verbose_name="the store’s id")),
                ("size", models.TextField(blank=True)),
                (
                    "price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=12,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "former_price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=12,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                ("sale_ends_at", models.DateTimeField(blank=True, null=True)),
                ("quantity", models.PositiveIntegerField(blank=True, null=True)),
                ("in_stock", models.BooleanField(default=True)),
                ("is_listed", models.BooleanField(default=True)),
                (
                    "garment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="variants",
                        to="catalog.garment",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["sku"], name="variant_by_sku"),
                    models.Index(fields=["store_id"], name="variant_by_store_id"),
                    models.Index(
                        condition=models.Q(("sale_ends_at__isnull", False)),
                        fields=["sale_ends_at"],
                        name="variant_by_end_of_sale",
                    ),
                ],
            },
        ),
    ]
