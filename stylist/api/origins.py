"""Which pages a browser may call the API from."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from stylist.api.models import Embed
from stylist.shop.models import Shop
from stylist.web.request import Request

# The calls that need a key are missing, since a key must never be put in a page.
BROWSER_PATHS = {
    f"/api/v1/{call}" for call in ("similar", "looks", "search", "trending", "customer/picks")
}
_USUAL_PORTS = {"http": 80, "https": 443}


def origin_of(address: str) -> str:
    """As a browser writes it in the Origin header. Raises ValueError if it has none."""
    parts = urlsplit(address)
    if parts.scheme not in _USUAL_PORTS or not parts.hostname:
        raise ValueError(f"{address} is not a web address.")
    host = parts.hostname.encode("idna").decode()
    port = "" if parts.port in (None, _USUAL_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"


def own_origin(request: Request) -> str:
    return settings.STYLIST_URL or f"{request.scheme}://{request.get_host()}"


def allowed_origins(shop: Shop) -> list[str]:
    try:
        own = [origin_of(shop.website)]
    except ValueError:
        own = []
    return list(dict.fromkeys([*own, *Embed.current().other_origins]))


def is_from_the_shop(request: Request, **_: Any) -> bool:
    """django-cors-headers asks this, since staff can change the origins at any time."""
    origin = request.headers.get("Origin")
    return request.path in BROWSER_PATHS and origin in allowed_origins(request.shop)
