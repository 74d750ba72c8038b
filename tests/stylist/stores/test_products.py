import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from catalog.batches.waiting_arrivals import waiting_batch
from catalog.models import Batch, Feed, Garment
from stylist.mail.models import AccountMail, Mailing, Outbox
from stylist.publishing.publish_and_mail import import_catalogue
from stylist.stores import tasks
from stylist.stores.health import held_reading
from tests.factories import make_garment
from tests.stylist.stores.helpers import later, on_sale, sync


def sell_out(shopify, product):
    for variant in product["variants"]:
        shopify.change(variant, inventoryQuantity=0, availableForSale=False)


def subjects():
    return list(AccountMail.objects.values_list("subject", flat=True))


def test_products_become_garments_in_their_colours(shopify, connect):
    shopify.add_product(
        "Tee", ["Red", "Blue"], collections=[shopify.new("Collection", title="Hot, new")]
    )
    shopify.add_product("Draft tee", status="DRAFT")
    shopify.add_product("Till tee", publishedAt=None)
    shopify.add_product("Gift card", isGiftCard=True)
    connect(shopify)
    assert "Products read: 4." in sync()
    assert on_sale() == {"Tee Red": (40, "S|M"), "Tee Blue": (40, "S|M")}
    red, blue = Garment.objects.on_sale().order_by("pk")
    assert (red.item, red.gender, red.brand, red.collections) == (
        "Top",
        "Female",
        "Fern",
        "Hot, new",
    )
    assert red.link == "https://fern.example/products/tee"
    assert len(red.photos) == 1 and red.photos != blue.photos


def test_garments_that_a_file_brought_are_recognised(shopify, connect, save):
    import_catalogue(path=save("""
        Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Variant Price
        tee,Tee,Color,Red,Size,S,TEE-RED-S,50
        old-name,Old name,Color,Red,Size,S,SHIRT-RED-S,50
        vest,Vest,Color,Red,Size,S,,50
    """))  # fmt: skip
    before = set(Garment.objects.values_list("pk", flat=True))
    for title in ("Tee", "Shirt", "Vest"):
        shopify.add_product(title)
    connect(shopify, arrivals="review")
    sync()
    assert set(Garment.objects.values_list("pk", flat=True)) == before
    assert on_sale() == dict.fromkeys(["Tee Red", "Shirt Red", "Vest Red"], (40, "S|M"))


def test_changes_arrive_even_when_they_empty_a_tiny_shop(shopify, connect):
    tee, shirt = shopify.add_product("Tee", ["Red", "Blue"]), shopify.add_product("Shirt")
    connect(shopify)
    sync()
    sell_out(shopify, tee)  # This leaves the product's own time as it was.
    shopify.change(shirt["variants"][0], price="4.00", compareAtPrice="40.00")
    sync()
    assert on_sale() == {"Shirt Red": (4, "S|M")}
    assert shopify.mutations.count("bulkOperationRunQuery") == 3


def test_a_second_change_within_one_second_is_not_missed(shopify, connect):
    variant = shopify.add_product("Tee", sizes=["S"])["variants"][0]
    connect(shopify)
    shopify.change(variant, price="30.00")
    sync()
    variant["price"] = "25.00"
    sync()
    assert on_sale() == {"Tee Red": (25, "S")}


def test_deleted_products_and_dropped_colours_are_retired(shopify, connect):
    tee, shirt = shopify.add_product("Tee", ["Red", "Blue"]), shopify.add_product("Shirt")
    shopify.add_product("Vest")
    connect(shopify)
    sync()
    make_garment(name="From the till")
    shopify.change(tee, variants=tee["variants"][:1])
    shopify.products.remove(shirt)
    shopify.change(shopify.add_product("Late tee"))  # so that the count is as before
    sync()
    assert set(on_sale()) == {"Tee Red", "Vest Red", "Late tee Red", "From the till"}
    assert on_sale()["Tee Red"] == (40, "S")


def test_a_copy_with_the_same_skus_does_not_take_over_its_original(shopify, connect):
    tee = shopify.add_product("Tee")
    connect(shopify)
    sync()
    copy = shopify.add_product("Copy", price="60.00")
    for variant, original in zip(copy["variants"], tee["variants"], strict=True):
        shopify.change(variant, sku=original["sku"])
    sync()
    assert on_sale() == {"Tee Red": (40, "S|M"), "Copy Red": (60, "S|M")}
    sell_out(shopify, copy)
    sync()
    assert set(on_sale()) == {"Tee Red"}


def test_lists_longer_than_a_page_are_read_whole(shopify, connect):
    shopify.add_product("Tee")
    connect(shopify)
    sync()
    sizes = [str(number) for number in range(4, 34)]
    shopify.change(shopify.add_product("Jeans", sizes=sizes))
    sync()
    assert on_sale()["Jeans Red"] == (40, "|".join(sizes))


def test_new_garments_wait_in_one_batch_while_their_stock_moves(shopify, connect, staff_client):
    tee, shirt = shopify.add_product("Tee"), shopify.add_product("Shirt")
    connect(shopify, arrivals="review")
    assert "wait for review: 2" in sync()
    shopify.change(tee["variants"][0], price="30.00")
    shopify.products.remove(shirt)
    shopify.change(shopify.add_product("Vest"))
    sync()
    assert not on_sale()
    assert subjects() == ["New garments are waiting for review"]
    staff_client.post(reverse("batches:publish", args=[waiting_batch("store").pk]), {"quietly": ""})
    assert on_sale() == {"Tee Red": (30, "S|M"), "Vest Red": (40, "S|M")}


def test_discarded_garments_stay_away_until_staff_ask(shopify, connect, staff_client):
    shopify.add_product("Tee")
    connect(shopify, arrivals="review")
    sync()
    staff_client.post(reverse("batches:discard", args=[waiting_batch("store").pk]))
    sync("--full")
    assert not waiting_batch("store")
    staff_client.post(reverse("staff_store_offer_again"))
    sync()
    assert waiting_batch("store").garment_count == 1


def test_only_real_arrivals_are_announced(shopify, connect):
    shopify.add_product("Tee")
    connect(shopify, arrivals="notify")
    sync()
    assert not Mailing.objects.exists()
    shopify.add_product("Shirt")
    sync()
    assert [garment.name for garment in Mailing.objects.get().batch.arrivals()] == ["Shirt"]
    Outbox.change(restored_at=Batch.objects.latest("pk").created_at)
    shopify.add_product("Vest")
    sync()
    assert Mailing.objects.count() == 1 and "Vest Red" in on_sale()


def test_a_reading_that_looks_wrong_waits_for_staff(woo, connect, staff_client):
    variations = [v for number in range(12) for v in woo.add_product(f"Tee {number}")]
    connect(woo)
    sync()
    for thing in (*variations, *woo.lists["products"]):
        woo.change(thing, price="4000")
    with pytest.raises(CommandError, match="multiply or divide the price of 12"):
        sync()
    held = held_reading()
    with later(minutes=2):
        tasks.sync_store()
    assert held_reading() == held and {price for price, _ in on_sale().values()} == {40}
    assert subjects() == ["The store could not be brought up to date"]
    assert (
        reverse("batches:detail", args=[held.pk]) in staff_client.get(reverse("staff_store")).text
    )
    staff_client.post(reverse("batches:publish", args=[held.pk]), {"quietly": ""})
    assert "in step" in sync()
    assert {price for price, _ in on_sale().values()} == {4000}


def test_a_store_that_suddenly_lists_nothing_changes_nothing(woo, connect):
    woo.add_product("Tee"), woo.add_product("Shirt")
    connect(woo)
    sync()
    woo.lists["products"] = []
    for options in ([], ["--full"]):
        with pytest.raises(CommandError, match="no longer lists any product"):
            sync(*options)
    assert len(on_sale()) == 2


def test_a_bad_variant_is_named_and_the_rest_goes_on(woo, connect):
    woo.add_product("Tee")[0]["stock_status"] = "ask us"
    connect(woo)
    assert "Tee: The stock “ask us”" in sync()
    assert on_sale() == {"Tee Red": (40, "M")}


def test_small_syncs_leave_no_batches_and_ask_only_for_what_changed(woo, connect):
    variations = [woo.add_product(f"Tee {number}") for number in range(120)]
    connect(woo)
    sync()
    queries = []
    for count in (4, 3, 2):
        woo.change(woo.lists["products"][0])
        woo.change(variations[0][0], stock_quantity=count)
        woo.calls.clear()
        with CaptureQueriesContext(connection) as captured:
            sync()
        queries.append(len(captured))
    assert [call.query["parent"] for call in woo.calls if "parent" in call.query] == ["1"]
    assert Batch.objects.count() == 2  # The one that brought the garments, and the latest.
    assert queries[1] == queries[2]


def test_the_daily_comparison_finds_what_no_time_shows(woo, connect):
    woo.is_old = True
    small, _ = woo.add_product("Tee")
    connect(woo)
    sync()
    small["stock_status"] = "outofstock"
    for hours, sizes in ((23, "S|M"), (25, "M")):
        with later(hours=hours):
            tasks.sync_store()
        assert on_sale() == {"Tee Red": (40, sizes)}


def test_staff_can_retire_what_the_store_does_not_have(woo, connect, staff_client):
    Feed.objects.create(pk=1, url="https://shop.example/feed")
    make_garment(name="Long gone")
    woo.add_product("Tee")
    connect(woo, stop_feed="on")
    staff_client.post(reverse("staff_store_retire_others"))
    assert set(on_sale()) == {"Long gone"}  # Nothing is known of the store yet.
    with pytest.raises(CommandError, match="Only 0 of its 1 garments match"):
        sync()
    staff_client.post(reverse("batches:publish", args=[held_reading().pk]), {"quietly": ""})
    sync()
    assert (
        "1 garment on sale here is not in the store"
        in staff_client.get(reverse("staff_store")).text
    )
    staff_client.post(reverse("staff_store_retire_others"))
    assert set(on_sale()) == {"Tee Red"} and not Feed.objects.exists()
