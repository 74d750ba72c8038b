"""A garment is recognised by its variants, whatever a file calls the product."""

import pytest
from django.db import connection

from catalog.batches.publish import make_live
from catalog.batches.read import stage_reading
from catalog.batches.start import start_claimed
from catalog.batches.unpack import Upload
from catalog.formats.drafts import GarmentDraft, Reading, VariantDraft
from catalog.models import Batch, Garment, Variant
from core.bulk import insert_rows


def shopify(handle="wrap", colours=("Red", "Navy"), option="Color", sku="{colour}-{size}"):
    return [
        {"Handle": handle, "Title": "Wrap dress", "Option1 Name": option, "Option1 Value": colour}
        | {"Option2 Name": "Size", "Option2 Value": size, "Variant Price": "80"}
        | {"Variant SKU": sku.format(colour=colour, size=size), "Variant Inventory Qty": "3"}
        for colour in colours
        for size in "SM"
    ]


def feed(*, without=(), **cells):
    """The same dresses, with Red S sold out. `cells` may use {colour}, {size} and {number}."""
    usual = {"id": "{colour}-{size}", "item_group_id": "77", "color": "{colour}", "size": "{size}"}
    usual |= {"title": "Wrap dress - {colour} / {size}", "image_link": "", "price": "70.00 GBP"}
    variants = [(colour, size) for colour in ("Red", "Navy") for size in "SM"]
    return [
        {
            column: cell.format(colour=colour, size=size, number=n)
            for column, cell in (usual | cells).items()
            if column not in without
        }
        | {"availability": "in_stock" if n else "out_of_stock"}
        for n, (colour, size) in enumerate(variants)
    ]


def shop():
    return list(Garment.objects.order_by("pk").values_list("name", "colour", "price", "sizes"))


SHOPIFY_IDS = {"id": "shopify_GB_8000000077_4000000000{number}"}
BY_HANDLE = SHOPIFY_IDS | {"link": "https://shop.example/products/wrap?variant=4000000000{number}"}


@pytest.mark.parametrize(
    "rows",
    [
        feed(),
        feed(without=["item_group_id"]),
        feed(without=["color"]),
        feed(without=["item_group_id", "color", "size"]),
        feed(mpn="{colour}-{size}", **SHOPIFY_IDS),
        feed(**BY_HANDLE),
        feed(without=["item_group_id"], **BY_HANDLE),
    ],
    ids=["skus", "no groups", "no colours", "bare", "mpn", "handles", "handles, no groups"],
)
def test_a_shops_feed_matches_every_garment_of_its_export(published, rows):
    published(*shopify())
    assert published(*rows).created_count == 0
    assert shop() == [("Wrap dress", "Red", 70, "M"), ("Wrap dress", "Navy", 70, "S|M")]
    assert published(*rows).updated_count == 0
    stored = Variant.objects.order_by("pk").values_list("sku", "quantity")
    assert list(stored) == [("Red-S", 0), ("Red-M", 3), ("Navy-S", 3), ("Navy-M", 3)]


def test_an_export_matches_the_feed_that_came_first_and_keeps_its_ids(published):
    published(*feed(**BY_HANDLE))
    assert published(*shopify()).created_count == 0
    assert published(*feed(**BY_HANDLE)).created_count == 0
    variant = Variant.objects.get(sku="Red-M")
    assert (variant.store_id, variant.garment.store_id) == ("40000000001", "8000000077")


def woocommerce(sku, name="Silk scarf"):
    return {"ID": "15", "Type": "simple", "SKU": sku, "Name": name, "Regular price": "30"}


def test_a_stores_id_outlasts_a_new_sku_and_is_found_in_its_feed(published):
    published(woocommerce("OLD"))
    assert published(woocommerce("NEW")).created_count == 0
    published({"id": "gla_15", "title": "Scarf in silk", "image_link": "", "price": "25"})
    assert Variant.objects.values_list("sku", "price").get() == ("NEW", 25)


def test_a_short_id_alone_does_not_make_two_things_one(published):
    published(woocommerce("A"))
    assert published(woocommerce("B", "Wool coat")).created_count == 1


def test_a_renamed_product_is_no_arrival_and_another_may_take_its_handle(published):
    published(*shopify())
    rows = [*shopify("wrap", sku="NEW-{colour}-{size}"), *shopify("wrap-2029")]
    batch = published(*rows)
    arrivals = Variant.objects.filter(garment__in=batch.arrivals())
    assert {variant.sku[:3] for variant in arrivals} == {"NEW"}
    assert (batch.created_count, published(*rows).created_count) == (2, 0)


def test_products_that_share_skus_stay_apart(published):
    published(*shopify())
    rows = [*shopify(), *shopify("copy")]
    assert [published(*rows).created_count for _ in range(2)] == [2, 0]
    batch = published({"sku": "Red-S", "stock": "0"}, {"sku": "wrap-navy", "stock": "0"})
    assert "Several garments" in batch.problems.get().message


def test_colours_that_were_one_garment_part(published):
    published(*shopify(option="Finish"))
    assert [published(*shopify()).created_count for _ in range(2)] == [1, 0]
    published({"sku": "Navy-S", "stock": "0"})
    assert [(colour, sizes) for _, colour, _, sizes in shop()] == [("Red", "S|M"), ("Navy", "M")]


def test_the_row_of_one_size_does_not_rename_or_hide_its_garment(published):
    published(*shopify(colours=["Red"]))
    published({"sku": "Red-S", "name": "WRAP DRS RED S", "price": "60", "status": "discontinued"})
    assert shop() == [("Wrap dress", "Red", 80, "M")]
    published({"sku": "Red-S", "status": "active"})
    assert shop() == [("Wrap dress", "Red", 60, "S|M")]


def test_a_count_for_the_whole_garment_brings_back_no_sold_out_size(published):
    published(*shopify(colours=["Red"]))
    published({"sku": "Red-S", "stock": "0"})
    assert published({"sku": "wrap-red", "stock": "3"}).updated_count == 0


def restock(quantity):
    """As a store would, with no file."""
    draft = GarmentDraft(variants=(VariantDraft(store_id="40000000007", stock=quantity),))
    batch = start_claimed(name="Store", origin=Batch.Origin.FEED)
    reading = Reading(format="Store", drafts=[draft])
    found = stage_reading(
        batch=batch, reading=reading, upload=Upload(None, []), progress=lambda *step: None
    )
    batch.release(state=Batch.State.REVIEW, **found)
    make_live(batch=batch, is_whole_catalogue=False)


def add_garments(numbers):
    insert_rows(Garment, ["sku", "import_key"], [(f"G{n}", f"G{n}") for n in numbers])
    ids = Garment.objects.filter(variants=None).order_by("pk").values_list("pk", flat=True)
    rows = [(pk, f"G{n}", str(40000000000 + n)) for n, pk in zip(numbers, ids, strict=True)]
    insert_rows(Variant, ["garment", "sku", "store_id"], rows)


@pytest.mark.django_db
def test_a_draft_without_a_file_costs_the_same_in_a_shop_of_any_size():
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite can count the steps that its queries take.")
    steps = []
    for numbers in (range(10), range(10, 3000)):
        add_garments(numbers)
        restock(5)
        steps.append(0)
        connection.connection.set_progress_handler(lambda: steps.append(steps.pop() + 1), 1)
        restock(0)
        connection.connection.set_progress_handler(None, 1)
    assert Garment.objects.get(in_stock=False).sku == "G7"
    assert steps[1] < 1.2 * steps[0]


def test_a_new_variant_without_a_size_is_not_taken_for_the_whole_garment(published):
    def bag(number, availability):
        return {
            "id": f"B{number}",
            "item_group_id": "B",
            "title": "Bag",
            "availability": availability,
        }

    published(bag(1, "out of stock"), bag(2, "out of stock"))
    published(bag(1, "out of stock"), bag(2, "out of stock"), bag(3, "in stock"))
    assert Variant.objects.get(in_stock=True).sku == "B3"
