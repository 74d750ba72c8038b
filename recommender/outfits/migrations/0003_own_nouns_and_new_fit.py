from django.db import migrations


def name_own_garments(apps, schema_editor):
    outfit_model = apps.get_model("outfits", "Outfit")
    outfits = list(outfit_model.objects.exclude(own_garment=None).select_related("own_garment"))
    for outfit in outfits:
        described = outfit.own_garment.attributes
        names = described.get("colour", [])[:1] + (described.get("style") or ["piece"])[:1]
        outfit.own_noun = " ".join(names).lower()
    outfit_model.objects.bulk_update(outfits, ["own_noun"], batch_size=500)


def drop_fit(apps, schema_editor):
    """Its arrays have no slot for layers. A worker trains another from the looks."""
    apps.get_model("outfits", "OutfitFit").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("outfits", "0002_own_noun")]

    operations = [
        migrations.RunPython(name_own_garments, migrations.RunPython.noop),
        migrations.RunPython(drop_fit, drop_fit),
    ]
