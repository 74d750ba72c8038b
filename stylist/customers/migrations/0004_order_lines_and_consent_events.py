import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("catalog", "0005_fill_variants"),
        ("customers", "0003_purchases_in_feedback"),
        ("recommender", "0004_keep_passes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RenameModel("Purchase", "OrderLine"),
        migrations.CreateModel(
            name="ConsentEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "consent",
                    models.CharField(
                        choices=[
                            ("given", "Subscribed"),
                            ("never_given", "Never subscribed"),
                            ("not_given", "Not subscribed"),
                            ("unsubscribed", "Unsubscribed"),
                            ("bounced", "Address bounced"),
                            ("complained", "Reported as spam"),
                        ],
                        max_length=12,
                    ),
                ),
                ("at", models.DateTimeField(blank=True, null=True)),
                ("recorded_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("signup", "Signup"),
                            ("settings", "Settings page"),
                            ("mail", "Link in an email"),
                            ("import", "Imported"),
                            ("store", "The store"),
                            ("provider", "Mail provider"),
                            ("staff", "Staff"),
                            ("earlier", "An earlier opt-out of this address"),
                        ],
                        max_length=8,
                    ),
                ),
                ("source", models.TextField(blank=True)),
                ("evidence", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Customer",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="customer",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("first_name", models.TextField(blank=True)),
                ("tags", models.TextField(blank=True)),
                (
                    "store_id",
                    models.TextField(blank=True, db_index=True, verbose_name="the store’s id"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Return",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("order_number", models.TextField(blank=True)),
                ("size", models.TextField(blank=True)),
                ("quantity", models.IntegerField()),
                ("at", models.DateTimeField(blank=True, null=True)),
                ("has_time", models.BooleanField(default=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="orderline",
            name="purchase_kept_once",
        ),
        migrations.RenameField(
            model_name="orderline",
            old_name="refunded",
            new_name="refund_is_guessed",
        ),
        migrations.AddField(
            model_name="customerupload",
            name="chosen",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="customerupload",
            name="day_first",
            field=models.BooleanField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="customerupload",
            name="doubt",
            field=models.CharField(
                blank=True,
                choices=[
                    ("kind", "It seems to be of the other kind"),
                    ("dates", "Day or month first"),
                ],
                max_length=5,
            ),
        ),
        migrations.AddField(
            model_name="customerupload",
            name="notes",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="customerupload",
            name="questions",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="orderline",
            name="amount",
            field=models.DecimalField(blank=True, decimal_places=3, max_digits=14, null=True),
        ),
        migrations.AddField(
            model_name="orderline",
            name="has_time",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="orderline",
            name="order_number",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="orderline",
            name="quantity",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="orderline",
            name="refunded_amount",
            field=models.DecimalField(decimal_places=3, default=0, max_digits=14),
        ),
        migrations.AddField(
            model_name="orderline",
            name="refunded_quantity",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="orderline",
            name="size",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="orderline",
            name="variant",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="catalog.variant",
            ),
        ),
        migrations.AddField(
            model_name="subscription",
            name="is_dated",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="orderline",
            name="at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="orderline",
            name="garment",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="order_lines",
                to="catalog.garment",
            ),
        ),
        migrations.AlterField(
            model_name="orderline",
            name="shopper",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="order_lines",
                to="recommender.shopper",
            ),
        ),
        migrations.AlterField(
            model_name="subscription",
            name="consent",
            field=models.CharField(
                choices=[
                    ("given", "Subscribed"),
                    ("never_given", "Never subscribed"),
                    ("not_given", "Not subscribed"),
                    ("unsubscribed", "Unsubscribed"),
                    ("bounced", "Address bounced"),
                    ("complained", "Reported as spam"),
                ],
                default="not_given",
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="subscription",
            name="origin",
            field=models.CharField(
                choices=[
                    ("signup", "Signup"),
                    ("settings", "Settings page"),
                    ("mail", "Link in an email"),
                    ("import", "Imported"),
                    ("store", "The store"),
                    ("provider", "Mail provider"),
                    ("staff", "Staff"),
                    ("earlier", "An earlier opt-out of this address"),
                ],
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="suppression",
            name="reason",
            field=models.CharField(
                choices=[
                    ("not_given", "Said no"),
                    ("unsubscribed", "Unsubscribed"),
                    ("bounced", "Address bounced"),
                    ("complained", "Reported as spam"),
                    ("deleted", "Deleted their account"),
                ],
                max_length=12,
            ),
        ),
        migrations.AddConstraint(
            model_name="orderline",
            constraint=models.UniqueConstraint(
                fields=("shopper", "garment", "order_number", "size", "at"),
                name="order_line_kept_once",
            ),
        ),
        migrations.AddField(
            model_name="consentevent",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="consent_events",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="return",
            name="garment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="catalog.garment"
            ),
        ),
        migrations.AddField(
            model_name="return",
            name="shopper",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="returns",
                to="recommender.shopper",
            ),
        ),
    ]
