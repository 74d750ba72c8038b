import re
from datetime import time
from itertools import islice
from zoneinfo import ZoneInfo

from django.db import migrations
from django.db.models.functions import TruncTime
from django.utils import timezone

# The release wrote "export.csv, column “Accepts Marketing”" or "export.csv, vouched for by staff".
SOURCE = re.compile(r", (column “.*”|vouched for by staff)$")


def fill_order_lines(apps, schema_editor):
    lines = apps.get_model("customers", "OrderLine").objects
    # The release's refunds stay marked as guesses, so that a new import may correct them.
    lines.filter(refund_is_guessed=True).update(refunded_quantity=1)
    shop = apps.get_model("shop", "Shop").objects.first()
    clock = TruncTime("at", tzinfo=ZoneInfo(shop.time_zone if shop else "UTC"))
    lines.alias(clock=clock).filter(clock=time()).update(has_time=False)


def add_consent_events(apps, schema_editor):
    event_model = apps.get_model("customers", "ConsentEvent")
    subscriptions = apps.get_model("customers", "Subscription").objects

    def event_of(subscription):
        at, is_imported = subscription.decided_at, subscription.origin == "import"
        # An import that had no date noted its own time, which alone has a fraction of a second.
        is_undated = is_imported and (subscription.consent != "given" or at.microsecond)
        source = SOURCE.search(subscription.evidence)
        return event_model(
            user_id=subscription.pk,
            consent=subscription.consent,
            at=None if is_undated else at,
            recorded_at=min(at, timezone.now()),  # A file's date may lie in the future.
            origin=subscription.origin,
            source=source[1] if source else "",
            evidence=subscription.evidence,
        )

    events = map(event_of, subscriptions.order_by("pk").iterator())
    while chunk := list(islice(events, 2000)):
        event_model.objects.bulk_create(chunk)
    undated = event_model.objects.filter(at=None).values("user")
    subscriptions.filter(pk__in=undated).update(is_dated=False)


def forget_unasked_blanks(apps, schema_editor):
    """The release noted "no column" for every field that it had not found, without asking."""
    for remembered in apps.get_model("core", "RememberedMapping").objects.all():
        if "email" in remembered.mapping:
            remembered.mapping = {f: column for f, column in remembered.mapping.items() if column}
            remembered.save()


def update_uploads(apps, schema_editor):
    for upload in apps.get_model("customers", "CustomerUpload").objects.all():
        upload.chosen = {field: column for field, column in upload.mapping.items() if column}
        upload.samples = {}
        if upload.counts:
            upload.counts.append(["Rows left out", upload.skipped_rows.count()])
        if upload.state == "review":
            upload.state = "reading"  # Staff must check what will now be imported.
        upload.save()


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0001_initial"),
        ("customers", "0004_order_lines_and_consent_events"),
        ("shop", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (fill_order_lines, add_consent_events, forget_unasked_blanks, update_uploads)
    ]
