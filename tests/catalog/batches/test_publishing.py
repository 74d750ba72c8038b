from datetime import timedelta
from unittest.mock import ANY

import pytest
import time_machine
from django.utils import timezone

from catalog import tasks
from catalog.batches import publish as publishing
from catalog.batches import stage as staging
from catalog.batches.publish import discard_batch, make_live, unlisted
from catalog.batches.review import correct_entry
from catalog.corrections import correct_garment
from catalog.links import move_links
from catalog.models import CATALOG, Batch, Entry, Garment, Term, Variant
from catalog.snapshot import current_snapshot
from catalog.vocabulary import edit_term
from core.jobs import LeaseLost
from core.versions import stamps
from recommender.models import Feedback
from tests.uploading import garment_row as row
from tests.uploading import stage, write

SIZED = [
    {"handle": "tee", "name": "Plain tee", "sku": f"TEE-{size}", "size": size, "price": "20"}
    for size in "SM"
]


def publish(batch):
    return make_live(batch=batch, is_whole_catalogue=False)


def get(sku):
    return Garment.objects.get(sku=sku)


def on_sale():
    return sorted(Garment.objects.on_sale().values_list("sku", flat=True))


def everything():
    return list(Garment.objects.order_by("pk").values())


def test_nothing_reaches_shoppers_before_publishing(staged, published):
    published(row("A"))
    batch = staged(row("A", price="30", colour="Teal blush"), row("B"))
    assert (on_sale(), get("A").price) == (["A"], 40)
    assert not Term.objects.filter(name="Teal blush").exists()
    assert list(batch.arrivals()) == [get("B")]

    publish(batch)
    assert (on_sale(), get("A").price, get("A").colour) == (["A", "B"], 30, "Teal blush")
    assert Term.objects.filter(name="Teal blush").exists()
    assert list(batch.arrivals()) == [get("B")]
    assert (batch.created_count, batch.updated_count) == (1, 1)


def test_the_same_file_twice_changes_and_announces_nothing(published):
    rows = [row("A", name="Navy wool jumper", price="19.90"), row("B", brand="Acme")]
    published(*rows)
    before = everything(), stamps(CATALOG)
    again = published(*rows)
    assert (everything(), stamps(CATALOG)) == before
    assert (again.created_count, again.updated_count, again.arrivals().count()) == (0, 0, 0)


def test_each_kind_of_change_shows_in_the_snapshot(staged, published):
    batch = staged(row("A"), row("B"))
    assert not current_snapshot().on_sale.any()
    publish(batch)
    assert list(current_snapshot().on_sale) == [True, True]
    published(row("A", price="30"))
    assert list(current_snapshot().prices) == [30, 40]
    published(row("A", price="30"), whole=True)
    assert list(current_snapshot().on_sale) == [True, False]


def test_a_missing_column_or_a_blank_cell_erases_nothing(published):
    published(row("A", description="Soft.", colour="Red", stock="0", product="P"))
    before = everything()[0]
    published({"sku": "A", "price": "25", "colour": "", "link": ""})
    assert everything() == [before | {"price": 25, "reduced_from": 40, "reduced_until": ANY}]


def test_corrections_and_feedback_survive_a_later_file(published, shopper):
    published(row("A", colour="Red", material="Wool"))
    values = {"colour": "pink", "material": "", "name": "Ours", "price": 1}
    correct_garment(garment=get("A"), values=values)
    Feedback.objects.create(shopper=shopper, garment=get("A"), verdict=1, origin="sheet")
    published(row("A", name="Silk blouse", colour="Blue", material="Cotton", price="35"))
    garment = get("A")
    assert (garment.name, garment.colour, garment.material) == ("Ours", "Pink", "")
    assert garment.price == 35
    assert Feedback.objects.get().garment == garment


@pytest.mark.parametrize(
    ("source", "cells", "expected"),
    [
        ("photo", {"name": "Blue top"}, ("Blue", "text")),
        ("photo", {}, ("Red", "photo")),
        ("text", {"colour": "Blue"}, ("Blue", "file")),
        ("text", {"name": "Blue top"}, ("Blue", "text")),
        ("file", {"name": "Blue top"}, ("Red", "file")),
        ("file", {"colour": "Blue"}, ("Blue", "file")),
        ("staff", {"colour": "Blue"}, ("Red", "staff")),
    ],
)
def test_staff_beat_file_beats_text_beats_photo(published, source, cells, expected):
    published(row("A"))
    Garment.objects.update(colour="Red", sources={"colour": source})
    published(row("A", **cells))
    assert (get("A").colour, get("A").sources["colour"]) == expected


def test_a_correction_made_while_a_batch_waits_wins(staged, published):
    published(row("A", colour="Red"))
    batch = staged(row("A", colour="Blue", price="30"))
    correct_garment(garment=get("A"), values={"colour": "Green"})
    publish(batch)
    assert (get("A").colour, get("A").price) == ("Green", 30)


def test_a_value_renamed_while_a_batch_waits_is_published_under_its_new_name(staged, published):
    published(row("A"))
    batch = staged(row("A", colour="Red"), row("B", colour="Red"), row("C", colour="Cherry pop"))
    edit_term(term=Term.objects.get(name="Red"), name="Rouge", synonyms=["cherry pop"])
    publish(batch)
    assert set(Garment.objects.values_list("colour", flat=True)) == {"Rouge"}
    assert not Term.objects.filter(name="Cherry pop").exists()


def test_corrections_in_review_wait_and_carry_over_to_a_mended_file(staged, published):
    published(row("A"))
    first = staged(row("A"), row("B"), row("C"))
    entries = {entry.garment.sku: entry for entry in first.entries.all()}
    correct_entry(entry=entries["A"], field="colour", value="gray")
    correct_entry(entry=entries["B"], field="status", value="draft")
    assert get("A").colour == ""

    second = staged(row("A", colour="Red"), row("B"), row("C"))
    assert list(second.arrivals()) == [get("C")]
    publish(second)
    assert (get("A").colour, get("A").sources["colour"], on_sale()) == ("Grey", "staff", ["A", "C"])


def test_a_draft_stays_hidden_and_is_announced_when_the_shop_shows_it(published):
    first = published(row("A", status="draft"), row("B", status="active"))
    assert (on_sale(), first.created_count) == (["B"], 2)
    second = published(row("A", status="active"), row("B", status="draft"))
    assert (on_sale(), list(second.arrivals())) == (["A"], [get("A")])
    third = published(row("B", status="active"))
    assert (on_sale(), list(third.arrivals())) == (["A", "B"], [])


def test_a_whole_catalogue_retires_what_it_lacks_until_it_is_listed_again(staged, published):
    published(row("A"), row("B"))
    batch = staged(row("A"))
    published(row("Later"))
    assert list(unlisted(batch)) == [get("B")]
    make_live(batch=batch, is_whole_catalogue=True)
    assert (on_sale(), batch.retired_count) == (["A", "Later"], 1)
    assert not published(row("B")).arrivals()
    assert on_sale() == ["A", "B", "Later"]


def test_publishing_is_all_or_nothing(staged, published, monkeypatch):
    published(row("A"))
    batch = staged(row("A", price="30"), row("B"))
    before = everything()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(publishing, "delete_files", lambda batch: 1 / 0)
        publish(batch)
    assert everything() == before
    assert publish(batch)
    assert not publish(batch)
    assert not Entry.objects.exists()


def test_two_waiting_batches_announce_a_shared_garment_once(staged):
    first, second = staged(row("A"), row("B")), staged(row("B"), row("C"))
    publish(second)
    publish(first)
    assert (list(first.arrivals()), first.created_count) == ([get("A")], 1)
    assert set(second.arrivals()) == {get("B"), get("C")}


def test_a_reading_sees_what_another_stored_between_its_steps(staged, published, monkeypatch):
    monkeypatch.setattr(staging, "CHUNK_SIZE", 1)
    batch = staged(
        *map(row, "ABC"), listener=lambda step, done, total: done == 1 and published(row("C"))
    )
    publish(batch)
    assert (on_sale(), batch.created_count) == (list("ABC"), 2)


def test_discarding_removes_only_the_drafts_that_nothing_else_holds(staged, published):
    published(row("Old"))
    first, second = staged(row("Old", price="1"), row("A"), row("B")), staged(row("B"))
    discard_batch(batch=first)
    tasks.clear()
    publish(second)
    assert sorted(Garment.objects.values_list("sku", "price")) == [("B", 40), ("Old", 40)]
    assert list(second.arrivals()) == [get("B")]
    assert not discard_batch(batch=second)


def test_a_reading_that_dies_midway_is_resumed_by_the_sweep(
    staged, monkeypatch, django_capture_on_commit_callbacks
):
    def die(step, done, total):
        if done:
            raise SystemExit

    monkeypatch.setattr(staging, "CHUNK_SIZE", 2)
    with pytest.raises(SystemExit):
        staged(*map(row, "ABCDE"), listener=die)
    assert (Garment.objects.count(), on_sale()) == (2, [])

    for lease_left, state in [(1, "reading"), (-1, "review")]:
        Batch.objects.update(leased_until=timezone.now() + timedelta(minutes=lease_left))
        with django_capture_on_commit_callbacks(execute=True):
            tasks.sweep()
        assert Batch.objects.get().state == state
    publish(batch := Batch.objects.get())
    assert (on_sale(), batch.created_count, batch.arrivals().count()) == (list("ABCDE"), 5, 5)


def test_a_batch_that_keeps_killing_its_reader_fails(staged):
    batch = staged(row("A"), attempts=Batch.MOST_ATTEMPTS)
    assert (batch.state, Garment.objects.count()) == ("failed", 0)


def test_discarding_stops_a_reading(staged, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(staging, "CHUNK_SIZE", 1)
    with pytest.raises(LeaseLost):
        staged(
            *map(row, "ABC"),
            listener=lambda step, done, total: done and discard_batch(batch=Batch.objects.get()),
        )
    with django_capture_on_commit_callbacks(execute=True):
        tasks.sweep()
    assert not Garment.objects.exists()


def test_a_bad_row_is_listed_and_loses_nothing_else(published):
    batch = published(row("A"), row("B", price="soon"), row("C", photos="gone.jpg"))
    assert on_sale() == ["A", "C"]
    assert [problem.row for problem in batch.problems.all()] == [3, 4]


def test_a_stock_sheet_updates_sizes_by_their_own_skus(published):
    published(*SIZED)
    batch = published(
        {"sku": "TEE-S", "stock": "0", "price": "10"},
        {"sku": "TEE-M", "stock": "3", "price": "18"},
        {"sku": "UNKNOWN", "stock": "3", "price": "5"},
    )
    garment = Garment.objects.get()
    assert (garment.sizes, garment.price, garment.name) == ("M", 18, "Plain tee")
    assert "UNKNOWN" in batch.problems.get().message
    published({"sku": "TEE-M", "stock": "0"}, {"sku": garment.sku, "stock": ""})
    assert on_sale() == []


def test_a_blank_stock_cell_leaves_a_sold_out_garment_sold_out(published):
    published(
        {"sku": "A", "name": "Tee A", "stock": "0"}, {"sku": "B", "name": "Tee B", "stock": "0"}
    )
    published({"sku": "A", "price": "30", "stock": ""}, {"sku": "B", "price": "30", "stock": "2"})
    assert on_sale() == ["B"]


def test_a_blank_stock_cell_beside_filled_ones_keeps_that_size_as_it_was(published):
    def offer(*stock):
        rows = zip("SML", stock, strict=True)
        published(*({"sku": f"T-{s}", "name": "Tee", "size": s, "stock": n} for s, n in rows))
        return Garment.objects.values_list("sizes", "in_stock").get()

    assert offer("0", "1", "1") == ("M|L", True)
    assert offer("", "", "0") == ("M", True)
    assert offer("", "0", "") == ("", False)
    assert offer("2", "", "") == ("S", True)


def tee(colour, *, stock="1", price="20"):
    return [
        {"Handle": "tee", "Title": "Tee", "Option1 Name": "Size", "Option1 Value": size}
        | {"Option2 Name": colour and "Color", "Option2 Value": colour, "Variant Price": price}
        | {"Variant SKU": f"{'R' if colour == 'Red' else 'Z'}-{size}"}
        | {"Variant Inventory Tracker": "shopify", "Variant Inventory Qty": stock}
        for size in "SM"
    ]


def test_a_blank_stock_cell_leaves_a_sold_out_size_sold_out(published):
    published(*tee("", stock="0"))
    published({"sku": "Z-S", "stock": "", "price": "9"}, {"sku": "Z-M", "stock": "1", "price": ""})
    assert Garment.objects.values_list("sizes", "price").get() == ("M", 20)


def test_one_sizes_price_does_not_raise_the_others(published):
    published(*tee(""))
    published({"sku": "Z-M", "price": "25"})
    assert Garment.objects.get().price == 20
    published({"sku": "Z-S", "price": "22"}, {"sku": "Z-M", "price": "25"})
    assert Garment.objects.get().price == 22


def test_naming_or_renaming_a_colour_keeps_the_garment(published):
    published(*tee(""))
    first = Garment.objects.get()
    assert published(*tee("Red"), *tee("White")).created_count == 1
    for _ in range(2):
        assert published(*tee("Ivory", price="25")).created_count == 0
    first.refresh_from_db()
    assert (first.colour, first.price, Garment.objects.count()) == ("Ivory", 25, 2)


def test_a_made_up_sku_never_takes_another_garments(published):
    published(row("tee-red", name="Another thing"))
    reds = [cells | {"colour": "Red"} for cells in SIZED]
    assert published(*reds).created_count == 1
    assert published(*reds).created_count == 0
    assert (get("tee-red").name, len(on_sale())) == ("Another thing", 2)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_two_waiting_uploads_leave_the_newer_price_and_stock(staged, published, order):
    published(row("A", stock="1"))
    batches = [
        staged(row("A", price="30", stock="0", colour="Red"), row("B", price="10")),
        staged(row("A", stock="1"), row("B", price="12")),
    ]
    for number in order:
        publish(batches[number])
    assert (get("A").price, get("A").colour, get("B").price) == (40, "Red", 12)
    assert on_sale() == ["A", "B"]


def test_a_later_file_overtakes_only_what_it_speaks_of(staged, published):
    published(*SIZED)
    waiting = staged(*(cells | {"price": "25", "stock": "3"} for cells in SIZED))
    published({"sku": "TEE-S", "size": "S", "stock": "1"})
    published({"sku": "TEE-S", "stock": "0"})
    publish(waiting)
    assert Garment.objects.values_list("price", "sizes").get() == (25, "M")
    assert Variant.objects.count() == 2


def test_a_waiting_upload_is_counted_anew_when_another_is_published(staged, published):
    published(row("A"))
    first, second = staged(row("A", price="30")), staged(row("A"))
    publish(first)
    assert second.entries.get().kind == "changed"
    publish(second)
    assert (second.updated_count, second.row_counts["unchanged"]) == (1, 0)


def test_a_garment_that_staff_once_published_returns_after_being_retired(published):
    published(row("A"), row("B", status="draft"), row("C"))
    correct_garment(garment=get("B"), values={"status": "published"})
    correct_garment(garment=get("C"), values={"status": "retired"})
    published(row("A"), whole=True)
    assert on_sale() == ["A"]
    published(row("B"), row("C"))
    assert on_sale() == ["A", "B"]


@pytest.mark.parametrize(
    "cells", [{"stock": "5"}, {"price": "9"}, {"name": "Piece B", "stock": "5"}]
)
def test_a_stock_list_neither_republishes_nor_publishes(staged, published, cells):
    published(row("A"), row("B"))
    published(row("A"), whole=True)
    staged(row("C"))
    published({"sku": "B"} | cells, {"sku": "C"} | cells)
    assert on_sale() == ["A"]


@pytest.mark.parametrize(
    "bad", ["B,Piece B,soon", "B,Piece, B,40", "1.2E+11,Piece B,40"], ids=["cell", "shifted", "sku"]
)
def test_a_bad_row_never_retires_its_garment(published, tmp_path, bad):
    published(*map(row, "ABC"))
    batch = stage(write(tmp_path / "all.csv", f"sku,name,price\nA,Piece A,40\n{bad}\n"))
    make_live(batch=batch, is_whole_catalogue=True)
    assert (on_sale(), batch.row_counts["left_out"]) == (["A", "B"], 1)


def test_a_size_goes_when_it_is_dropped_but_not_when_its_row_is_bad(published):
    published(*SIZED)
    published(SIZED[0], SIZED[1] | {"price": "soon"})
    assert Garment.objects.get().sizes == "S|M"
    published(SIZED[0])
    published({"sku": "TEE-M", "stock": "4"})
    assert Garment.objects.get().sizes == "S"
    published(*SIZED)
    assert (Garment.objects.get().sizes, Variant.objects.count()) == ("S|M", 2)


def test_a_price_follows_the_sizes_in_stock_up_and_down(published):
    published(SIZED[0], SIZED[1] | {"price": "26"})
    for stock, price in (("0", 26), ("1", 20)):
        published({"sku": "TEE-S", "stock": stock})
        assert Garment.objects.get().price == price


def test_a_sale_ends_when_the_file_said_it_would(published):
    ends = timezone.now() + timedelta(days=2)
    published(row("A", **{"sale price": "30", "sale ends": ends.isoformat()}))
    for days, prices in ((-1, (30, 40)), (1, (40, None))):
        with time_machine.travel(ends + timedelta(days=days)):
            tasks.end_sales()
        assert (get("A").price, get("A").former_price) == prices


def test_links_follow_the_shops_address_in_waiting_uploads_too(staged, published):
    published(row("A"), row("B", link="https://shop.example.org/B"))
    waiting = staged(row("A", link="http://www.shop.example/a?size=M"), row("C"))
    move_links(old_address="https://shop.example/", new_address="https://new.example/shop")
    assert get("A").link == "https://new.example/shop/A"
    publish(waiting)
    assert [get(sku).link for sku in "ABC"] == [
        "https://new.example/shop/a?size=M",
        "https://shop.example.org/B",
        "https://new.example/shop/C",
    ]


def test_an_older_upload_does_not_bring_back_what_a_newer_one_retired(staged, published):
    published(row("A"), row("B"))
    older = staged(row("B", price="30"))
    published(row("A"), whole=True)
    publish(older)
    assert on_sale() == ["A"]


def test_three_uploads_published_newest_first_leave_the_newest_word(staged, published):
    published(*SIZED)
    oldest, middle = (staged(*(cells | {"price": p} for cells in SIZED)) for p in ("21", "22"))
    published(SIZED[0] | {"price": "23"})
    publish(middle)
    publish(oldest)
    assert Garment.objects.values_list("price", "sizes").get() == (23, "S")
