"""Choosing how messages leave: by SMTP, through a provider, or into the demo's mailbox."""

import time
from typing import Protocol

from django.conf import settings

from stylist.mail.delivery.mime import as_bytes
from stylist.mail.delivery.outcomes import SENT, Outcome
from stylist.mail.delivery.smtp import SmtpTransport
from stylist.mail.message import Message

SMTP_BACKEND = "django.core.mail.backends.smtp.EmailBackend"


class Transport(Protocol):
    """One connection, opened when first needed and used by one thread at a time."""

    def send(self, message: Message) -> Outcome: ...

    def close(self) -> None: ...


def new_transport() -> Transport:
    if settings.STYLIST_DEMO:
        return MailboxTransport()
    if settings.MAIL_BACKEND == SMTP_BACKEND:
        return SmtpTransport()
    # Anymail's exceptions import requests, which a shop on SMTP need not load.
    from stylist.mail.delivery.providers import ProviderTransport

    return ProviderTransport()


class MailboxTransport:
    """The demo's: one .eml file a message, named so that they sort by time."""

    def send(self, message: Message) -> Outcome:
        folder = settings.DATA_DIR / "mailbox"
        folder.mkdir(exist_ok=True)
        draft = folder / f"{time.time_ns()}-{id(self):x}.part"
        draft.write_bytes(as_bytes(message))
        draft.rename(draft.with_suffix(".eml"))
        return SENT

    def close(self) -> None:
        pass
