"""Bounces and complaints that a provider reports, through django-anymail's views."""

from typing import Any

from anymail.signals import AnymailTrackingEvent, EventType, RejectReason, tracking
from django.conf import settings
from django.dispatch import receiver
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import resolve
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from stylist.customers.consent import block_address
from stylist.customers.models import Suppression
from stylist.web.access import public

REASON_BY_EVENT = {
    EventType.BOUNCED: Suppression.Reason.BOUNCED,
    EventType.COMPLAINED: Suppression.Reason.COMPLAINED,
    EventType.UNSUBSCRIBED: Suppression.Reason.UNSUBSCRIBED,
}
# A provider rejects a message itself when it already knows that the address is no good.
REASON_BY_REJECTION = {
    RejectReason.INVALID: Suppression.Reason.BOUNCED,
    RejectReason.BOUNCED: Suppression.Reason.BOUNCED,
    RejectReason.UNSUBSCRIBED: Suppression.Reason.UNSUBSCRIBED,
}


@public
@csrf_exempt
def provider_events(request: HttpRequest, provider: str) -> HttpResponse:
    """Anymail's view checks the secret and the provider's signature, then signals each event."""
    if not settings.ANYMAIL.get("WEBHOOK_SECRET"):
        raise Http404
    path = "/mandrill/" if provider == "mandrill" else f"/{provider}/tracking/"
    return resolve(path, "anymail.urls").func(request)


@receiver(tracking)
def stop_mail_to_address(event: AnymailTrackingEvent, **kwargs: Any) -> None:
    if event.event_type == EventType.REJECTED:
        reason = REASON_BY_REJECTION.get(event.reject_reason)
    else:
        reason = REASON_BY_EVENT.get(event.event_type)
    if reason and event.recipient and not _is_soft_bounce(event.esp_event):
        block_address(address=event.recipient, reason=reason, at=event.timestamp or timezone.now())


def _is_soft_bounce(event: Any) -> bool:
    """Anymail reports a full mailbox at these providers as it does a dead address."""
    return isinstance(event, dict) and (
        event.get("Type") == "SoftBounce"  # Postmark
        or event.get("event") == "soft_bounce"  # Brevo and Mandrill
        or event.get("bounce", {}).get("bounceType") == "Transient"  # Amazon SES
    )
