"""The picking sheet, a short page at a time."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from catalog.models import Garment
from recommender.models import Verdict
from recommender.picking_sheet import answer_sheet, sheet_of
from recommender.suggestions import Taste, taste_of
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
    shopper = request.shopper
    if request.method != "POST":
        sheet, template = sheet_of(shopper), "storefront/sheet.html"
        return show_page(request, template, taste=taste_of(shopper), sheet=sheet, number=number)
    answer_sheet(shopper=shopper, **page_answers(request))
    onward = turn_page(request, number, may_finish=taste_of(shopper).has_likes)
    return redirect("sheet_page", onward) if onward else redirect("for_you")


def show_page(
    request: Request, template: str, *, taste: Taste, sheet: list[int], number: int
) -> HttpResponse:
    current = Paginator(sheet, PAGE_SIZE).get_page(number)
    garments = Garment.objects.in_bulk(current.object_list)
    context = {
        "page": current,
        "garments": [garments[pk] for pk in current],
        "liked": {pk for pk, verdict in taste.verdicts.items() if verdict == Verdict.LIKED},
        "limit": None if garments else taste.emptied_by(),
    }
    return render(request, template, context)


def page_answers(request: Request) -> dict[str, list[int]]:
    return {name: ids_in(request.POST.getlist(name)) for name in ("shown", "ticked")}


def turn_page(request: Request, number: int, *, may_finish: bool) -> int | None:
    """The page that the pressed button leads to, or None if it leads to their picks."""
    step = request.POST.get("step")
    if step in {"back", "next"}:
        return max(1, number + (1 if step == "next" else -1))
    if may_finish:
        return None
    messages.warning(request, "Tick at least one piece, so that we have something to go on.")
    return max(1, number)
