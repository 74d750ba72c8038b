import pytest
from django.urls import reverse

from catalog.vision.indexer import index_catalogue
from recommender.models import PhotoLike
from stylist.storefront.own_photos.collection import remove_own_photo
from stylist.storefront.own_photos.models import OwnPhoto
from tests.conftest import client_of
from tests.factories import make_shopper
from tests.outfits import stock_shop
from tests.vision import jpeg, make_pictured_garment, picture


@pytest.fixture
def own(shopper):
    stock_shop(genders=["Female"])
    attributes = {"item": ["Bottom"], "style": ["Skirt"], "colour": ["Green"]}
    return OwnPhoto.objects.create(
        like=PhotoLike.objects.create(shopper=shopper, attributes=attributes)
    )


def test_an_uploaded_photo_leads_to_outfits_around_it(shopper_client, real_model):
    stock_shop(genders=["Female"])
    make_pictured_garment(picture("blue jeans"), item="Bottom")
    index_catalogue()
    url = reverse("outfit_from_photo")

    response = shopper_client.post(url, {"photo": jpeg(picture("red dress"))}, follow=True)

    assert "Your own red" in response.text
    for board in response.context["boards"]:
        assert {"Shoes"} <= {g.item for g in board.garments} <= {"Shoes", "Bag", "Outerwear"}


def test_the_page_says_why_photos_are_off(shopper_client):
    assert "turned off" in shopper_client.get(reverse("outfit_from_photo")).text


def test_only_its_owner_can_build_on_a_photo(own, shopper_client):
    query = {"own": own.like_id}
    assert "Your own green skirt" in shopper_client.get(reverse("outfits"), query).text
    assert client_of(make_shopper().user).get(reverse("outfits"), query).status_code == 404


def test_a_saved_outfit_outlives_the_photo_that_it_was_built_on(own, shopper_client):
    board = shopper_client.get(reverse("outfits"), {"own": own.like_id}).context["boards"][0]
    data = {"number": 1, "own": own.like_id, "piece": [g.pk for g in board.garments]}
    shopper_client.post(reverse("change_outfit"), data | {"action": "save"})
    assert "Your own" in shopper_client.get(reverse("saved_outfits")).text
    remove_own_photo(photo=own)
    page = shopper_client.get(reverse("saved_outfits")).text
    assert board.garments[0].name in page
    assert "Your own green skirt" in page
    assert "You deleted its photo" in page
    assert "Restyle" not in page
    stale = shopper_client.post(reverse("change_outfit"), data | {"action": "restyle"})
    assert "You have deleted the photo" in stale.text
