from datetime import timedelta

from django.utils import timezone

from catalog.models import Garment
from recommender.bulk_picks import Candidates, suggest_in_bulk
from recommender.feedback import record_feedback, record_purchases
from recommender.models import Origin
from recommender.suggestions import taste_of
from tests.factories import make_garment


def judge(shopper, verdict, count=1, origin=Origin.SHEET, **fields):
    """Give a verdict on new garments, and return the last."""
    for _ in range(count):
        garment = make_garment(**fields)
        record_feedback(shopper=shopper, garment=garment, verdict=verdict, origin=origin)
    return garment


def order(shopper, *garments, days_ago=0, size=""):
    bought = timezone.now() - timedelta(days=days_ago), size
    record_purchases(latest={(shopper.pk, garment.pk): bought for garment in garments})


def buy(shopper, count=1, *, days_ago=0, size="", **fields):
    """Order new garments, and return the last."""
    garments = [make_garment(**fields) for _ in range(count)]
    order(shopper, *garments, days_ago=days_ago, size=size)
    return garments[-1]


def on_page(shopper, count=50):
    return [suggestion.garment for suggestion in taste_of(shopper).suggest(count)]


def in_mail(shopper, count=50):
    picks = suggest_in_bulk(shopper_ids=[shopper.pk], candidates=Candidates(), count=count)
    return [Garment.objects.get(pk=pick.garment_id) for pick in picks.get(shopper.pk, [])]
