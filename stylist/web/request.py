from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from recommender.models import Shopper
from stylist.accounts.models import User
from stylist.shop.models import Shop


class Request(HttpRequest):
    """A request as views receive it. `shopper` is there under `shopper_required`."""

    user: User
    htmx: HtmxDetails
    shop: Shop
    shopper: Shopper
