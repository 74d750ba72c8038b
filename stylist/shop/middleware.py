from collections.abc import Callable

from django.http import HttpResponseBase
from django.utils import timezone

from stylist.accounts.access import Request
from stylist.shop.models import Shop


class ShopMiddleware:
    """Gives each request the shop's details, and shows its times in the shop's zone."""

    def __init__(self, get_response: Callable[[Request], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponseBase:
        request.shop = Shop.current()
        with timezone.override(request.shop.zone):
            return self.get_response(request)
