from django.db import migrations
from django.db.models import F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce, Least


def date_joining(apps, schema_editor):
    """An imported customer who has signed in was dated by the import. Take their first visit."""
    imported = apps.get_model("customers", "ConsentEvent").objects.filter(origin="import")
    feedback = apps.get_model("recommender", "Feedback").objects.filter(shopper=OuterRef("pk"))
    on_pages = feedback.exclude(origin__in=["import", "purchase", "mail"]).order_by("at")
    first_visit = Coalesce(Subquery(on_pages.values("at")[:1]), F("last_login"))
    apps.get_model("accounts", "User").objects.filter(
        Q(pk__in=imported.values("user")) | Q(password__startswith="!"), last_login__isnull=False
    ).update(date_joined=Least(first_visit, F("last_login")))


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_assistants"),
        ("customers", "0005_fill_order_lines_and_consent_events"),
    ]

    operations = [migrations.RunPython(date_joining, migrations.RunPython.noop)]
