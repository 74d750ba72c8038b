"""One email, before it is encoded for a server or a provider."""

from dataclasses import dataclass
from typing import Self

from django.conf import settings

from stylist.shop.models import Shop


@dataclass(frozen=True, slots=True)
class Sender:
    name: str
    address: str
    reply_to: str = ""

    @classmethod
    def of(cls, shop: Shop) -> Self:
        return cls(shop.name, settings.DEFAULT_FROM_EMAIL, shop.reply_to)


@dataclass(frozen=True, slots=True)
class Message:
    sender: Sender
    to: str
    subject: str
    text: str
    html: str = ""
    unsubscribe_url: str = ""

    @property
    def list_headers(self) -> dict[str, str]:
        """RFC 8058 one-click unsubscribe."""
        if not self.unsubscribe_url:
            return {}
        return {
            "List-Unsubscribe": f"<{self.unsubscribe_url}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        }


def one_line(text: str) -> str:
    """Line breaks and control characters become spaces, so that text cannot start a header."""
    if not text.isprintable():
        text = "".join(" " if ord(letter) < 32 else letter for letter in text)
    return " ".join(text.split())
