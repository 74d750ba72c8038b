import io
from zipfile import ZipFile

import pytest
from django.core.files.storage import storages
from django.urls import reverse
from PIL import Image, ImageDraw

from catalog.vision.indexer import ready_tagger
from recommender.models import PhotoLike
from recommender.suggestions import taste_of
from stylist.accounts.personal_data import export_account
from stylist.customers.membership import delete_account
from stylist.storefront.own_photos import collection
from stylist.storefront.own_photos.models import OwnPhoto
from tests.conftest import client_of
from tests.factories import make_garment, make_shopper
from tests.vision import jpeg, picture

CAMERA_MAKE = 0x010F


@pytest.fixture
def own(shopper_client, real_model):
    ready_tagger()
    exif, file = Image.Exif(), io.BytesIO()
    exif[CAMERA_MAKE] = "Ada's phone"
    picture("red dress").save(file, "JPEG", exif=exif)
    file.seek(0)
    shopper_client.post(reverse("own_photos"), {"photo": file})
    return OwnPhoto.objects.get()


def test_a_photo_is_tagged_and_counts_as_a_like(own, shopper):
    make_garment(item="Top", colour="Grey")
    dress = make_garment(item="Dress", colour="Red")
    assert own.like.attributes["item"] == ["Dress"]
    taste = taste_of(shopper)
    assert taste.has_likes and taste.snapshot.ids[taste.scores.argmax()] == dress.pk


def test_only_its_owner_sees_or_changes_it(own, shopper_client, staff_client, client):
    url = reverse("own_photo", args=[own.pk])
    response = shopper_client.get(url)
    content = b"".join(response.streaming_content)
    assert Image.open(io.BytesIO(content)).format == "JPEG" and b"Ada's phone" not in content
    assert "no-store" in response["Cache-Control"]

    other = client_of(make_shopper().user)
    assert other.get(url).status_code == 404
    assert url not in other.get(reverse("own_photos")).text
    for name in ("untag_own_photo", "remove_own_photo"):
        assert other.post(reverse(name, args=[own.pk])).status_code == 404
    assert client.get(url).status_code == staff_client.get(url).status_code == 302


def test_a_wrong_tag_and_then_the_photo_can_be_removed(own, shopper_client):
    shopper_client.post(reverse("untag_own_photo", args=[own.pk]), {"attribute": "colour"})
    assert PhotoLike.objects.get().attributes.keys() == own.like.attributes.keys() - {"colour"}
    shopper_client.post(reverse("remove_own_photo", args=[own.pk]))
    assert not PhotoLike.objects.exists() and not storages["private"].exists(own.file.name)


def test_it_is_in_the_data_download_and_goes_with_the_account(own, shopper):
    assert own.file.name in ZipFile(export_account(shopper.user)).namelist()
    delete_account(user=shopper.user)
    assert not storages["private"].exists(own.file.name)


def test_the_number_of_photos_is_limited(own, shopper_client, monkeypatch):
    monkeypatch.setattr(collection, "MOST_PHOTOS", 1)
    response = shopper_client.post(reverse("own_photos"), {"photo": jpeg(picture("tan bag"))})
    assert "Remove one to add another" in response.text and OwnPhoto.objects.count() == 1


def test_a_blank_picture_or_a_page_of_text_is_not_taken_for_a_garment(shopper_client, real_model):
    ready_tagger()
    blank, page = (Image.new("RGB", (400, 400), "white") for _ in range(2))
    ImageDraw.Draw(page).text(
        (20, 20), "Two pints of milk and a loaf\n" * 15, "black", font_size=20
    )
    for image in (blank, page):
        response = shopper_client.post(reverse("own_photos"), {"photo": jpeg(image)})
        assert "could not make out a garment" in response.text
    assert not PhotoLike.objects.exists()
