from django.db import migrations
from django.db.models import Q


def clear_presets(apps, schema_editor):
    """Departments were preset from gender. Keep only those that a shopper seems to have chosen."""
    shoppers = apps.get_model("recommender", "Shopper").objects
    by_gender = Q(gender="Female", departments="womenswear") | Q(
        gender="Male", departments="menswear"
    )
    # Signing up asks for gender in order to set departments, so only imports are in doubt.
    shoppers.filter(by_gender, user__last_login=None).update(departments="")

    # "Both" is a choice if they saved the settings page, where it stands at the top.
    in_settings = apps.get_model("customers", "Subscription").objects.filter(origin="settings")
    has_saved = ~Q(sizes={}) | Q(budget__isnull=False) | Q(pk__in=in_settings.values("user"))
    both = shoppers.filter(departments="both").exclude(gender__in=["Female", "Male"])
    both.exclude(has_saved).update(departments="")


class Migration(migrations.Migration):
    dependencies = [
        ("customers", "0002_consent_and_progress"),
        ("recommender", "0005_unchosen_departments"),
    ]

    operations = [migrations.RunPython(clear_presets, migrations.RunPython.noop)]
