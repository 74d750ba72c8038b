from datetime import timedelta

import pytest
from django.utils import timezone

from recommender.feedback import (
    record_feedback,
    record_feedback_in_bulk,
    record_purchases,
    undo_feedback,
)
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


def buy(shopper, garment, bought):
    record_purchases(latest={(shopper.pk, garment.pk): bought})
    return Feedback.objects.values_list("verdict", "origin", "bought_at", "bought_size").first()


def test_a_purchase_is_a_like_until_it_is_refunded(shopper):
    garment, at = make_garment(), timezone.now()
    assert buy(shopper, garment, (at, "M")) == (1, "purchase", at, "M")
    earlier = at - timedelta(days=9)
    assert buy(shopper, garment, (earlier, "S")) == (1, "purchase", earlier, "S")
    assert buy(shopper, garment, None) is None


@pytest.mark.parametrize("verdict", [1, -1])
def test_a_shoppers_own_verdict_outlasts_an_older_purchase_and_its_refund(shopper, verdict):
    garment, at = judge(shopper, verdict, origin=Origin.RATE), timezone.now() - timedelta(days=9)
    assert buy(shopper, garment, (at, "M")) == (verdict, "rate", at, "M")
    assert buy(shopper, garment, None) == (verdict, "rate", None, "")


def test_an_undated_purchase_keeps_the_time_it_was_first_heard_of(shopper):
    garment = judge(shopper, -1, origin=Origin.RATE)
    first = buy(shopper, garment, (None, ""))
    assert first[:2] == (-1, "rate")
    assert first[2] is not None
    assert buy(shopper, garment, (None, "")) == first


def test_undoing_the_like_of_a_purchase_keeps_the_purchase(shopper):
    garment, at = make_garment(), timezone.now()
    buy(shopper, garment, (at, "M"))
    undo_feedback(shopper=shopper, garment=garment)
    assert buy(shopper, garment, (at, "M")) == (0, "purchase", at, "M")


def said(shopper):
    return list(shopper.feedback.values_list("verdict", "origin", "at"))


@pytest.mark.parametrize("later", [[1], [-1], [1, -1]])
def test_taking_a_verdict_back_leaves_the_pass_that_it_replaced(shopper, later):
    garment = judge(shopper, 0, origin=Origin.SHEET)
    the_pass = said(shopper)
    for verdict in later:
        record_feedback(shopper=shopper, garment=garment, verdict=verdict, origin=Origin.RATE)
    undo_feedback(shopper=shopper, garment=garment)
    assert said(shopper) == the_pass
    undo_feedback(shopper=shopper, garment=garment)
    assert said(shopper) == []


def test_a_refund_leaves_the_pass_that_the_purchase_replaced(shopper):
    garment, at = judge(shopper, 0, origin=Origin.SHEET), timezone.now()
    assert buy(shopper, garment, (at, "M")) == (1, "purchase", at, "M")
    assert buy(shopper, garment, None) == (0, "sheet", None, "")
