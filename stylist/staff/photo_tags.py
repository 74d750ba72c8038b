"""Staff's view of tagging: the model's state, how precise it is, and the guesses to review."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from catalog.vision.encoder import is_available
from catalog.vision.indexer import retry_now
from catalog.vision.model_files import model_files
from catalog.vision.models import Guess, Indexing, TaggerFit
from catalog.vision.tagging.blank_attributes import settle_guess
from catalog.vision.tagging.tagger import SURE, TAGGED
from catalog.vocabulary import current_lexicon
from stylist.web.access import staff_required
from stylist.web.request import Request

PAGE_SIZE = 24


@staff_required
@require_safe
def queue(request: Request) -> HttpResponse:
    chosen, lexicon = request.GET.get("attribute", ""), current_lexicon()
    counts = dict(Guess.objects.values_list("attribute").annotate(Count("pk")).order_by())
    guesses = Guess.objects.filter(attribute=chosen) if chosen in TAGGED else Guess.objects.all()
    least_sure_first = guesses.select_related("garment").order_by("confidence", "pk")
    page = Paginator(least_sure_first, PAGE_SIZE).get_page(request.GET.get("page"))
    context = _status() | {
        "page": page,
        "chosen": chosen,
        "counts": [(name, counts[name]) for name in TAGGED if name in counts],
        "guesses": [(g, sorted({g.value, *lexicon.values(g.attribute)})) for g in page],
        "report": TaggerFit.objects.values_list("report", flat=True).first() or [],
        "sure": SURE,
    }
    return render(request, "staff/photo_tags/review.html", context)


@staff_required
@require_safe
def model_status(request: Request) -> HttpResponse:
    return render(request, "staff/photo_tags/model_status.html", _status())


@staff_required
@require_POST
def retry(request: Request) -> HttpResponse:
    retry_now()
    return redirect("staff_tags")


@staff_required
@require_POST
def settle(request: Request, pk: int) -> HttpResponse:
    outcome = _settle(pk, "" if "blank" in request.POST else request.POST.get("value", ""))
    if request.htmx:
        return render(request, "staff/photo_tags/settled.html", {"outcome": outcome})
    messages.info(request, outcome)
    return redirect("staff_tags")


def _settle(pk: int, value: str) -> str:
    guess = Guess.objects.select_related("garment").filter(pk=pk).first()
    if not guess:
        return "This one has been settled meanwhile."
    try:
        settle_guess(guess=guess, value=value)
    except ValidationError as error:
        return " ".join(error.messages)
    saved = getattr(guess.garment, guess.attribute)
    return f"{guess.attribute.capitalize()}: {saved or 'left blank'}."


def _status() -> dict[str, Any]:
    return {
        "is_on": settings.STYLIST_VISION,
        "is_ready": is_available(),
        "model": model_files().name,
        "job": Indexing.objects.first(),
    }
