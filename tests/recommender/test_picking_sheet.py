import pytest
from django.utils import timezone

from benchmarks.synthetic import add_garments
from catalog.attributes import ATTRIBUTES
from catalog.models import Garment
from recommender.feedback import record_feedback_in_bulk, record_purchases
from recommender.models import Feedback, Origin
from recommender.picking_sheet import answer_sheet, sheet_of
from tests.factories import make_garment, make_shopper


@pytest.fixture
def catalogue(db):
    add_garments(400)


def values_shown(garments):
    return len({(a, value) for g in garments for a in ATTRIBUTES for value in g.values_of(a)})


def test_forty_products_from_the_shoppers_department_cover_widely(shopper, catalogue):
    sheet = Garment.objects.filter(pk__in=sheet_of(shopper))
    assert len({garment.product for garment in sheet}) == 40
    assert {garment.gender for garment in sheet} == {"Female", "Unisex"}
    offered = Garment.objects.exclude(gender="Male")
    assert values_shown(sheet) > 1.1 * values_shown(offered[::6][:40])


def test_the_sheet_stays_put_while_it_is_answered(shopper, catalogue):
    sheet = sheet_of(shopper)
    assert sheet_of(shopper) == sheet != sheet_of(make_shopper())
    answer_sheet(shopper=shopper, shown=sheet[:8], ticked=sheet[:2])
    add_garments(50, seed=1)
    shopper.refresh_from_db()
    assert sheet_of(shopper) == sheet


def test_a_garment_that_sells_out_is_replaced_at_the_end(shopper, catalogue):
    sheet = sheet_of(shopper)
    answer_sheet(shopper=shopper, shown=sheet[:8], ticked=[])
    Garment.objects.filter(pk=sheet[-2]).update(in_stock=False)
    *kept, added = sheet_of(shopper)
    assert kept == [*sheet[:-2], sheet[-1]]
    assert added not in sheet


def test_only_the_page_that_was_seen_is_judged_and_a_tick_can_be_taken_back(shopper, catalogue):
    first, second, *_ = sheet_of(shopper)
    stranger = Garment.objects.filter(gender="Male")[0].pk
    answer_sheet(shopper=shopper, shown=[first, second, stranger], ticked=[first, stranger])
    assert dict(Feedback.objects.values_list("garment", "verdict")) == {first: 1, second: 0}
    answer_sheet(shopper=shopper, shown=[first, second], ticked=[second])
    assert dict(Feedback.objects.values_list("garment", "verdict")) == {first: 0, second: 1}


@pytest.mark.parametrize("count", [0, 3])
def test_a_small_shop_shows_all_it_has(shopper, count):
    ids = [make_garment(product="One product").pk for _ in range(count)]
    assert sorted(sheet_of(shopper)) == ids


def test_unticking_takes_back_a_like_from_anywhere_and_nothing_else(shopper):
    liked, disliked, bought = shown = [make_garment().pk for _ in range(3)]
    answer_sheet(shopper=shopper, shown=[], ticked=[])
    now = timezone.now()
    given = [(shopper.pk, liked, 1, now), (shopper.pk, disliked, -1, now)]
    record_feedback_in_bulk(rows=given, origin=Origin.BROWSE)
    record_purchases(latest={(shopper.pk, bought): (now, "M")})
    answer_sheet(shopper=shopper, shown=shown, ticked=[])
    assert set(Feedback.objects.values_list("garment", "verdict", "bought_at")) == {
        (liked, 0, None),
        (disliked, -1, None),
        (bought, 0, now),
    }
