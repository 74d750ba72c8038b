"""Sending through a provider's API with django-anymail, or any other Django mail backend."""

from http import HTTPStatus

from anymail.exceptions import AnymailAPIError, AnymailError, AnymailUnsupportedFeature
from botocore.exceptions import BotoCoreError, NoCredentialsError
from botocore.exceptions import ConnectionError as AmazonConnectionError
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.mail import EmailMultiAlternatives, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from urllib3.exceptions import ConnectTimeoutError, MaxRetryError

from stylist.mail.delivery.mime import named_address
from stylist.mail.delivery.outcomes import SENT, Outcome, Result
from stylist.mail.message import Message, one_line

RESULT_BY_STATUS = {
    HTTPStatus.UNAUTHORIZED: Result.BLOCKED,
    HTTPStatus.PAYMENT_REQUIRED: Result.BLOCKED,
    HTTPStatus.FORBIDDEN: Result.BLOCKED,
    HTTPStatus.REQUEST_TIMEOUT: Result.DEFERRED,
    HTTPStatus.TOO_MANY_REQUESTS: Result.DEFERRED,
    HTTPStatus.SERVICE_UNAVAILABLE: Result.DEFERRED,
}


class ProviderTransport:
    def __init__(self) -> None:
        self.backend: BaseEmailBackend | None = None

    def send(self, message: Message) -> Outcome:
        try:
            self.backend = self.backend or get_connection(settings.MAIL_BACKEND)
            self.backend.open()
        except (ImportError, ImproperlyConfigured, BotoCoreError) as error:
            return Outcome(Result.BLOCKED, one_line(str(error)))
        try:
            self.backend.send_messages([_as_django_message(message)])
        except AnymailUnsupportedFeature as error:
            return Outcome(Result.BLOCKED, one_line(str(error)))
        except AnymailAPIError as error:
            return _api_failure(error)
        except AnymailError as error:
            return Outcome(Result.REFUSED, one_line(str(error)))
        return SENT

    def close(self) -> None:
        if self.backend:
            self.backend.close()


def _api_failure(error: AnymailAPIError) -> Outcome:
    cause = error.__cause__
    status = error.status_code
    # Amazon's client keeps the status in a dictionary on its own exception.
    if isinstance(amazon := getattr(cause, "response", None), dict):
        status = amazon["ResponseMetadata"]["HTTPStatusCode"]
    detail = one_line(str(cause or error))[:500]
    if isinstance(cause, NoCredentialsError):
        return Outcome(Result.BLOCKED, detail)
    if status is None:
        return Outcome(Result.UNREACHABLE if _never_connected(cause) else Result.UNKNOWN, detail)
    # Any other server error, or a success that cannot be read, may have sent the message.
    otherwise = Result.REFUSED if 400 <= status < 500 else Result.UNKNOWN
    return Outcome(RESULT_BY_STATUS.get(status, otherwise), detail)


def _never_connected(cause: BaseException | None) -> bool:
    inner = cause.args[0] if cause and cause.args else None
    return isinstance(cause, AmazonConnectionError) or (
        isinstance(inner, MaxRetryError) and isinstance(inner.reason, ConnectTimeoutError)
    )


def _as_django_message(message: Message) -> EmailMultiAlternatives:
    return EmailMultiAlternatives(
        subject=one_line(message.subject),
        body=message.text,
        from_email=named_address(message.sender).replace("\r\n", ""),
        to=[message.to],
        reply_to=[message.sender.reply_to] if message.sender.reply_to else [],
        headers=message.list_headers,
        alternatives=[(message.html, "text/html")] if message.html else [],
    )
