"""Every way of changing a price or stock reaches the record, and the marks follow."""

from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.attributes import Mark
from catalog.corrections import correct_garment, correct_variant
from catalog.marks import marked
from catalog.models import Garment, Variant, VariantHistory
from catalog.snapshot import current_snapshot
from tests.uploading import garment_row


@pytest.fixture
def publish(published, time_machine):
    time_machine.move_to(timezone.now())
    return published


def marks():
    """By sku, checking that search and the pages agree."""
    snapshot, garments = current_snapshot(), list(Garment.objects.all())
    for mark in Mark:
        found = set(snapshot.ids[marked(mark, snapshot)])
        assert found == {garment.pk for garment in garments if mark in garment.marks}
    return {garment.sku: garment.marks for garment in garments if garment.marks}


def back():
    histories = VariantHistory.objects.exclude(back_at=None)
    return sorted(histories.values_list("variant__garment__sku", "variant__size"))


def size_row(size, **cells):
    return garment_row(f"A-{size}", product="A", name="Shirt", size=size, **cells)


def test_a_first_import_is_not_new_and_later_garments_are_for_a_while(publish, time_machine):
    publish(garment_row("A"), garment_row("B", former_price="50"))
    assert marks() == {"B": [Mark.REDUCED]}
    assert not VariantHistory.objects.exists()
    publish(garment_row("A"), garment_row("C"))
    assert marks() == {"B": [Mark.REDUCED], "C": [Mark.NEW]}
    time_machine.shift(timedelta(days=22))
    assert marks() == {"B": [Mark.REDUCED]}


def test_the_whole_catalogue_after_a_trial_file_is_not_new(publish):
    publish(garment_row("A"))
    publish(*(garment_row(f"B{number}") for number in range(51)))
    assert marks() == {}


def test_a_cut_shows_our_own_former_price_for_thirty_days(publish, time_machine):
    publish(garment_row("A"), garment_row("B"))
    publish(garment_row("A", price="24", former_price="90"))
    correct_garment(garment=Garment.objects.get(sku="B"), values={"price": 30})
    assert [garment.was_price for garment in Garment.objects.all()] == [40, 40]
    time_machine.shift(timedelta(days=31))
    assert marks() == {"A": [Mark.REDUCED]}


def test_a_cheaper_size_coming_back_is_no_reduction(publish):
    publish(size_row("S", price="20", quantity="0"), size_row("M", quantity="2"))
    correct_variant(variant=Variant.objects.get(size="S"), values={"quantity": 3})
    assert (Garment.objects.get().price, marks()) == (20, {})
    assert [size for _, size in back()] == ["S"]


def test_quantities_leave_no_record(publish):
    for quantity in "321":
        publish(garment_row("A", quantity=quantity))
    assert not VariantHistory.objects.exists()


def test_a_further_size_is_back_but_a_first_size_is_not(publish):
    publish(size_row("S"), garment_row("B"))
    publish(size_row("S"), size_row("M"), garment_row("B", sizes="S|M"))
    assert [size for _, size in back()] == ["M"]


def test_what_a_file_leaves_out_for_days_comes_back(publish, time_machine):
    rows = [garment_row(sku) for sku in "ABC"]
    publish(*rows)
    publish(rows[0], whole=True)
    publish(*rows[:2])
    time_machine.shift(timedelta(days=2))
    publish(*rows)
    assert back() == [("C", "")]
