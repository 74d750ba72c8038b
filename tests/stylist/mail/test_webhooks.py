"""Providers' reports, signed as each provider signs them."""

import hashlib
import hmac
import json
from base64 import b64encode
from datetime import timedelta

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from stylist.customers.consent import Choice, choose_mail, current_choice, give_consent
from stylist.customers.models import Subscription
from tests.factories import make_user
from tests.stylist.mail.helpers import send_weekly

pytestmark = pytest.mark.filterwarnings("ignore::anymail.exceptions.AnymailWarning")

TO, KEY = "ADA@example.com", "made-up"
POSTAL_KEY = rsa.generate_private_key(65537, 1024)
NO_USER = "550 5.1.1 The account that you tried to reach does not exist"
FULL = "552 5.2.2 The mailbox is full"
SPAM_BLOCK = "550 5.7.1 Mail from 10.5.1.1 is blocked"


def mac(data, digest="sha256"):
    return hmac.digest(KEY.encode(), data.encode(), digest)


def signature_headers(provider, body):
    if provider == "amazon_ses":
        return {"X-Amz-Sns-Message-Type": "Notification", "X-Amz-Sns-Message-Id": "1"}
    if provider == "mailersend":
        return {"Signature": mac(body).hex()}
    if provider == "mandrill":
        signed = mac(f"https://hook.example/mandrill_events{body}", "sha1")
        return {"X-Mandrill-Signature": b64encode(signed).decode()}
    if provider == "postal":
        signed = POSTAL_KEY.sign(body.encode(), padding.PKCS1v15(), hashes.SHA1())
        return {"X-Postal-Signature": b64encode(signed).decode()}
    now = int(timezone.now().timestamp())
    signed = b64encode(mac(f"1.{now}.{body}")).decode()
    return {"Svix-Id": "1", "Svix-Timestamp": str(now), "Svix-Signature": f"v1,{signed}"}


@pytest.fixture
def report(settings, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    public = POSTAL_KEY.public_key().public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    settings.ANYMAIL = {
        "WEBHOOK_SECRET": "hook:secret",
        "MAILERSEND_SIGNING_SECRET": KEY,
        "MAILGUN_WEBHOOK_SIGNING_KEY": KEY,
        "MANDRILL_WEBHOOK_KEY": KEY,
        "MANDRILL_WEBHOOK_URL": "https://hook.example/",
        "POSTAL_WEBHOOK_KEY": b64encode(public).decode(),
        "RESEND_SIGNING_SECRET": f"whsec_{b64encode(KEY.encode()).decode()}",
        "UNISENDER_GO_API_KEY": KEY,
    }

    def post(provider, event, secret="hook:secret"):
        body = json.dumps(event)
        if provider == "unisender_go":
            body = body.replace(KEY, hashlib.md5(body.encode()).hexdigest())
        headers = signature_headers(provider, body)
        headers["Authorization"] = f"Basic {b64encode(secret.encode()).decode()}"
        client, url = Client(enforce_csrf_checks=True), reverse("mail_webhook", args=[provider])
        if provider == "mandrill":
            return client.post(url, {"mandrill_events": body}, headers=headers)
        return client.post(url, body, content_type="application/json", headers=headers)

    return post


def amazon(kind, **details):
    event = {"notificationType": kind, kind.lower(): details}
    now = timezone.now() + timedelta(days=365)
    notice = {"Type": "Notification", "MessageId": "1", "Timestamp": now.isoformat()}
    return "amazon_ses", notice | {"Message": json.dumps(event)}


def amazon_bounce(kind):
    recipients = [{"emailAddress": TO}]
    return amazon("Bounce", bounceType=kind, bounceSubType="General", bouncedRecipients=recipients)


def amazon_complaint(kind):
    recipients = [{"emailAddress": TO}]
    return amazon("Complaint", complaintFeedbackType=kind, complainedRecipients=recipients)


def brevo(event, reason=""):
    return "brevo", {"event": event, "email": TO, "reason": reason}


def mailersend(kind):
    return "mailersend", {"type": f"activity.{kind}", "data": {"type": kind, "recipient": TO}}


def mailgun(reason, answer="", severity="permanent"):
    event = {"event": "failed", "severity": severity, "reason": reason, "recipient": TO}
    return "mailgun", {
        "signature": {"timestamp": "1", "token": "t", "signature": mac("1t").hex()},
        "event-data": event | {"delivery-status": {"message": answer}},
    }


def mailjet(error, is_hard):
    return "mailjet", [{"event": "bounce", "email": TO, "error": error, "hard_bounce": is_hard}]


def mailtrap(event, answer):
    details = {"email": TO, "timestamp": 4e9, "message_id": "1", "response": answer}
    return "mailtrap", {"events": [{"event": event, **details}]}


def mandrill(event, answer):
    return "mandrill", [{"event": event, "msg": {"email": TO, "diag": f"smtp;{answer}"}}]


def postal(answer):
    return "postal", {"payload": {"status": "HardFail", "output": answer, "message": {"to": TO}}}


def postmark(kind, **details):
    return "postmark", {"RecordType": "Bounce", "Type": kind, "Email": TO, **details}


def resend(kind):
    bounce = {"type": kind, "message": "The recipient's provider sent a bounce message."}
    return "resend", {"type": "email.bounced", "data": {"to": [TO], "bounce": bounce}}


def sendgrid(event, **details):
    return "sendgrid", [{"event": event, "email": TO, **details}]


def sparkpost(bounce_class):
    event = {"type": "bounce", "bounce_class": str(bounce_class), "raw_rcpt_to": TO}
    return "sparkpost", [{"msys": {"message_event": event}}]


def unisender(cause):
    event = {"status": "hard_bounced", "email": TO, "delivery_info": {"delivery_status": cause}}
    return "unisender_go", {"auth": KEY, "event_name": "transactional_email_status", **event}


REPORTS = {
    "given": [
        amazon_bounce("Transient"),
        amazon_bounce("Undetermined"),
        amazon_complaint("not-spam"),
        brevo("soft_bounce"),
        brevo("blocked"),
        brevo("hard_bounce", SPAM_BLOCK),
        mailersend("soft_bounced"),
        mailgun("espblock"),
        mailgun("old"),
        mailgun("generic", SPAM_BLOCK),
        mailgun("bounce", FULL),
        mailgun("generic", NO_USER, "temporary"),
        mailjet("quota exceeded", False),
        mailjet("sender blocked", True),
        mailtrap("bounce", SPAM_BLOCK),
        mandrill("soft_bounce", FULL),
        postal(SPAM_BLOCK),
        postmark("SoftBounce"),
        postmark("SpamNotification"),
        postmark("VirusNotification"),
        resend("Transient"),
        resend("Undetermined"),
        sendgrid("bounce", type="blocked"),
        sendgrid("bounce", type="bounce", status="5.7.1"),
        sendgrid("dropped", reason="Spam Content"),
        *map(sparkpost, (1, 20, 22, 25, 51)),
        unisender("err_spam_rejected"),
    ],
    "bounced": [
        amazon_bounce("Permanent"),
        brevo("hard_bounce", NO_USER),
        ("sendinblue", brevo("invalid_email")[1]),
        mailersend("hard_bounced"),
        mailgun("bounce"),
        mailgun("generic", NO_USER),
        mailgun("suppress-bounce"),
        mailjet("user unknown", True),
        mailtrap("bounce", NO_USER),
        mandrill("hard_bounce", NO_USER),
        postal(NO_USER),
        postmark("HardBounce"),
        postmark(None, RecordType="SubscriptionChange", SuppressionReason="HardBounce"),
        resend("Permanent"),
        sendgrid("bounce", type="bounce", status="5.1.1", reason=NO_USER),
        sendgrid("dropped", reason="Bounced Address"),
        sparkpost(10),
        unisender("err_user_unknown"),
    ],
    "complained": [
        amazon_complaint("abuse"),
        mailgun("suppress-complaint"),
        postmark("SpamComplaint"),
        sendgrid("spamreport"),
    ],
    "unsubscribed": [
        brevo("unsubscribe"),
        mailgun("suppress-unsubscribe"),
        sendgrid("dropped", reason="Unsubscribed Address"),
    ],
}


@pytest.mark.parametrize(
    ("consent", "event"),
    [
        pytest.param(consent, event, id=f"{consent}-{event[0]}")
        for consent, events in REPORTS.items()
        for event in events
    ],
)
def test_only_a_lasting_fault_of_the_address_or_a_no_stops_mail(db, report, consent, event):
    give_consent(user=make_user(TO.lower()), origin="signup")
    assert report(*event).status_code == 200
    assert Subscription.objects.get().consent == consent


def test_a_repeated_report_does_not_undo_a_later_yes(ada, report, time_machine):
    bounce = postmark("HardBounce", BouncedAt=(timezone.now() + timedelta(minutes=1)).isoformat())
    assert [report(*bounce).status_code for _ in range(2)] == [200, 200]
    assert send_weekly().total == 0

    time_machine.move_to(timezone.now() + timedelta(hours=1))
    choose_mail(user=ada, choice=Choice.ALL, origin="settings")
    report(*bounce)
    assert current_choice(ada) == Choice.ALL


def test_webhooks_need_the_secret_and_the_signature_and_are_off_without_one(ada, report, settings):
    assert report(*postmark("HardBounce"), secret="hook:wrong").status_code == 400
    assert report("nobody", {}).status_code == 404
    settings.ANYMAIL["RESEND_SIGNING_SECRET"] = f"whsec_{b64encode(b'another').decode()}"
    assert report(*resend("Permanent")).status_code == 400
    settings.ANYMAIL = {}
    assert report(*postmark("HardBounce")).status_code == 404
    assert current_choice(ada) == Choice.ALL
