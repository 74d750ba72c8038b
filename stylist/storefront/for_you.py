"""The front door, and the shopper's own list."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.http import HttpResponse
from django.shortcuts import redirect, render

from catalog.models import Garment
from catalog.snapshot import current_snapshot
from recommender.models import Origin, Shopper
from recommender.suggestions import Taste, taste_of
from stylist.storefront.params import ids_in
from stylist.storefront.since_last_visit import changes_for
from stylist.storefront.visitors.cookie import read_visitor
from stylist.web.access import public, shopper_required
from stylist.web.request import Request

PAGE_SIZE = 24
LONGEST_LIST = 10 * PAGE_SIZE
IN_THE_WINDOW = 4


@public
def home(request: Request) -> HttpResponse:
    visitor = read_visitor(request)
    has_ticked = bool(visitor and visitor.liked)
    if not request.user.is_authenticated:
        context = {"window": _shop_window(), "has_ticked": has_ticked}
        return render(request, "storefront/welcome.html", context)
    if request.user.is_staff:
        return redirect("staff_home")
    if request.user.is_assistant:
        return redirect("staff_find_customer")
    if has_ticked:
        return redirect("keep_ticks")
    # Purchases alone would fill the list, but the sheet tells us far more.
    has_picked = Shopper.objects.filter(user=request.user).exclude(sheet=[]).exists()
    return redirect("for_you" if has_picked else "sheet")


@shopper_required
def for_you(request: Request) -> HttpResponse:
    taste = taste_of(request.shopper)
    if not taste.has_likes:
        return redirect("sheet")
    lacks_sizes = not taste.needs.sizes and any(taste.snapshot.size_lists)
    changes = None if "after" in request.GET else changes_for(request, taste)
    picks = list_picks(request, taste, above=changes.garment_ids if changes else ())
    context = {"origin": Origin.FOR_YOU, "lacks_sizes": lacks_sizes, "changes": changes}
    return render(request, "storefront/for_you.html", picks | context)


def list_picks(request: Request, taste: Taste, above: Sequence[int] = ()) -> dict[str, Any]:
    """One screen of the list, for parts/picks.html. `above` are garments that precede it."""
    # Each like reorders the list, so "more" means whatever is not on the screen yet.
    shown = ids_in(request.GET.get("after", "").split("-"))
    rows, products = taste.snapshot.rows_of([*above, *shown]), taste.snapshot.products
    unshown = ~np.isin(products, products[rows[rows >= 0]])
    wanted = PAGE_SIZE if shown else 1 + PAGE_SIZE
    suggestions = taste.suggest(wanted + 1, among=unshown)
    has_more = len(suggestions) > wanted and len(shown) + wanted < LONGEST_LIST
    suggestions = suggestions[:wanted]
    after = [*above, *shown, *(suggestion.garment.pk for suggestion in suggestions)]
    return {
        "top": suggestions.pop(0) if suggestions and not shown else None,
        "suggestions": suggestions,
        "after": "-".join(map(str, after)) if has_more else "",
        "limit": taste.emptied_by(),
    }


def _shop_window() -> list[Garment]:
    """A few recent garments, each of another kind."""
    snapshot = current_snapshot()
    ids = snapshot.ids[snapshot.on_sale & snapshot.has_photo][-150:].tolist()
    recent = Garment.objects.filter(pk__in=ids).order_by("-pk")
    kinds = {garment.item or garment.pk: garment for garment in recent.only("item", "photos")}
    order = ("Dress", "Outerwear", "Top", "Shoes")
    ranked = sorted(kinds, key=lambda kind: order.index(kind) if kind in order else len(order))
    return [kinds[kind] for kind in ranked[:IN_THE_WINDOW]]
