from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def mark_bought(apps, schema_editor):
    feedback = apps.get_model("recommender", "Feedback").objects
    kept = apps.get_model("customers", "Purchase").objects.filter(
        shopper=OuterRef("shopper"), garment=OuterRef("garment"), refunded=False
    )
    feedback.update(bought_at=Subquery(kept.order_by("-at").values("at")[:1]))
    # An order without a date left a like but no purchase row.
    feedback.filter(origin="purchase", bought_at=None).update(bought_at=F("at"))


class Migration(migrations.Migration):
    dependencies = [
        ("customers", "0002_consent_and_progress"),
        ("recommender", "0002_feedback_purchase"),
    ]

    operations = [migrations.RunPython(mark_bought, migrations.RunPython.noop)]
