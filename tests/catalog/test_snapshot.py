import pytest

from catalog.models import Garment
from catalog.snapshot import current_snapshot
from core.bulk import update_rows
from tests.factories import make_garment

pytestmark = pytest.mark.django_db


def test_several_values_share_one_unit_and_a_blank_has_none():
    make_garment(gender="", item="", colour="Red|White")
    make_garment(gender="", item="", colour="Red")
    make_garment(gender="", item="")
    snapshot = current_snapshot()
    assert snapshot.values == [("colour", "Red"), ("colour", "White")]
    assert snapshot.matrix.toarray().tolist() == [[0.5, 0.5], [1, 0], [0, 0]]
    assert snapshot.having("colour", "White", "Unknown").tolist() == [True, False, False]


def test_it_is_kept_until_the_catalogue_changes():
    make_garment()
    before = current_snapshot()
    assert current_snapshot() is before
    newer = make_garment(in_stock=False)
    assert before.rows_of([newer.pk]).tolist() == [-1]
    assert current_snapshot().on_sale.tolist() == [True, False]


def test_an_empty_catalogue_has_a_snapshot():
    assert len(current_snapshot()) == 0
    assert current_snapshot().rows_of([1]).tolist() == [-1]


def test_every_way_of_writing_a_garment_shows_in_the_snapshot(db):
    garment = make_garment(price=1)
    writes = {
        2: lambda: Garment.objects.update(price=2),
        3: lambda: update_rows(Garment, ["price"], [(3, garment.pk)]),
        4: lambda: Garment(**Garment.objects.values().get() | {"price": 4}).save(),
        5: lambda: Garment.objects.bulk_update([Garment(pk=garment.pk, price=5)], ["price"]),
    }
    for price, write in writes.items():
        current_snapshot()
        write()
        assert current_snapshot().prices.tolist() == [price]
    Garment.objects.all().delete()
    assert not len(current_snapshot())


def test_a_write_that_changes_no_row_keeps_the_snapshot(db):
    before = current_snapshot()
    Garment.objects.filter(sku="none").update(price=2)
    assert current_snapshot() is before
