from typing import Any

from django.conf import settings
from django.http import HttpRequest

from stylist.shop.models import Shop


def shop(request: HttpRequest) -> dict[str, Any]:
    # A request that was refused early, for a wrong host say, never reached ShopMiddleware.
    return {"shop": getattr(request, "shop", None) or Shop(), "is_demo": settings.STYLIST_DEMO}
