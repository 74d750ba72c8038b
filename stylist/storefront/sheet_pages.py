"""The picking sheet, a short page at a time."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from catalog.models import Garment
from recommender.models import Verdict
from recommender.picking_sheet import answer_sheet, sheet_of
from recommender.suggestions import taste_of
from stylist.storefront.params import ids_in
from stylist.web.access import shopper_required
from stylist.web.request import Request

PAGE_SIZE = 8


@shopper_required
def resume(request: Request) -> HttpResponse:
    """Go to the first page with a garment that the shopper has not seen."""
    judged = set(request.shopper.feedback.values_list("garment", flat=True))
    unseen = (i for i, pk in enumerate(sheet_of(request.shopper)) if pk not in judged)
    return redirect("sheet_page", next(unseen, 0) // PAGE_SIZE + 1)


@shopper_required
def page(request: Request, number: int) -> HttpResponse:
    if request.method == "POST":
        return _answer(request, number)
    current = Paginator(sheet_of(request.shopper), PAGE_SIZE).get_page(number)
    garments = Garment.objects.in_bulk(current.object_list)
    liked = request.shopper.feedback.filter(verdict=Verdict.LIKED)
    context = {
        "page": current,
        "garments": [garments[pk] for pk in current],
        "liked": set(liked.values_list("garment", flat=True)),
        "limit": None if garments else taste_of(request.shopper).emptied_by(),
    }
    return render(request, "storefront/sheet.html", context)


def _answer(request: Request, number: int) -> HttpResponse:
    shown, ticked = (ids_in(request.POST.getlist(name)) for name in ("shown", "ticked"))
    answer_sheet(shopper=request.shopper, shown=shown, ticked=ticked)
    step = request.POST.get("step")
    if step in {"back", "next"}:
        return redirect("sheet_page", max(1, number + (1 if step == "next" else -1)))
    if taste_of(request.shopper).has_likes:
        return redirect("for_you")
    messages.warning(request, "Tick at least one piece, so that we have something to go on.")
    return redirect("sheet_page", number)
