"""Sending through a provider's API with django-anymail, or any other Django mail backend."""

from email.headerregistry import Address
from typing import Any

from anymail.exceptions import AnymailError, AnymailUnsupportedFeature
from botocore.exceptions import BotoCoreError
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.mail import EmailMultiAlternatives, get_connection
from django.core.mail.backends.base import BaseEmailBackend

from stylist.mail.delivery.outcomes import SENT, Outcome, Result
from stylist.mail.delivery.provider_answers import outcome_of_error, outcome_of_status
from stylist.mail.messages.message import Message, one_line

LONGEST_HEADER_LINE = 998


class ProviderTransport:
    def __init__(self) -> None:
        self.backend: BaseEmailBackend | None = None

    def send(self, message: Message) -> Outcome:
        try:
            # Anymail would raise for some refusals and not for others, so we read them all.
            self.backend = self.backend or get_connection(
                settings.MAIL_BACKEND, ignore_recipient_status=True
            )
            self.backend.open()
        except (ImportError, ImproperlyConfigured, BotoCoreError) as error:
            return Outcome(Result.BLOCKED, str(error))
        email = ProviderEmail(message)
        try:
            self.backend.send_messages([email])
        except (AnymailUnsupportedFeature, ImproperlyConfigured) as error:
            return Outcome(Result.BLOCKED, str(error))
        except AnymailError as error:
            return outcome_of_error(error)
        status = getattr(email, "anymail_status", None)
        return outcome_of_status(status) if status else SENT

    def close(self) -> None:
        if self.backend:
            self.backend.close()


class ProviderEmail(EmailMultiAlternatives):
    """A message in plain Unicode, which each provider encodes for itself."""

    def __init__(self, message: Message) -> None:
        sender = message.sender
        mailbox, _, domain = sender.address.rpartition("@")
        super().__init__(
            subject=one_line(message.subject),
            body=message.text,
            from_email=str(Address(one_line(sender.name), mailbox, domain)),
            to=[message.to],
            reply_to=[sender.reply_to] if sender.reply_to else [],
            headers=message.list_headers,
            alternatives=[(message.html, "text/html")] if message.html else [],
        )

    def message(self, **options: Any) -> Any:
        """Amazon takes the message as MIME, where a long List-Unsubscribe must not be folded."""
        mime = super().message(**options)
        mime.policy = mime.policy.clone(max_line_length=LONGEST_HEADER_LINE)
        return mime
