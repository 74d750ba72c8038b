from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from stylist.accounts.models import User
from stylist.customers.consent import choose_mail
from tests.factories import make_shopper

migration = import_module("recommender.migrations.0006_clear_preset_departments")


@pytest.mark.parametrize(
    ("gender", "departments", "did", "is_kept"),
    [
        ("", "both", "", False),
        ("Female", "womenswear", "", False),
        ("Non-binary", "both", "signed in", False),
        ("Female", "womenswear", "signed in", True),
        ("Male", "both", "signed in", True),
        ("", "menswear", "signed in", True),
        ("", "both", "set sizes", True),
        ("", "both", "set a budget", True),
        ("Undisclosed", "both", "chose mail", True),
    ],
)
def test_an_upgrade_keeps_only_departments_that_were_chosen(db, gender, departments, did, is_kept):
    fields = {"set sizes": {"sizes": {"Top": ["M"]}}, "set a budget": {"budget": 50}}.get(did, {})
    shopper = make_shopper(gender=gender, departments=departments, **fields)
    User.objects.update(last_login=timezone.now() if did else None)
    if did == "chose mail":
        choose_mail(user=shopper.user, choice="weekly", origin="settings")
    migration.clear_presets(apps, None)
    shopper.refresh_from_db()
    assert shopper.departments == (departments if is_kept else "")
