"""The like, dislike and unsubscribe links, followed from a real mail with no login."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from recommender.models import Feedback, Origin, Verdict
from stylist.customers.consent import Choice, current_choice
from stylist.mail.messages.links import token_for
from tests.factories import make_garment
from tests.stylist.mail.helpers import link_in, send_weekly


@pytest.fixture
def mail(ada, mailoutbox):
    send_weekly()
    return mailoutbox[0]


@pytest.fixture
def stranger():
    return Client(enforce_csrf_checks=True)


@pytest.mark.parametrize(
    ("label", "verdict"), [("I like it", Verdict.LIKED), ("Not for me", Verdict.DISLIKED)]
)
def test_a_verdict_is_recorded_only_by_the_button(ada, mail, stranger, label, verdict):
    from_mail = Feedback.objects.filter(origin=Origin.MAIL)
    assert stranger.get(link_in(mail.body, label)).status_code == 200
    assert not from_mail.exists()

    stranger.post(link_in(mail.body, label))
    top_pick = ada.mailed_garments.get(rank=0).garment_id
    assert from_mail.values_list("garment", "verdict").get() == (top_pick, verdict)
    assert "_auth_user_id" not in stranger.session


def test_a_link_cannot_rate_what_was_not_mailed(ada, mail, stranger):
    other = reverse("mail_like", args=[token_for(ada.pk), make_garment().pk])
    assert stranger.post(other).status_code == 404


def test_opening_the_unsubscribe_link_changes_nothing(ada, mail, stranger):
    assert "Unsubscribe</button>" in stranger.get(link_in(mail.body, "Unsubscribe")).text
    assert current_choice(ada) == Choice.ALL


def test_one_click_unsubscribe(ada, mail, stranger):
    url = mail.extra_headers["List-Unsubscribe"].strip("<>")
    for _ in range(2):
        assert stranger.post(url, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert current_choice(ada) == Choice.NONE


@pytest.mark.parametrize("choice", [Choice.WEEKLY, Choice.PAUSE])
def test_a_shopper_can_ask_for_less_instead(ada, mail, stranger, choice):
    stranger.post(link_in(mail.body, "Unsubscribe"), {"choice": choice})
    assert current_choice(ada) == choice


@pytest.mark.parametrize("choice", [Choice.ALL, Choice.WEEKLY, Choice.PAUSE, "nonsense"])
def test_a_forwarded_link_cannot_subscribe_anyone(ada, mail, stranger, choice):
    url = link_in(mail.body, "Unsubscribe")
    stranger.post(url)
    stranger.post(url, {"choice": choice})
    assert current_choice(ada) == Choice.NONE


def test_an_altered_link_is_refused(ada, stranger):
    _, signature = token_for(ada.pk + 1).split(".")
    assert stranger.post(reverse("unsubscribe", args=[f"{ada.pk}.{signature}"])).status_code == 404
    assert current_choice(ada) == Choice.ALL


def test_links_outlive_time_and_a_change_of_key(ada, mail, stranger, settings, time_machine):
    time_machine.move_to(timezone.now() + timedelta(days=3650))
    settings.SECRET_KEY_FALLBACKS, settings.SECRET_KEY = [settings.SECRET_KEY], "a new key"
    stranger.post(link_in(mail.body, "Unsubscribe"))
    assert current_choice(ada) == Choice.NONE


def test_the_form_of_links_that_have_been_sent_is_kept(db, stranger, settings):
    settings.SECRET_KEY = "the key of an old shop"
    page = stranger.get("/m/987654.PTGrmxmSiqPsfJ78IxzvTugu_rNSB5ESqOz0OlC9c-k/unsubscribe/")
    assert "has been deleted" in page.text


def test_a_deleted_account_gets_a_friendly_page(ada, mail, stranger):
    ada.delete()
    page = stranger.post(link_in(mail.body, "I like it"))
    assert (page.status_code, "has been deleted" in page.text) == (200, True)
