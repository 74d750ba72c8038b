from importlib import import_module

from django.apps import apps

from recommender.models import PhotoLike
from recommender.outfits.models import Outfit

migration = import_module("recommender.outfits.migrations.0003_own_nouns_and_new_fit")


def test_outfits_that_were_saved_on_a_photo_gain_its_words(shopper):
    like = PhotoLike.objects.create(shopper=shopper, attributes={"colour": ["Green"]})
    Outfit.objects.create(shopper=shopper, signature="a", own_garment=like)
    Outfit.objects.create(shopper=shopper, signature="b")
    migration.name_own_garments(apps, None)
    assert [outfit.own_noun for outfit in Outfit.objects.order_by("pk")] == ["green piece", ""]
