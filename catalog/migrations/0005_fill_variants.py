"""Give every garment its variants, from the list that it held as JSON."""

from itertools import islice

from django.db import migrations


def variants_of(garment):
    """Staff and stock lists could change `sizes` and `in_stock` without the list, so they win."""
    sizes = [size for part in garment["sizes"].split("|") if (size := part.strip())]
    stocked = {v["size"] for v in garment["listed_sizes"] if v["in_stock"]}

    def is_in_stock(variant):
        size = variant["size"]
        if size and (size in sizes) != (size in stocked):
            return size in sizes
        return variant["in_stock"]

    listed = [(v["sku"], v["size"], is_in_stock(v)) for v in garment["listed_sizes"]]
    known = {size for _, size, _ in listed}
    own_sku = "" if listed else garment["sku"]
    listed += [(own_sku, size, True) for size in sizes if size not in known]
    if not garment["in_stock"]:
        return [(sku, size, False) for sku, size, _ in listed] or [(own_sku, "", False)]
    if len(listed) == 1:
        return [(*listed[0][:2], True)]
    return listed if any(in_stock for *_, in_stock in listed) else [*listed, (own_sku, "", True)]


def fill_variants(apps, schema_editor):
    garments = apps.get_model("catalog", "Garment").objects.order_by("pk")
    model = apps.get_model("catalog", "Variant")
    rows = garments.values("pk", "sku", "price", "in_stock", "sizes", "listed_sizes")
    variants = (
        model(garment_id=row["pk"], sku=sku, size=size, price=row["price"], in_stock=in_stock)
        for row in rows.iterator(2000)
        for sku, size, in_stock in variants_of(row)
    )
    while chunk := list(islice(variants, 2000)):
        model.objects.bulk_create(chunk)
    garments.filter(in_stock=False).update(sizes="")


class Migration(migrations.Migration):
    dependencies = [("catalog", "0004_variants")]

    operations = [migrations.RunPython(fill_variants)]
