"""Sending through each provider's API, played by a server on loopback."""

import base64
import email
import json
import os
import socketserver
import ssl
import threading
from contextlib import closing
from email.header import decode_header, make_header
from urllib.parse import unquote_plus

import pytest
from django.core.management import CommandError, call_command

from stylist.mail.account_mail import queue_mail, send_account_mail
from stylist.mail.delivery.transports import new_transport, send_message
from stylist.mail.mailings import start_weekly
from stylist.mail.messages.message import Message, Sender
from stylist.mail.models import AccountMail, Mailing
from stylist.mail.runner import work_on_mailings
from stylist.shop.models import Shop
from tests.services import HOST, free_port
from tests.stylist.mail.helpers import send_weekly, states
from tests.stylist.mail.provider import ACCEPTED, TO, Provider, point_at

pytestmark = pytest.mark.filterwarnings("ignore::anymail.exceptions.AnymailWarning")

SHOP = "Café Zoë & Söhne – Кафе одежды на углу улицы"
UNSUBSCRIBE = f"https://stylist.shop.example/m/1.{'x' * 43}/unsubscribe/"
MESSAGE = Message(
    Sender(SHOP, "hello@shop.example", "help@shop.example"),
    *(TO, "Für dich", "Plain words", "<p>Rich words</p>", UNSUBSCRIBE),
)


@pytest.fixture(autouse=True)
def no_other_host(monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def provider(settings):
    with Provider() as server:

        def play(name, *answer):
            point_at(settings, name, server.url)
            server.answer = answer or ACCEPTED[name]
            return server

        yield play


def send():
    with closing(new_transport()) as transport:
        return send_message(transport, MESSAGE)


def amazon(status, code):
    return "amazon_ses", status, {"message": "No."}, {"x-amzn-ErrorType": code}


def mailjet(status):
    errors = [{"ErrorCode": "send-0008", "StatusCode": status, "ErrorMessage": "Not allowed."}]
    return "mailjet", status, {"Messages": [{"Status": "error", "Errors": errors}]}


def mandrill(name):
    return "mandrill", 500, {"status": "error", "code": -1, "name": name, "message": "No."}


def postal(code, status="error"):
    return "postal", 200, {"status": status, "data": {"code": code, "message": "No."}}


def postmark(code, words="No."):
    return "postmark", 422, {"ErrorCode": code, "Message": words}


@pytest.mark.parametrize("name", sorted(ACCEPTED.keys() - {"amazon_ses"}))
def test_a_provider_gets_both_parts_the_headers_and_the_shops_name_unencoded(provider, name):
    server = provider(name)
    assert send().result.name == "SENT"
    [body] = server.requests
    text = unquote_plus(body.decode()) if name == "mailgun" else str(json.loads(body))
    for words in ("Café Zoë", "Кафе одежды", "Plain words", "Rich words", UNSUBSCRIBE, "One-Click"):
        assert words in text


def test_amazon_gets_a_whole_message_with_the_unsubscribe_link_on_one_line(provider):
    server = provider("amazon_ses")
    assert send().result.name == "SENT"
    raw = base64.b64decode(json.loads(server.requests[0])["Content"]["Raw"]["Data"])
    assert f"List-Unsubscribe: <{UNSUBSCRIBE}>".encode() in raw
    sender = make_header(decode_header(email.message_from_bytes(raw)["From"]))
    assert str(sender) == f"{SHOP} <hello@shop.example>"


def test_commas_and_quotes_stay_in_the_shops_name(provider, ada):
    Shop.change(name='Zoë, "Bea" <& Co>')
    server = provider("mailjet")
    send_weekly()
    assert json.loads(server.requests[0])["Globals"]["From"]["Name"] == 'Zoë, "Bea" <& Co>'


ANSWERS = {
    "BLOCKED": [
        amazon(400, "SendingPausedException"),
        amazon(403, "UnrecognizedClientException"),
        ("brevo", 402, {"code": "not_enough_credits"}),
        ("mailgun", 401, "Forbidden"),
        ("mailgun", 200, "Mailgun Magnificent API"),
        mailjet(403),
        ("mailjet", 401, {"ErrorCode": "mj-0015", "StatusCode": 401}),
        mandrill("Invalid_Key"),
        postal("InvalidServerAPIKey"),
        postmark(405),
        ("resend", 403, {"name": "validation_error"}),
        ("sendgrid", 401, {"errors": [{"message": "Maximum credits exceeded"}]}),
    ],
    "REFUSED": [
        amazon(400, "MessageRejected"),
        ("brevo", 400, {"code": "invalid_parameter"}),
        ("mailersend", 202, {"warnings": [{"type": "ALL_SUPPRESSED", "recipients": []}]}),
        ("mailgun", 400, {"message": "Sandbox domains are for tests."}),
        mailjet(400),
        mailjet(200),
        ("mailtrap", 200, {"success": False, "errors": ["No."]}),
        mandrill("ValidationError"),
        ("mandrill", 200, [{"email": TO, "status": "rejected", "reject_reason": "unsigned"}]),
        postal("NoRecipients"),
        postal(None, "parameter-error"),
        postmark(300, "Invalid 'To' address, in words that Anymail cannot read."),
        ("sendgrid", 400, {"errors": [{"message": "No."}]}),
        ("sparkpost", 420, {"errors": [{"code": "2102"}]}),
        ("unisender_go", 200, {"emails": [], "failed_emails": {TO: "temporary_unavailable"}}),
    ],
    "BAD_ADDRESS": [
        ("mandrill", 200, [{"email": TO, "status": "invalid"}]),
        postmark(300, f"Invalid 'To' address: '{TO}'."),
        postmark(406, f"Found inactive addresses: {TO}. Inactive recipients are..."),
    ],
    "DEFERRED": [
        amazon(429, "TooManyRequestsException"),
        mailjet(429),
        ("postmark", 429, {}),
        ("sendgrid", 503, "Down for now"),
    ],
    "UNKNOWN": [
        amazon(500, "InternalFailure"),
        ("brevo", 200, "A proxy’s page"),
        ("mailgun", 502, "Bad gateway"),
        mandrill("GeneralError"),
        ("mandrill", 500, "A proxy’s page"),
        ("postal", 200, {}),
        ("postmark", 500, {}),
    ],
}


@pytest.mark.parametrize(
    ("result", "answer"),
    [
        pytest.param(result, answer, id=f"{result}-{answer[0]}-{answer[1]}")
        for result, answers in ANSWERS.items()
        for answer in answers
    ],
)
def test_a_providers_answer_decides_what_became_of_the_message(provider, result, answer):
    server = provider(*answer)
    outcome = send()
    assert (outcome.result.name, len(server.requests)) == (result, 1)
    assert outcome.detail and TO not in outcome.detail


@pytest.fixture(params=["postmark", "amazon_ses"])
def name(request):
    """One provider for each of the two HTTP clients."""
    return request.param


@pytest.fixture
def tls(certificate):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    return context


def test_a_provider_that_is_not_listening_was_never_reached(settings, name):
    point_at(settings, name, f"http://{HOST}:{free_port()}/")
    assert send().result.name == "UNREACHABLE"


@pytest.mark.parametrize("reply", [b"", b"This is not TLS.\r\n"])
def test_a_failed_handshake_sent_nothing(settings, name, reply):
    with socketserver.TCPServer((HOST, 0), lambda client, *_: client.sendall(reply)) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        point_at(settings, name, f"https://{HOST}:{server.server_address[1]}/")
        assert send().result.name == "UNREACHABLE"


def test_an_untrusted_certificate_blocks_the_mail(settings, name, tls):
    with Provider(tls) as server:
        point_at(settings, name, server.url)
        assert (send().result.name, server.requests) == ("BLOCKED", [])


@pytest.mark.parametrize("reply", [b"", b"This is not TLS.\r\n"])
def test_a_connection_that_breaks_after_the_request_is_unknown(
    settings, monkeypatch, name, certificate, tls, reply
):
    for variable in ("REQUESTS_CA_BUNDLE", "AWS_CA_BUNDLE"):
        monkeypatch.setenv(variable, str(certificate))
    with Provider(tls) as server:
        server.answer = lambda client: os.write(client.fileno(), reply)
        point_at(settings, name, server.url)
        assert (send().result.name, len(server.requests)) == ("UNKNOWN", 1)


def test_a_key_with_a_line_break_is_not_quoted_back(provider, settings):
    provider("postmark")
    settings.ANYMAIL["POSTMARK_SERVER_TOKEN"] = "secret\n"
    outcome = send()
    assert outcome.result.name == "BLOCKED" and "secret" not in outcome.detail


def test_a_missing_api_key_pauses_the_mailing(ada, provider, settings):
    provider("postmark")
    del settings.ANYMAIL["POSTMARK_SERVER_TOKEN"]
    start_weekly()
    work_on_mailings()
    assert "POSTMARK_SERVER_TOKEN" in Mailing.objects.get().problem


def test_a_refusal_that_raises_nothing_is_not_counted_as_sent(ada, provider):
    provider(*mailjet(400))
    queue_mail(to=TO, subject="Your code", text="ABC123")
    send_account_mail()
    assert send_weekly().failed == 1
    assert AccountMail.objects.get().state == "failed"
    assert "Not allowed" in AccountMail.objects.get().note


@pytest.mark.parametrize(
    "answer", [amazon(400, "SendingPausedException"), postmark(405), postmark(9999)]
)
def test_a_fault_in_the_account_leaves_everyone_owed(crowd, provider, answer):
    provider(*answer)
    with pytest.raises(CommandError, match="paused"):
        call_command("send_weekly")
    assert set(states().values()) == {"pending"}

    provider(answer[0])
    assert send_weekly().sent == 6
