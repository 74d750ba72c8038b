from catalog.models import Garment
from recommender.bulk_picks import Candidates, suggest_in_bulk
from recommender.feedback import record_feedback
from recommender.models import Origin
from recommender.suggestions import taste_of
from tests.factories import make_garment


def judge(shopper, verdict, count=1, origin=Origin.SHEET, **fields):
    """Give a verdict on new garments, and return the last."""
    for _ in range(count):
        garment = make_garment(**fields)
        record_feedback(shopper=shopper, garment=garment, verdict=verdict, origin=origin)
    return garment


def on_page(shopper, count=50):
    return [suggestion.garment for suggestion in taste_of(shopper).suggest(count)]


def in_mail(shopper, count=50):
    picks = suggest_in_bulk(shopper_ids=[shopper.pk], candidates=Candidates(), count=count)
    return [Garment.objects.get(pk=pick.garment_id) for pick in picks.get(shopper.pk, [])]
