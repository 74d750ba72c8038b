from collections.abc import Callable

from django.http import HttpResponseBase
from django.utils import timezone

from stylist.shop.models import Shop
from stylist.web.request import Request

# A page loads dozens of photos, and the health check must answer even when the database does not.
WITHOUT_SHOP = ("/photos/", "/health/")


class ShopMiddleware:
    """Gives each request the shop's details, and shows its times in the shop's zone."""

    def __init__(self, get_response: Callable[[Request], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponseBase:
        if request.path.startswith(WITHOUT_SHOP):
            return self.get_response(request)
        request.shop = Shop.current()
        with timezone.override(request.shop.zone):
            return self.get_response(request)
