"""A webhook only makes a sync due. Stores lose, repeat and reorder them, so none is read."""

import base64
import hmac

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from stylist.stores.keys import KeysAreLost
from stylist.stores.models import Store
from stylist.stores.platforms import connect_to
from stylist.web.access import public


def webhook_url() -> str:
    """Blank while the shop has no public address."""
    return settings.STYLIST_URL and settings.STYLIST_URL + reverse("store_webhook")


@public
@csrf_exempt
@require_POST
def receive(request: HttpRequest) -> HttpResponse:
    if request.body.startswith(b"webhook_id="):  # WooCommerce's first ping, which is unsigned
        return HttpResponse()
    store = Store.connected()
    if not store or not _is_signed(request, store):
        return HttpResponse(status=401)
    # Beat looks every few seconds, so a burst of changes makes one sync.
    Store.objects.filter(due_at__gt=timezone.now()).update(due_at=timezone.now())
    return HttpResponse()


def _is_signed(request: HttpRequest, store: Store) -> bool:
    with connect_to(store) as connector:
        try:
            signature = hmac.digest(connector.webhook_secret.encode(), request.body, "sha256")
        except KeysAreLost:
            return False
        given = request.headers.get(connector.SIGNATURE_HEADER, "")
    return constant_time_compare(given, base64.b64encode(signature))
