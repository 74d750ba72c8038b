"""Who is calling, and how often they may."""

import time

from allauth.core.internal.ratelimit import get_ip
from django.conf import settings
from django.core.cache import caches
from django.http import HttpRequest
from ninja.security import APIKeyQuery, HttpBearer
from ninja.throttling import BaseThrottle

from stylist.api.customer_proofs import ProvenCustomer, customer_of_proxy, customer_of_token
from stylist.api.keys import find_api_key
from stylist.api.models import ApiKey

_MINUTE = 60


class Key(HttpBearer):
    openapi_description = "A key from the staff pages or `create_api_key`. Keep it on a server."

    def authenticate(self, request: HttpRequest, token: str) -> ApiKey | None:
        return find_api_key(token.strip())


class CustomerToken(HttpBearer):
    openapi_description = (
        "A JSON Web Token that the shop signs with HS256 and its signing secret. It holds the"
        " customer’s `email`, and an `exp` at most an hour away."
    )

    def authenticate(self, request: HttpRequest, token: str) -> ProvenCustomer:
        return customer_of_token(token)


class ShopifyProxy(APIKeyQuery):
    param_name = "signature"
    openapi_description = "The signature that Shopify’s app proxy adds to the query."

    def authenticate(self, request: HttpRequest, key: str | None) -> ProvenCustomer:
        return customer_of_proxy(request.GET)


class CallsAMinute(BaseThrottle):
    """Counts each key's, customer's or address's calls in every minute of the clock."""

    def allow_request(self, request: HttpRequest) -> bool:
        # A key is not needed for the public calls, but it lifts their limit too.
        match getattr(request, "auth", None) or Key()(request):
            case ApiKey(pk=pk):
                caller, limit = f"key {pk}", settings.STYLIST_API_KEY_RATE
            case ProvenCustomer(name=name):
                caller, limit = f"customer {name}", settings.STYLIST_API_RATE
            case _:
                caller, limit = f"address {get_ip(request)}", settings.STYLIST_API_RATE
        counts, counter = caches["api_calls"], f"{hash(caller)}:{time.time() // _MINUTE}"
        counts.add(counter, 0, timeout=2 * _MINUTE)
        return counts.incr(counter) <= limit

    def wait(self) -> float:
        return _MINUTE - time.time() % _MINUTE
