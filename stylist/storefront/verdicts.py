"""Liking, disliking and taking it back: on any card, one at a time, or from past picks."""

from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog.models import Garment
from recommender.feedback import record_feedback, undo_feedback
from recommender.models import Origin, Verdict
from recommender.suggestions import taste_of
from stylist.storefront.params import ids_in, visible_garment
from stylist.web.access import shopper_required
from stylist.web.request import Request

VERDICTS = {verdict.name.lower(): verdict for verdict in Verdict}
CARD_ORIGINS = {Origin.FOR_YOU, Origin.BROWSE}
PICKS_A_PAGE = 24


@shopper_required
@require_POST
def give_verdict(request: Request, pk: int) -> HttpResponse:
    garment = visible_garment(pk)
    origin = request.POST.get("origin", "")
    origin = origin if origin in CARD_ORIGINS else Origin.BROWSE
    verdict = _apply_answer(request, garment, origin)
    if not request.htmx:
        return redirect("garment", pk)
    context = {"garment": garment, "verdict": verdict, "origin": origin}
    return render(request, "parts/verdict.html", context)


@shopper_required
def rate(request: Request) -> HttpResponse:
    taste = taste_of(request.shopper)
    # After an undo, the same garment is asked again.
    rows = taste.snapshot.rows_of(ids_in(request.GET.getlist("again")))
    again = taste.snapshot.garments(row for row in rows if row >= 0 and taste.allowed[row])
    garment = again[0] if again else taste.next_to_rate()
    rated_here = request.shopper.feedback.filter(origin=Origin.RATE)
    context = {
        "garment": garment,
        "may_skip": garment and garment.pk not in taste.verdicts,
        "last": rated_here.select_related("garment").order_by("-at").first(),
        "limit": taste.emptied_by(),
    }
    return render(request, "storefront/rate.html", context)


@shopper_required
@require_POST
def answer(request: Request, pk: int) -> HttpResponse:
    undone = _apply_answer(request, visible_garment(pk), Origin.RATE) is None
    return redirect(reverse("rate", query={"again": pk} if undone else None))


@shopper_required
def picks(request: Request) -> HttpResponse:
    shown = VERDICTS.get(request.GET.get("verdict", ""), Verdict.LIKED)
    feedback = (
        request.shopper.feedback.filter(verdict=shown)
        .exclude(garment__status=Garment.Status.DRAFT)
        .select_related("garment")
        .order_by("-at", "-pk")
    )
    context = {
        "page": Paginator(feedback, PICKS_A_PAGE).get_page(request.GET.get("page")),
        "shown": shown.name.lower(),
        "origin": Origin.BROWSE,
    }
    return render(request, "storefront/picks.html", context)


@shopper_required
def all_verdicts(request: Request) -> JsonResponse:
    """By garment id, for the hearts of a list that Back has restored."""
    rows = request.shopper.feedback.exclude(verdict=Verdict.PASSED).values_list(
        "garment", "verdict"
    )
    return JsonResponse({pk: Verdict(verdict).name.lower() for pk, verdict in rows})


def _apply_answer(request: Request, garment: Garment, origin: str) -> Verdict | None:
    """Record the posted `answer`, and return the verdict, or None after an undo."""
    name = request.POST.get("answer", "")
    if name == "undo":
        undo_feedback(shopper=request.shopper, garment=garment)
        return None
    if name not in VERDICTS:
        raise BadRequest("The answer must be liked, passed, disliked or undo.")
    record_feedback(shopper=request.shopper, garment=garment, verdict=VERDICTS[name], origin=origin)
    return VERDICTS[name]
