from decimal import Decimal

import pytest
from django.db import IntegrityError
from django.utils import timezone

from catalog.models import Garment
from core.bulk import insert_rows, update_rows

pytestmark = pytest.mark.django_db

FIELDS = ["sku", "import_key", "price"]


def prices():
    return dict(Garment.objects.values_list("sku", "price"))


def test_values_and_defaults_come_back_as_the_orm_would_have_written_them():
    values = {
        "name": "Tab\t, line\n, \\N, 100% and ’",
        "price": Decimal("19.90"),
        "photos": [{"size": "¾", "in_stock": False}],
        "in_stock": False,
        "published_at": timezone.now(),
        "batch": None,
    }
    Garment.objects.create(sku="orm", import_key="orm", **values)
    insert_rows(Garment, ["sku", "import_key", *values], [("bulk", "bulk", *values.values())])
    by_orm, in_bulk = Garment.objects.order_by("pk").values()
    assert {field for field in by_orm if by_orm[field] != in_bulk[field]} == {"id", *FIELDS[:2]}


@pytest.mark.parametrize(
    ("options", "written", "expected"),
    [
        ({}, 1, {"A": 5, "B": 5, "C": 1}),
        ({"update": ["price"]}, 3, {"A": 1, "B": 9, "C": 1}),
        (
            {"update": ["price"], "only_if": "excluded.price > old.price"},
            2,
            {"A": 5, "B": 9, "C": 1},
        ),
    ],
)
def test_a_row_that_exists_is_skipped_or_overwritten(options, written, expected):
    insert_rows(Garment, FIELDS, [("A", "a", 5), ("B", "b", 5)])
    rows = [("A", "a", 1), ("B", "b", 9), ("C", "c", 1)]
    assert insert_rows(Garment, FIELDS, rows, unique=["sku"], **options) == written
    assert prices() == expected


def test_a_failing_row_undoes_the_whole_call():
    with pytest.raises(IntegrityError):
        insert_rows(Garment, FIELDS, [("A", "a", 1), ("A", "b", 1)])
    assert prices() == {}


def test_rows_are_updated_by_their_primary_key():
    insert_rows(Garment, FIELDS, [("A", "a", 5), ("B", "b", 5)])
    assert update_rows(Garment, ["price"], [(None, Garment.objects.get(sku="B").pk)]) == 1
    assert prices() == {"A": 5, "B": None}
