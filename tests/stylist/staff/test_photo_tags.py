from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from catalog.sources import STAFF
from catalog.vision.models import Guess, Indexing, TaggerFit
from tests.factories import make_garment

QUEUE = "/staff/tags/"


def make_guess(attribute="colour", value="Red", confidence=0.5):
    return Guess.objects.create(
        garment=make_garment(), attribute=attribute, value=value, confidence=confidence
    )


def settle(client, guess, **fields):
    url = reverse("staff_settle_tag", args=[guess.pk])
    return client.post(url, fields, headers={"HX-Request": "true"}).text


def test_the_queue_is_least_sure_first_and_can_be_narrowed(staff_client):
    likely, doubtful = make_guess(confidence=0.8), make_guess("fit", "Slim", 0.2)
    assert list(staff_client.get(QUEUE).context["page"]) == [doubtful, likely]
    assert list(staff_client.get(QUEUE, {"attribute": "colour"}).context["page"]) == [likely]


@pytest.mark.parametrize(("fields", "colour"), [({}, "Pink"), ({"blank": ""}, "")])
def test_an_answer_is_staffs_own_word(staff_client, fields, colour):
    guess = make_guess()
    settle(staff_client, guess, value="Pink", **fields)
    guess.garment.refresh_from_db()
    assert (guess.garment.colour, guess.garment.sources) == (colour, {"colour": STAFF})
    assert "settled meanwhile" in settle(staff_client, guess, value="Blue")


def test_an_impossible_answer_is_refused(staff_client):
    guess = make_guess("gender", "Female")
    assert "Choose from" in settle(staff_client, guess, value="Teapot")
    assert Guess.objects.exists()


def test_the_page_shows_progress_then_a_failure_that_can_be_retried(staff_client, no_model):
    Indexing.objects.create(
        pk=1,
        step="Downloading the model",
        done=200,
        total=812,
        leased_until=timezone.now() + timedelta(minutes=1),
    )
    assert 'value="200" max="812"' in staff_client.get(reverse("staff_model")).text
    Indexing.objects.update(step="", error="No route", retry_at=timezone.now() + timedelta(hours=1))
    assert "No route" in staff_client.get(QUEUE).text
    staff_client.post(reverse("staff_model_retry"))
    assert Indexing.objects.get().retry_at is None


def test_precision_is_given_only_with_enough_labels(staff_client):
    row = {"attribute": "item", "labelled": 200, "right": 180, "sure": 100, "sure_and_right": 97}
    TaggerFit.objects.create(report=[row, row | {"attribute": "fit", "labelled": 3}])
    text = staff_client.get(QUEUE).text
    assert text.count("97%") == text.count("Too few labels") == 1
