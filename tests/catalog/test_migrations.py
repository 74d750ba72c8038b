"""The shapes that release 0.1.0 stored, beyond those in the shop of tests/released."""

import json
from importlib import import_module
from types import SimpleNamespace

import pytest

from catalog.batches.publish import make_live
from catalog.models import Batch, Entry
from tests.factories import make_garment

variants_of = import_module("catalog.migrations.0005_fill_variants").variants_of
draft_of = import_module("catalog.migrations.0007_fill_drafts").draft_of


def listed(**in_stock):
    return [{"sku": f"T-{size}", "size": size, "in_stock": flag} for size, flag in in_stock.items()]


@pytest.mark.parametrize(
    ("in_stock", "sizes", "stored", "expected"),
    [
        (False, "", [], [("T", "", False)]),
        (True, "S|M", [], [("T", "S", True), ("T", "M", True)]),
        (True, "M", listed(S=True, M=False), [("T-S", "S", False), ("T-M", "M", True)]),
        (True, "S", listed(S=False) + listed(S=True), [("T-S", "S", False), ("T-S", "S", True)]),
        (False, "S", listed(S=True), [("T-S", "S", False)]),
        (
            True,
            "",
            listed(S=False, M=False),
            [("T-S", "S", False), ("T-M", "M", False), ("", "", True)],
        ),
    ],
)
def test_variants_show_what_the_garment_showed(in_stock, sizes, stored, expected):
    garment = {"sku": "T", "in_stock": in_stock, "sizes": sizes, "listed_sizes": stored}
    assert variants_of(garment) == expected


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"price": "30.00"}, {"price": 30, "sizes": "S|M"}),
        ({"in_stock": False}, {"in_stock": False}),
        (
            {"sizes": "L", "variants": listed(M=False, L=True), "price": "45"},
            {"sizes": "L", "price": 45},
        ),
        ({"colour": "Red", "sources": {"colour": "text"}, "name": "Red top"}, {"colour": "Red"}),
        ({"status": "draft", "photos": ["ab"]}, {"status": "draft", "photos": ["ab"]}),
        ({"name": "Top"}, {"audience": "children"}),
    ],
)
def test_a_change_that_waited_in_review_is_made_on_publishing(changes, expected):
    garment = make_garment(sku="T", sizes="S|M", audience="children")
    old = SimpleNamespace(
        listed_sizes=listed(S=True, M=True), status="published", audience="children"
    )
    waited = SimpleNamespace(changes=changes, garment=old, kind="changed", is_arrival=False)
    batch = Batch.objects.create(state="review")
    flags = ("is_arrival", "is_hidden", "is_suggestible", "in_stock", "has_photo", "has_link")
    Entry.objects.create(
        batch=batch,
        garment=garment,
        draft=json.dumps(draft_of(waited)),
        **dict.fromkeys(flags, False),
    )
    make_live(batch=batch, is_whole_catalogue=False)
    garment.refresh_from_db()
    assert {field: getattr(garment, field) for field in expected} == expected
