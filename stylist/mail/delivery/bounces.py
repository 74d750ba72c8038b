"""Which of a provider's reports mean that an address must get no more mail.

Anymail calls a full mailbox or a spam block a bounce, as it does a dead address. So each provider
has a rule here, and a report that no rule knows to be permanent changes nothing.
"""

from collections.abc import Callable
from typing import Any

from anymail.signals import AnymailTrackingEvent, EventType, RejectReason

from stylist.customers.models import Suppression
from stylist.mail.delivery.status_codes import blames_address, blames_something_else

Reason = Suppression.Reason

FAILURES = (EventType.BOUNCED, EventType.REJECTED, EventType.FAILED)
BAD_ADDRESS = (RejectReason.BOUNCED, RejectReason.INVALID)


def reason_to_stop(event: AnymailTrackingEvent, provider: str) -> Reason | None:
    """`provider` is Anymail's name for it, such as "Amazon SES"."""
    earlier_no = _field(event, "event-data", "reason")  # Mailgun holds these back itself.
    if (
        event.event_type == EventType.UNSUBSCRIBED
        or event.reject_reason == RejectReason.UNSUBSCRIBED
        or earlier_no == "suppress-unsubscribe"
    ):
        return Reason.UNSUBSCRIBED
    if _is_complaint(event) or earlier_no == "suppress-complaint":
        return Reason.COMPLAINED
    is_permanent = PERMANENT_FAILURE.get(provider, _server_blames_address)
    # Providers also call it a hard bounce when the receiving server turns the sender away.
    is_excused = blames_something_else(event.mta_response or "")
    if event.event_type in FAILURES and is_permanent(event) and not is_excused:
        return Reason.BOUNCED
    return None


def _is_complaint(event: AnymailTrackingEvent) -> bool:
    return (
        event.event_type == EventType.COMPLAINED
        and _field(event, "Type") != "SpamNotification"  # Postmark: a filter, not a person.
        and _field(event, "complaint", "complaintFeedbackType") != "not-spam"  # Amazon SES
    )


def _field(event: AnymailTrackingEvent, *path: str) -> Any:
    """A value in the provider's own report, or None."""
    value = event.esp_event
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _server_blames_address(event: AnymailTrackingEvent) -> bool:
    return blames_address(event.mta_response or "")


def _mailgun(event: AnymailTrackingEvent) -> bool:
    is_unexplained = _field(event, "event-data", "reason") == "generic"
    return event.reject_reason in BAD_ADDRESS or (is_unexplained and _server_blames_address(event))


def _mailjet(event: AnymailTrackingEvent) -> bool:
    dead = ("user unknown", "mailbox inactive", "invalid domain", "no mail host", None, "")
    is_dead = bool(_field(event, "hard_bounce")) and _field(event, "error") in dead
    return is_dead or event.reject_reason == RejectReason.INVALID


def _sendgrid(event: AnymailTrackingEvent) -> bool:
    if event.event_type == EventType.REJECTED:
        return event.reject_reason in BAD_ADDRESS
    is_excused = blames_something_else(_field(event, "status") or "")
    return _field(event, "type") in ("bounce", None) and not is_excused


def _unisender_go(event: AnymailTrackingEvent) -> bool:
    dead = ("err_user_unknown", "err_user_inactive", "err_mailbox_discarded", "err_domain_inactive")
    return _field(event, "delivery_info", "delivery_status") in dead


PERMANENT_FAILURE: dict[str, Callable[[AnymailTrackingEvent], bool]] = {
    "Amazon SES": lambda event: _field(event, "bounce", "bounceType") == "Permanent",
    "Brevo": lambda event: _field(event, "event") in ("hard_bounce", "invalid_email"),
    "MailerSend": lambda event: _field(event, "data", "type") == "hard_bounced",
    "Mailgun": _mailgun,
    "Mailjet": _mailjet,
    "Mailtrap": lambda event: _field(event, "event") == "bounce",
    "Mandrill": lambda event: _field(event, "event") == "hard_bounce",
    "Postmark": lambda event: (
        (_field(event, "Type") or _field(event, "SuppressionReason"))
        in ("HardBounce", "BadEmailAddress")
    ),
    "Resend": lambda event: _field(event, "data", "bounce", "type") == "Permanent",
    "SendGrid": _sendgrid,
    "SparkPost": lambda event: (
        str(_field(event, "msys", "message_event", "bounce_class")) in ("10", "30")
    ),
    "Unisender Go": _unisender_go,
}
PERMANENT_FAILURE["SendinBlue"] = PERMANENT_FAILURE["Brevo"]  # Its former name, in older addresses.
