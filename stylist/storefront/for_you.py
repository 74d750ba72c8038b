"""The front door, and the shopper's own list."""

import numpy as np
from django.http import HttpResponse
from django.shortcuts import redirect, render

from catalog.models import Garment
from recommender.models import Origin, Shopper
from recommender.suggestions import taste_of
from stylist.storefront.params import ids_in
from stylist.web.access import public, shopper_required
from stylist.web.request import Request

PAGE_SIZE = 24
LONGEST_LIST = 10 * PAGE_SIZE
IN_THE_WINDOW = 4


@public
def home(request: Request) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "storefront/welcome.html", {"window": _shop_window()})
    if request.user.is_staff:
        return redirect("staff_home")
    # Purchases alone would fill the list, but the sheet tells us far more.
    has_picked = Shopper.objects.filter(user=request.user).exclude(sheet=[]).exists()
    return redirect("for_you" if has_picked else "sheet")


@shopper_required
def for_you(request: Request) -> HttpResponse:
    taste = taste_of(request.shopper)
    if not taste.has_likes:
        return redirect("sheet")
    # Each like reorders the list, so "more" means whatever is not on the screen yet.
    shown = ids_in(request.GET.get("after", "").split("-"))
    rows, products = taste.snapshot.rows_of(shown), taste.snapshot.products
    unshown = ~np.isin(products, products[rows[rows >= 0]])
    wanted = PAGE_SIZE if shown else 1 + PAGE_SIZE
    suggestions = taste.suggest(wanted + 1, among=unshown)
    has_more = len(suggestions) > wanted and len(shown) + wanted < LONGEST_LIST
    suggestions = suggestions[:wanted]
    after = [*shown, *(suggestion.garment.pk for suggestion in suggestions)]
    context = {
        "top": suggestions.pop(0) if suggestions and not shown else None,
        "suggestions": suggestions,
        "after": "-".join(map(str, after)) if has_more else "",
        "limit": taste.emptied_by(),
        "origin": Origin.FOR_YOU,
    }
    return render(request, "storefront/for_you.html", context)


def _shop_window() -> list[Garment]:
    """A few recent garments, each of another kind."""
    recent = Garment.objects.on_sale().exclude(photos=[]).order_by("-pk")[:150]
    kinds = {garment.item or garment.pk: garment for garment in recent.only("item", "photos")}
    order = ("Dress", "Outerwear", "Top", "Shoes")
    ranked = sorted(kinds, key=lambda kind: order.index(kind) if kind in order else len(order))
    return [kinds[kind] for kind in ranked[:IN_THE_WINDOW]]
