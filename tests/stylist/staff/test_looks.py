import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from recommender.outfits.models import Look, OutfitFit
from recommender.outfits.reactions import react_to_outfit
from tests.outfits import stock_shop


@pytest.fixture
def pair(db):
    stock = stock_shop(genders=["Female"])
    return [stock["Female", "Blue shirt"], stock["Female", "Black jeans"]]


def build(client, garments):
    data = {"name": "Friday", "piece": [garment.pk for garment in garments]}
    return client.post(reverse("staff_build_look"), data, follow=True)


def upload(client, content, name="looks.csv"):
    file = SimpleUploadedFile(name, content.encode())
    return client.post(reverse("staff_looks"), {"file": file}, follow=True)


def test_a_built_look_is_listed_learned_from_and_can_be_deleted(
    pair, staff_client, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        assert "Friday" in build(staff_client, pair).text
    assert OutfitFit.objects.get().look_count == 1
    staff_client.post(reverse("staff_delete_look", args=[Look.objects.get().pk]))
    assert not Look.objects.exists()


def test_a_look_that_is_too_small_or_already_there_is_refused(pair, staff_client):
    assert "needs from 2" in build(staff_client, pair[:1]).text
    build(staff_client, pair)
    assert "already a look" in build(staff_client, pair[::-1]).text


def test_the_builder_offers_what_goes_with_the_look_first(pair, staff_client):
    def choices(**query):
        response = staff_client.get(reverse("staff_build_look"), {"piece": pair[0].pk, **query})
        return [garment for garment, _ in response.context["choices"]]

    assert choices()[0].colour == "Blue"
    assert "Top" not in [garment.item for garment in choices()[:10]]
    assert choices(q="black JEANS") == [pair[1]]
    assert {garment.item for garment in choices(item="Bag")} == {"Bag"}


def test_an_uploaded_file_adds_its_looks_and_lists_its_bad_rows(pair, staff_client):
    page = upload(staff_client, f"look,sku\na,{pair[0].sku}\na,{pair[1].sku}\na,<b>").text
    assert set(Look.objects.get().garments.all()) == set(pair)
    assert "No garment is &#x27;&lt;b&gt;" in page


def test_a_file_of_something_else_is_refused(pair, staff_client):
    assert "no look column" in upload(staff_client, "email,age\na,1").text


def test_the_admin_shows_looks_and_outfits(pair, shopper, staff_client):
    build(staff_client, pair)
    outfit = react_to_outfit(shopper=shopper, garment_ids=[g.pk for g in pair], is_saved=True)
    for name, pk in (("look", Look.objects.get().pk), ("outfit", outfit.pk)):
        assert staff_client.get(reverse(f"admin:outfits_{name}_changelist")).status_code == 200
        assert (
            "Blue shirt"
            in staff_client.get(reverse(f"admin:outfits_{name}_change", args=[pk])).text
        )
