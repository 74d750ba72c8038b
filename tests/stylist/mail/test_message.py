"""A message's raw bytes, read back by the standard library's parser."""

import email.policy
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from catalog.models import Garment
from stylist.mail.delivery.mime import as_bytes
from stylist.mail.delivery.outcomes import SENT
from stylist.mail.delivery.smtp import SmtpTransport
from stylist.mail.messages.message import Message, Sender, one_line
from stylist.mail.messages.prerendered import placeholder
from stylist.mail.runner import finish_mailing
from stylist.shop.models import Shop
from tests.stylist.mail.helpers import announce, send_weekly

SENDER = Sender("Hem & Co", "hello@hem.example")
HEADERS = {"From", "To", "Subject", "Date", "Message-ID", "Auto-Submitted", "MIME-Version"}
hostile = st.lists(
    st.text(max_size=30)
    | st.sampled_from(
        ["\r\nBcc: eve@example.com", "=?utf-8?q?x?=", "\n.\n", "--=_stylist", "x" * 90]
    )
).map("".join)


def parse(raw):
    return email.message_from_bytes(raw, policy=email.policy.default)


@given(subject=hostile, text=hostile, html=hostile.filter(bool))
def test_any_words_arrive_as_they_were_written(subject, text, html):
    raw = as_bytes(Message(SENDER, "ada@example.com", subject, text, html))

    parsed = parse(raw)
    assert set(parsed) <= HEADERS | {"Content-Type"}
    assert parsed.get("Subject", "").strip() == one_line(subject)
    for subtype, body in (("plain", text), ("html", html)):
        assert parsed.get_body([subtype]).get_content().replace("\r", "") == body.replace("\r", "")
    assert raw.isascii()
    assert raw.count(b"\n") == raw.count(b"\r") == raw.count(b"\r\n")
    assert max(map(len, raw.splitlines())) < 998


@given(name=st.text(min_size=1, max_size=60))
def test_the_shops_name_cannot_change_the_sender(name):
    raw = as_bytes(Message(Sender(name, "hello@hem.example"), "ada@example.com", "Hi", "Hi"))
    assert [address.addr_spec for address in parse(raw)["From"].addresses] == ["hello@hem.example"]


def test_a_line_with_only_a_dot_does_not_end_the_message(smtp):
    text = "before\n.\n..after\n"
    transport = SmtpTransport()
    assert transport.send(Message(SENDER, "ada@bücher.example", "Dots", text)) == SENT
    transport.close()

    [mail] = smtp.received
    assert mail.recipient == "ada@xn--bcher-kva.example"
    assert mail.body().split() == text.split()


def test_a_long_unsubscribe_header_is_whole_on_the_wire(ada, smtp, settings):
    settings.STYLIST_URL = f"https://{'very-long-name.' * 12}example.com"
    send_weekly()

    lines = smtp.received[0].raw.decode("ascii").split("\r\n")
    [header] = [line for line in lines if line.startswith("List-Unsubscribe:")]
    assert header.startswith(f"List-Unsubscribe: <{settings.STYLIST_URL}/m/")
    assert header.endswith("/unsubscribe/>")
    assert "List-Unsubscribe-Post: List-Unsubscribe=One-Click" in lines


def test_mail_carries_the_shop_and_the_garment(ada, smtp):
    Shop(
        pk=1,
        name="Hem, Søm & Co",
        accent="#123456",
        currency="EUR",
        logo=b"png",
        reply_to="help@hem.example",
        postal_address="1 High Street",
        privacy_link="https://hem.example/privacy",
    ).save()
    jumper = {
        "name": "Aran knit",
        "style": "Jumper",
        "price": Decimal("59.5"),
        "photos": ["a" * 32],
    }
    Garment.objects.update(price=jumper["price"])  # so that it is as good a match as any
    finish_mailing(mailing=announce(jumper))

    [mail] = smtp.received
    reason = ada.mailed_garments.get().reason
    assert mail.message["From"].addresses[0].display_name == "Hem, Søm & Co"
    assert mail.message["Reply-To"] == "help@hem.example"
    for part in (mail.body("plain"), mail.body("html")):
        for fact in ("Aran knit", "€59.50", "1 High Street", "/privacy"):
            assert fact in part
    assert "utm_medium=email" in mail.body("plain")
    assert reason and reason[1:] in mail.body("plain")
    for fact in (
        "#123456",
        Shop.current().logo_url,
        f"http://testserver/photos/{'a' * 32}/mail.jpg",
    ):
        assert fact in mail.body("html")
    assert placeholder("").encode()[:12] not in mail.raw


def test_a_garments_name_stays_text(ada, smtp):
    name = '<b>"Bold"</b> {{ token }} {garment}\r\nBcc: eve@example.com'
    finish_mailing(mailing=announce({"name": name, "link": "javascript:alert(1)"}))

    [mail] = smtp.received
    assert "Bcc" not in mail.message
    assert one_line(name) in mail.message["Subject"]
    assert one_line(name) in mail.body("plain")
    assert "&lt;b&gt;" in mail.body("html")
    assert "<b>" not in mail.body("html")
    assert "javascript:" not in mail.body("html")
