import html
import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from catalog.models import Garment
from catalog.sources import PHOTO, STAFF
from catalog.vision.model_files import model_files
from catalog.vision.models import Guess, Indexing, TaggerFit
from catalog.vision.tagging import review_queue
from catalog.vision.tagging.current import METHOD
from tests.factories import make_garment

QUEUE = "/staff/tags/"


def make_guess(attribute="colour", value="Red", confidence=0.5):
    return Guess.objects.create(
        garment=make_garment(), attribute=attribute, value=value, confidence=confidence
    )


def settle(client, guess, **fields):
    url = reverse("staff_settle_tag", args=[guess.garment_id, guess.attribute])
    return client.post(url, fields, headers={"HX-Request": "true"}).text


def test_the_queue_is_least_sure_first_and_can_be_narrowed(staff_client):
    likely, doubtful = make_guess(confidence=0.8), make_guess("fit", "Slim", 0.2)
    assert staff_client.get(QUEUE).context["page"].guesses == [doubtful, likely]
    assert staff_client.get(QUEUE, {"attribute": "colour"}).context["page"].guesses == [likely]


def test_next_shows_the_cards_that_follow_those_just_answered(staff_client, monkeypatch):
    monkeypatch.setattr(review_queue, "PAGE_SIZE", 2)
    make_guess("fit", "Slim", 0.9)
    guesses = [make_guess() for _ in range(4)]
    first = staff_client.get(QUEUE, {"attribute": "colour"})
    settle(staff_client, guesses[0], value="Red")
    [link] = re.findall(r'href="([^"]*)" rel="next"', first.text)
    second = staff_client.get(QUEUE + html.unescape(link))
    assert second.context["page"].guesses == guesses[2:] and 'rel="next"' not in second.text


@pytest.mark.parametrize("after", ["", "x", "1_2", "nan_1_1", "0_" + "9" * 30 + "_0"])
def test_a_mangled_link_still_gives_a_page(staff_client, after):
    guess = make_guess()
    assert staff_client.get(QUEUE, {"after": after}).context["page"].guesses == [guess]


@pytest.mark.parametrize(("fields", "colour"), [({}, "Pink"), ({"blank": ""}, "")])
def test_an_answer_is_staffs_own_word(staff_client, fields, colour):
    guess = make_guess()
    settle(staff_client, guess, value="Pink", **fields)
    guess.garment.refresh_from_db()
    assert (guess.garment.colour, guess.garment.sources) == (colour, {"colour": STAFF})
    assert not Guess.objects.exists()


def test_an_answer_counts_although_the_tagger_has_filled_the_value_meanwhile(staff_client):
    guess = make_guess()
    Garment.objects.update(colour="Red", sources={"colour": PHOTO})
    Guess.objects.all().delete()
    assert "Colour: Pink." in settle(staff_client, guess, value="Pink")
    assert Garment.objects.values_list("colour", "sources").get() == ("Pink", {"colour": STAFF})


def test_an_answer_about_a_discarded_garment_says_so(staff_client):
    guess = make_guess()
    Garment.objects.all().delete()
    assert "discarded" in settle(staff_client, guess, value="Pink")


def test_without_scripts_an_answer_leads_back_to_the_same_page(staff_client):
    guess, place = make_guess(), "?attribute=colour&after=0.1_1_1"
    [action] = re.findall(r'action="([^"]*)" hx-post', staff_client.get(QUEUE + place).text)
    assert staff_client.post(html.unescape(action), {"value": guess.value}).url == QUEUE + place


def test_only_attributes_can_be_set(staff_client):
    url = reverse("staff_settle_tag", args=[make_garment().pk, "status"])
    assert staff_client.post(url, {"value": "retired"}).status_code == 404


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
    report = [row, row | {"attribute": "fit", "labelled": 3}]
    TaggerFit.objects.create(model=model_files().key, method=METHOD, report=report)
    text = staff_client.get(QUEUE).text
    assert text.count("97%") == text.count("Too few labels") == 1
