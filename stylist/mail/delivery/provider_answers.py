"""What a provider's answer, or the lack of one, says about a message."""

import ssl
import traceback
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from anymail.exceptions import AnymailAPIError, AnymailError
from anymail.message import AnymailStatus
from botocore.exceptions import CredentialRetrievalError, NoCredentialsError
from requests import Response
from requests.exceptions import InvalidHeader, InvalidSchema, InvalidURL, MissingSchema
from urllib3.connection import HTTPConnection, HTTPSConnection

from stylist.mail.delivery.outcomes import SENT, Outcome, Result

RESULT_BY_STATUS: dict[int, Result] = {
    HTTPStatus.UNAUTHORIZED: Result.BLOCKED,
    HTTPStatus.PAYMENT_REQUIRED: Result.BLOCKED,
    HTTPStatus.FORBIDDEN: Result.BLOCKED,
    HTTPStatus.REQUEST_TIMEOUT: Result.DEFERRED,
    HTTPStatus.TOO_MANY_REQUESTS: Result.DEFERRED,
    HTTPStatus.SERVICE_UNAVAILABLE: Result.DEFERRED,
}
# Providers' own error codes that say more than the HTTP status does. The brake catches the
# account faults that are not listed.
RESULT_BY_CODE = {
    # Amazon SES
    "AccountSuspendedException": Result.BLOCKED,
    "MailFromDomainNotVerifiedException": Result.BLOCKED,
    "SendingPausedException": Result.BLOCKED,
    # Mandrill, which answers every error with a 500
    "GeneralError": Result.UNKNOWN,
    "Invalid_Key": Result.BLOCKED,
    "PaymentRequired": Result.BLOCKED,
    "ServiceUnavailable": Result.DEFERRED,
    # Postal, which answers every error with a 200
    "AccessDenied": Result.BLOCKED,
    "InvalidServerAPIKey": Result.BLOCKED,
    "ServerSuspended": Result.BLOCKED,
    "UnauthenticatedFromAddress": Result.BLOCKED,
    # Postmark: an unknown or unconfirmed sender, no credits, and an address that it gave up on
    400: Result.BLOCKED,
    401: Result.BLOCKED,
    405: Result.BLOCKED,
    406: Result.BAD_ADDRESS,
}
WRONG_SETTINGS = (
    CredentialRetrievalError,
    InvalidSchema,
    InvalidURL,
    MissingSchema,
    NoCredentialsError,
    ssl.SSLCertVerificationError,
)
CONNECTING = {HTTPConnection.connect.__code__, HTTPSConnection.connect.__code__}


def outcome_of_status(status: AnymailStatus) -> Outcome:
    """The outcome of a call that raised nothing, which need not mean that the message went."""
    response = status.esp_response
    if not isinstance(response, Response) or (
        response.ok and not status.status & {"failed", "invalid", "rejected"}
    ):
        return SENT
    result = Result.BAD_ADDRESS if "invalid" in status.status else _result_of(response)
    return Outcome(result or Result.REFUSED, f"{response.status_code} {response.text}")


def outcome_of_error(error: AnymailError) -> Outcome:
    if not isinstance(error, AnymailAPIError):
        return Outcome(Result.REFUSED, str(error))  # Anymail could not write the request.
    if isinstance(error.response, Response):
        # Any other server error, or a success that cannot be read, may have sent the message.
        return Outcome(_result_of(error.response) or Result.UNKNOWN, str(error))
    if isinstance(amazon := error.response, dict):
        status, code = amazon["ResponseMetadata"]["HTTPStatusCode"], amazon["Error"].get("Code")
        result = RESULT_BY_CODE.get(code) or _result_of_status(status)
        return Outcome(result or Result.UNKNOWN, str(error.__cause__))
    return _without_answer(error.__cause__ or error)


def _result_of(response: Response) -> Result | None:
    body = _json_object(response)
    data = body["data"] if isinstance(body.get("data"), dict) else {}
    code = body.get("ErrorCode") or body.get("name") or data.get("code")
    says_no = body.get("status") in ("error", "parameter-error") or body.get("success") is False
    if "Mailgun Magnificent API" in response.text:  # Its cheerful 200 for a wrong address.
        return Result.BLOCKED
    return (
        RESULT_BY_CODE.get(code)
        or _result_of_status(response.status_code)
        or (Result.REFUSED if says_no else None)
    )


def _result_of_status(status: int) -> Result | None:
    return RESULT_BY_STATUS.get(status, Result.REFUSED if 400 <= status < 500 else None)


def _json_object(response: Response) -> dict[str, Any]:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _without_answer(error: BaseException) -> Outcome:
    if isinstance(error, InvalidHeader):  # Its words would quote the key.
        return Outcome(Result.BLOCKED, "The API key holds a line break or begins with a space.")
    causes = list(_with_causes(error))
    if any(isinstance(cause, WRONG_SETTINGS) for cause in causes):
        return Outcome(Result.BLOCKED, str(error))
    # A reset, a timeout or a TLS error has the same type before and after the request is sent.
    frames = (frame for cause in causes for frame, _ in traceback.walk_tb(cause.__traceback__))
    never_connected = any(frame.f_code in CONNECTING for frame in frames)
    return Outcome(Result.UNREACHABLE if never_connected else Result.UNKNOWN, str(error))


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
