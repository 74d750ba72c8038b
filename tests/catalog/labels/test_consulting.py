import json
import threading
import time
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from catalog.labels import tasks
from catalog.labels import teach as teaching
from catalog.labels.consultations import consult, request_consultation
from catalog.labels.endpoint_prompts import Nonsense, read_description, read_yes_or_no
from catalog.labels.models import Consultation, Label
from catalog.photos import store_photo
from recommender.models import Feedback
from tests.factories import make_garment
from tests.labels import examples, no_labels, shown_on, stock  # noqa: F401
from tests.services import HOST
from tests.vision import jpeg

# ruff: noqa: F811

MERGED = "Nautical pieces that suit a breezy quayside."
BORDERLINE = {"name": "Deck shirt", "keyword": "Stripe", "colour": "Blue"}


def sensible(prompt):
    if "Merge them" in prompt:
        return MERGED
    if "yes or no" in prompt:
        return "Yes." if "Deck shirt A" in prompt else "No, it is not."
    return "Garments that suit the seaside well."


class Handler(BaseHTTPRequestHandler):
    """Replies with what the server's `reply` makes of the prompt: text, a raw body or a status."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.seen.append({"path": self.path, "headers": self.headers, "body": body})
        reply = self.server.reply(body)
        status, content = (reply, b"{}") if isinstance(reply, int) else (200, reply)
        if isinstance(content, str):
            content = json.dumps({"choices": [{"message": {"content": content}}]}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(settings):
    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        server.seen, server.reply, server.handle_error = [], sensible, lambda *_: None
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        settings.STYLIST_LLM_URL = f"http://{HOST}:{server.server_port}/v1"
        settings.STYLIST_LLM_MODEL = "tiny"
        yield server
        server.shutdown()


@pytest.fixture
def doubtful(stock):
    return [make_garment(**BORDERLINE | {"name": f"Deck shirt {letter}"}) for letter in "AB"]


@pytest.fixture
def label(stock, doubtful):
    for garment in stock["sea"]:
        garment.description = f"Style {garment.sku}."  # so that the rounds' prompts differ
        garment.save()
    verdicts = examples(yes=stock["sea"][:6], no=stock["city"][:6])
    return teaching.teach_label(name="Coastal", verdicts=verdicts, description="For the seaside.")


def run(label):
    consultation = request_consultation(label=label)
    assert consult(consultation=consultation)
    label.refresh_from_db()
    return consultation


def test_three_rounds_are_merged_and_then_only_unsure_garments_judged(
    server, stock, doubtful, label
):
    consultation = run(label)
    assert label.description == f"For the seaside. {MERGED}"
    assert (consultation.calls, consultation.answered, consultation.problems) == (6, 2, [])
    assert all("Deck shirt" in r["body"] and MERGED in r["body"] for r in server.seen[4:])
    assert shown_on("Coastal") == {*stock["sea"], doubtful[0]}


def test_no_question_is_sent_twice(server, label):
    run(label)
    label.opinions.all().delete()
    again = run(label)
    assert (again.calls, again.answered, len(server.seen)) == (0, 2, 6)


def test_staff_outrank_the_model(server, doubtful, label):
    teaching.edit_description(label=label, description="For the seaside, say we.")
    assert run(label).answered == 2
    assert label.description == "For the seaside, say we."
    teaching.give_verdict(label=label, garment_id=doubtful[0].pk, applies=False)
    assert doubtful[0] not in shown_on("Coastal")


def test_the_budget_holds_across_a_workers_death(server, settings, label):
    settings.STYLIST_LLM_CALLS = 5
    request_consultation(label=label).claim()
    tasks.sweep()
    assert not server.seen
    Consultation.objects.update(calls=3, leased_until=timezone.now() - timedelta(seconds=1))
    tasks.sweep()
    assert len(server.seen) == 2
    assert Consultation.objects.get().problems == ["The budget of 5 calls is spent."]


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (lambda _: "Banana", "the reply is neither yes nor no ('Banana')"),
        (lambda _: "\0\ud800", "is not a short description"),
        (lambda _: b"<html>", "not a chat completion"),
        (lambda _: b'{"choices": []}', "not a chat completion"),
        (lambda _: b'{"choices": [{"message": {"content": 7}}]}', "not a chat completion"),
        (lambda _: 500, "status 500"),
        (lambda _: time.sleep(1) or "Yes", "no reply in 0.3 seconds"),
    ],
)
def test_a_failing_endpoint_leaves_the_local_verdicts(server, settings, label, reply, problem):
    settings.STYLIST_LLM_TIMEOUT = 0.3 if "seconds" in problem else 30
    before, server.reply = (shown_on("Coastal"), label.description), reply
    consultation = run(label)
    assert problem in " ".join(consultation.problems)
    assert consultation.calls == 5
    assert (shown_on("Coastal"), label.description) == before


def test_staff_see_the_problems_as_text(server, label, staff_client):
    server.reply = lambda _: "<b>Hm</b>"
    page = staff_client.post(f"/staff/labels/{label.pk}/consult/", follow=True)
    tasks.sweep()
    assert "Asking the language model" in page.text
    page = staff_client.get(f"/staff/labels/{label.pk}/")
    assert "the local verdict stands" in page.text
    assert "&lt;b&gt;Hm" in page.text


def test_a_new_batch_asks_only_about_its_own_unsure_garments(server, label):
    run(label)
    label.opinions.all().delete()
    arrival = make_garment(**BORDERLINE | {"name": "Deck shirt A2"}, published_at=timezone.now())
    tasks.sweep()
    tasks.sweep()
    assert [opinion.garment for opinion in label.opinions.all()] == [arrival]
    assert len(server.seen) == 7


def test_only_the_catalogue_and_the_named_key_are_sent(
    server, settings, monkeypatch, shopper, doubtful, label
):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-another-program")
    Feedback.objects.create(shopper=shopper, garment=doubtful[0], verdict=1, origin="sheet")
    doubtful[0].photos = [store_photo(jpeg(Image.new("RGB", (64, 64))))]
    doubtful[0].save()
    run(label)
    sent = " ".join(f"{request['headers']} {request['body']}" for request in server.seen)
    assert not any(word in sent for word in (shopper.user.email, "another-program", "image_url"))

    settings.STYLIST_LLM_PHOTOS, settings.STYLIST_LLM_KEY = True, "ours"
    label.opinions.all().delete()
    run(label)
    assert "data:image/jpeg;base64," in server.seen[-1]["body"]
    assert server.seen[-1]["headers"]["Authorization"] == "Bearer ours"
    assert server.seen[-1]["path"] == "/v1/chat/completions"


def test_a_label_deleted_while_it_waits_is_forgotten(server, label):
    request_consultation(label=label)
    teaching.delete_label(label=label)
    tasks.sweep()
    assert not server.seen
    assert not Label.objects.exists()


@pytest.mark.parametrize(
    ("reply", "answer"),
    [("yes", True), ("**No**", False), (" Answer: YES.", True), ("No, it is too dark.", False)],
)
def test_answers_are_read_through_their_decoration(reply, answer):
    assert read_yes_or_no(reply) is answer


@pytest.mark.parametrize("reply", ["", "No idea", "Yes or no", "Yesterday", "Nope?", "yes/no"])
def test_other_replies_are_nonsense(reply):
    with pytest.raises(Nonsense):
        read_yes_or_no(reply)


@given(st.lists(st.text("ab *#.:!-\n1", max_size=8), min_size=5, max_size=30).map(" ".join))
def test_a_description_is_one_line_of_sentences_or_nonsense(reply):
    try:
        description = read_description(reply)
    except Nonsense:
        return
    assert description.endswith(".")
    assert not set(description) & set("*#\n")
