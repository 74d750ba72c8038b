"""Choosing how messages leave: by SMTP, through a provider, or into the demo's mailbox."""

import logging
import re
import time
from typing import Protocol

from django.conf import settings

from stylist.mail.delivery.mime import as_bytes
from stylist.mail.delivery.outcomes import SENT, Outcome, Result
from stylist.mail.delivery.smtp import SmtpTransport
from stylist.mail.messages.message import Message, one_line

logger = logging.getLogger(__name__)

SMTP_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
LONGEST_NOTE = 500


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


def send_message(transport: Transport, message: Message) -> Outcome:
    """Never raises, and gives the server's answer in a form that is fit to keep."""
    try:
        outcome = transport.send(message)
    except Exception as error:
        logger.exception("Sending a message broke off")
        outcome = Outcome(Result.UNKNOWN, repr(error))
    if not outcome.detail:
        return outcome
    # Servers quote the address, and their answer may be kept after the shopper has left.
    note = re.sub(re.escape(message.to), "recipient", outcome.detail, flags=re.IGNORECASE)
    return Outcome(outcome.result, one_line(note)[:LONGEST_NOTE])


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
