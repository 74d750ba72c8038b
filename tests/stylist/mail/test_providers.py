"""Sending through a provider's API, played by a server on loopback, and its webhooks."""

import base64
import json
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from stylist.customers.consent import Choice, choose_mail, current_choice
from stylist.customers.models import Subscription
from stylist.mail.mailings import start_weekly
from stylist.mail.models import Mailing
from stylist.mail.runner import work_on_mailings
from tests.services import HOST, free_port
from tests.stylist.mail.helpers import send_weekly, states


class Postmark(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.mails.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if self.server.status:
            self.send_response(self.server.status)
            self.end_headers()
            answer = {"ErrorCode": 0, "Message": "OK", "MessageID": "1", "To": "ada@example.com"}
            self.wfile.write(json.dumps(answer).encode())


@pytest.fixture
def provider(settings):
    with HTTPServer((HOST, 0), Postmark) as server:
        server.mails, server.status = [], 200
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        settings.MAIL_BACKEND = "anymail.backends.postmark.EmailBackend"
        settings.ANYMAIL = {
            "POSTMARK_SERVER_TOKEN": "token",
            "POSTMARK_API_URL": f"http://{HOST}:{server.server_port}/",
        }
        yield server
        server.shutdown()


def test_a_provider_gets_both_parts_and_the_unsubscribe_headers(ada, provider):
    assert send_weekly().sent == 1
    [mail] = provider.mails
    assert mail["To"] == ada.email
    assert "Unsubscribe" in mail["TextBody"] and "Unsubscribe" in mail["HtmlBody"]
    assert {header["Name"] for header in mail["Headers"]} == {
        "List-Unsubscribe",
        "List-Unsubscribe-Post",
    }


@pytest.mark.parametrize(
    ("status", "state", "mailing"),
    [
        (429, "pending", "running"),
        (401, "pending", "paused"),
        (400, "failed", "finished"),
        (500, "unknown", "finished"),
        (None, "unknown", "finished"),
    ],
)
def test_a_providers_answer_decides_the_state(ada, provider, status, state, mailing):
    provider.status = status
    start_weekly()
    work_on_mailings()
    assert (states()[ada.email], Mailing.objects.get().status) == (state, mailing)
    assert len(provider.mails) == 1


def test_a_provider_that_cannot_be_reached_is_tried_again(ada, provider, settings):
    settings.ANYMAIL["POSTMARK_API_URL"] = f"http://{HOST}:{free_port()}/"
    start_weekly()
    work_on_mailings()
    assert states() == {ada.email: "pending"}


def test_a_missing_api_key_pauses_the_mailing(ada, provider, settings):
    del settings.ANYMAIL["POSTMARK_SERVER_TOKEN"]
    start_weekly()
    work_on_mailings()
    assert "POSTMARK_SERVER_TOKEN" in Mailing.objects.get().problem


@pytest.fixture
def report(settings):
    settings.ANYMAIL = {"WEBHOOK_SECRET": "hook:secret"}
    at = (timezone.now() + timedelta(minutes=1)).isoformat()

    def post(kind, secret="hook:secret", provider="postmark"):
        event = {"RecordType": "Bounce", "Type": kind, "Email": "ADA@example.com", "BouncedAt": at}
        return Client(enforce_csrf_checks=True).post(
            reverse("mail_webhook", args=[provider]),
            event,
            content_type="application/json",
            headers={"Authorization": f"Basic {base64.b64encode(secret.encode()).decode()}"},
        )

    return post


@pytest.mark.parametrize(
    ("kind", "consent"),
    [("HardBounce", "bounced"), ("SpamComplaint", "complained"), ("SoftBounce", "given")],
)
def test_a_report_stops_mail_and_is_safe_to_receive_twice(ada, report, kind, consent):
    assert [report(kind).status_code for _ in range(2)] == [200, 200]
    assert Subscription.objects.get().consent == consent
    assert send_weekly().total == (consent == "given")


def test_a_repeated_report_does_not_undo_a_later_yes(ada, report, time_machine):
    report("HardBounce")
    time_machine.move_to(timezone.now() + timedelta(hours=1))
    choose_mail(user=ada, choice=Choice.ALL, origin="settings")
    report("HardBounce")
    assert current_choice(ada) == Choice.ALL


def test_webhooks_need_the_secret_and_are_off_without_one(ada, report, settings):
    assert report("HardBounce", secret="hook:wrong").status_code == 400
    assert report("HardBounce", provider="nobody").status_code == 404
    settings.ANYMAIL = {}
    assert report("HardBounce").status_code == 404
    assert current_choice(ada) == Choice.ALL
