"""Bounces and complaints that a provider reports, through django-anymail's views."""

from typing import Any

from anymail.signals import AnymailTrackingEvent, tracking
from django.conf import settings
from django.dispatch import receiver
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import resolve
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from stylist.customers.consent import block_address
from stylist.mail.delivery.bounces import reason_to_stop
from stylist.web.access import public


@public
@csrf_exempt
def provider_events(request: HttpRequest, provider: str) -> HttpResponse:
    """Anymail's view checks the secret and the provider's signature, then signals each event."""
    if not settings.ANYMAIL.get("WEBHOOK_SECRET"):
        raise Http404
    path = "/mandrill/" if provider == "mandrill" else f"/{provider}/tracking/"
    return resolve(path, "anymail.urls").func(request)


@receiver(tracking)
def stop_mail_to_address(event: AnymailTrackingEvent, esp_name: str, **kwargs: Any) -> None:
    if event.recipient and (reason := reason_to_stop(event, esp_name)):
        block_address(address=event.recipient, reason=reason, at=event.timestamp or timezone.now())
