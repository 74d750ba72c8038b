"""A message's bytes on the wire."""

import binascii
import secrets
from email.header import Header
from email.utils import formatdate
from functools import lru_cache

from django.core.mail.message import sanitize_address

from stylist.mail.messages.message import Message, Sender, one_line

# Quoted-printable never produces "=_", so no text can contain this boundary.
BOUNDARY = "=_stylist"


def as_bytes(message: Message) -> bytes:
    """The whole message in ASCII with CRLF line ends.

    The standard library's generator would cost more than all the rest of a delivery, and it
    folds a long List-Unsubscribe into a form that mail providers do not recognise.
    """
    headers = {
        "From": _named_address(message.sender),
        "To": wire_address(message.to),
        "Reply-To": message.sender.reply_to and wire_address(message.sender.reply_to),
        "Subject": _encode_words(message.subject),
        "Date": formatdate(),
        "Message-ID": f"<{secrets.token_hex(16)}@{_domain(message.sender)}>",
        **message.list_headers,
        "Auto-Submitted": "auto-generated",
        "MIME-Version": "1.0",
    }
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value)
    if not message.html:
        return head.encode("ascii") + _encode_part("plain", message.text)
    head += f'Content-Type: multipart/alternative; boundary="{BOUNDARY}"\r\n\r\n'
    parts = [_encode_part("plain", message.text), _encode_part("html", message.html)]
    divider = f"--{BOUNDARY}".encode()
    body = b"".join(divider + b"\r\n" + part for part in parts)
    return head.encode("ascii") + body + divider + b"--\r\n"


def wire_address(address: str) -> str:
    """The address with its domain in Punycode. Raises ValueError if SMTP cannot carry it."""
    mailbox, _, domain = address.rpartition("@")
    if not (mailbox and mailbox.isascii() and address.isprintable()) or {"<", ">"} & set(address):
        raise ValueError(f"{address!r} is not an address that mail can be sent to")
    return address if domain.isascii() else f"{mailbox}@{domain.encode('idna').decode()}"


def _domain(sender: Sender) -> str:
    return wire_address(sender.address).rpartition("@")[2]


@lru_cache(maxsize=8)
def _named_address(sender: Sender) -> str:
    named = sanitize_address((one_line(sender.name), sender.address), "utf-8")
    return named.replace("\n", "\r\n")


@lru_cache(maxsize=4096)
def _encode_words(text: str) -> str:
    text = one_line(text)
    # Text that merely looks encoded must be encoded too, or the reader would decode it.
    charset = "ascii" if text.isascii() and "=?" not in text else "utf-8"
    return Header(text, charset, header_name="Subject").encode(linesep="\r\n")


def _encode_part(subtype: str, body: str) -> bytes:
    head = (
        f"Content-Type: text/{subtype}; charset=utf-8\r\n"
        "Content-Transfer-Encoding: quoted-printable\r\n\r\n"
    )
    encoded = binascii.b2a_qp(body.replace("\r", "").encode())
    return head.encode() + encoded.replace(b"\n", b"\r\n") + b"\r\n"
