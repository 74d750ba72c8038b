"""Turn the changes that wait in review into drafts, and note what the feed has listed."""

import json

from django.db import migrations

TEXTS = ("name", "description", "link", "product", "status")


def variants_of(changes, garment):
    """A price was the garment's, so it goes to a variant that speaks for all of its sizes."""
    overall = {"price": str(changes["price"])} if changes.get("price") is not None else {}
    listed = changes.get("variants")
    if not listed and "sizes" in changes:
        sizes = changes["sizes"].split("|")
        listed = [v | {"in_stock": v["size"] in sizes} for v in garment.listed_sizes]
    if not listed and "in_stock" in changes:
        overall["stock"] = "in stock" if changes["in_stock"] else "sold out"
    sized = [
        {"sku": v["sku"], "size": v["size"], "stock": "in stock" if v["in_stock"] else "sold out"}
        for v in listed or ()
    ]
    return ([overall] if overall else []) + sized, bool(sized)


def draft_of(entry):
    changes = entry.changes or {}
    sources = changes.get("sources", {})
    variants, lists_every_size = variants_of(changes, entry.garment)
    draft = {field: changes[field] for field in TEXTS if field in changes}
    if entry.is_arrival:
        draft["status"] = "published"
    if "audience" in changes:
        draft |= {"audience": changes["audience"], "states_audience": True}
    elif "name" in changes:  # A new name must not make childrenswear adult clothing.
        draft["audience"] = entry.garment.audience
    if entry.kind == "new":
        draft.setdefault("status", entry.garment.status)
        draft["is_still_offered"] = True
    elif entry.garment.status == "retired":
        draft.setdefault("status", "retired")
    return draft | {
        "photos": changes.get("photos", []),
        "attributes": {attribute: changes[attribute] for attribute in sources},
        "sources": sources,
        "variants": variants,
        "lists_every_size": lists_every_size,
    }


def fill_drafts(apps, schema_editor):
    entry_model = apps.get_model("catalog", "Entry")
    entries = entry_model.objects.select_related("garment")
    # A garment that its own batch made needs no draft.
    waiting = entries.exclude(kind="new", changes__isnull=True).exclude(kind="unchanged")
    ids = list(waiting.values_list("pk", flat=True))
    for start in range(0, len(ids), 500):
        chunk = list(entries.filter(pk__in=ids[start : start + 500]))
        for entry in chunk:
            entry.draft = json.dumps(draft_of(entry))
        entry_model.objects.bulk_update(chunk, ["draft"])
    entries.filter(kind="unchanged").update(draft="{}")


def note_the_feeds_own(apps, schema_editor):
    """A feed's batch in review holds only new garments: its other changes are already live."""
    batches = apps.get_model("catalog", "Batch").objects.filter(origin="feed")
    batches.filter(state="review").update(holds_arrivals=True)
    listing = apps.get_model("catalog", "Listing")
    brought = apps.get_model("catalog", "Garment").objects.filter(
        batch__origin="feed", batch__state="published"
    )
    listing.objects.bulk_create(
        (listing(source="feed", garment_id=pk) for pk in brought.values_list("pk", flat=True)),
        batch_size=2000,
    )


class Migration(migrations.Migration):
    dependencies = [("catalog", "0006_drafts_in_entries")]

    operations = [migrations.RunPython(fill_drafts), migrations.RunPython(note_the_feeds_own)]
