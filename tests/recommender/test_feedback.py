from datetime import timedelta

import pytest
from django.utils import timezone

from recommender.feedback import record_feedback, record_feedback_in_bulk, undo_feedback
from recommender.models import Feedback, Origin
from tests.factories import make_garment
from tests.recommender.helpers import judge, on_page

OUTCOMES = [(1, 0, 1), (-1, 0, -1), (0, 1, 1), (0, -1, -1), (1, -1, -1), (-1, 1, 1)]


@pytest.mark.parametrize(("first", "second", "kept"), OUTCOMES)
def test_a_later_verdict_wins_unless_it_is_a_pass(shopper, first, second, kept):
    garment = judge(shopper, first)
    record_feedback(shopper=shopper, garment=garment, verdict=second, origin=Origin.RATE)
    assert Feedback.objects.get().verdict == kept


@pytest.mark.parametrize(("first", "second", "kept"), OUTCOMES)
def test_the_same_holds_within_one_import(shopper, first, second, kept):
    pair, now = (shopper.pk, make_garment().pk), timezone.now()
    record_feedback_in_bulk(rows=[(*pair, first, now), (*pair, second, now)], origin=Origin.IMPORT)
    assert Feedback.objects.get().verdict == kept


@pytest.mark.parametrize(("verdict", "origin"), [(-1, "rate"), (1, "rate"), (0, "purchase")])
def test_an_old_purchase_replaces_only_a_pass(shopper, verdict, origin):
    garment = judge(shopper, verdict, origin=Origin.RATE)
    purchase = (shopper.pk, garment.pk, 1, timezone.now() - timedelta(days=300))
    record_feedback_in_bulk(rows=[purchase], origin=Origin.PURCHASE)
    assert Feedback.objects.get().origin == origin


def test_undoing_lets_a_garment_be_suggested_again(shopper):
    garment = judge(shopper, -1)
    assert on_page(shopper) == []
    undo_feedback(shopper=shopper, garment=garment)
    assert on_page(shopper) == [garment]
