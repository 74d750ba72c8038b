"""What is new and reduced: on cards, in Browse, and at the top of "For you"."""

from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.models import Garment
from tests.uploading import garment_row


@pytest.fixture
def shop(published, shopper_client, time_machine):
    time_machine.move_to(timezone.now())
    published(*(garment_row(sku) for sku in "ABC"))
    liked = Garment.objects.get(sku="A")
    shopper_client.post(f"/garments/{liked.pk}/verdict/", {"answer": "liked"})


def test_browse_shows_marks_and_filters_by_them(shop, published, shopper_client):
    assert "?show=sale" not in shopper_client.get("/browse/").text
    published(garment_row("B", price="30"), garment_row("D"))
    for show, sku, mark in [("sale", "B", "Reduced"), ("new", "D", "New")]:
        page = shopper_client.get("/browse/", {"show": show})
        assert [garment.sku for garment, _ in page.context["cards"]] == [sku]
        assert f'<span class="mark">{mark}</span>' in page.text
        assert ("£40</s>" in page.text) == (show == "sale")


def test_for_you_opens_with_what_changed_since_the_last_visit(
    shop, published, shopper_client, time_machine
):
    def visit(**later):
        time_machine.shift(timedelta(**later))
        page = shopper_client.get("/for-you/")
        shopper_client.post("/for-you/seen/")
        changes = page.context["changes"]
        assert all(page.text.count(f'id="like-{pk}"') == 1 for pk in changes.garment_ids)
        return [garment.sku for garment, _ in (*changes.liked, *changes.new)]

    assert visit(minutes=1) == []
    published(garment_row("A", price="30"), garment_row("B", price="30"), garment_row("D"))
    assert visit(days=1) == visit(minutes=5) == ["A", "D"]
    assert "Down from £40 to £30" in shopper_client.get("/for-you/").text
    assert visit(days=1) == []
