"""Staff's view of tagging: the model's state, how precise it is, and the guesses to review."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from catalog.models import Garment
from catalog.vision.encoder import is_available
from catalog.vision.indexer import retry_now
from catalog.vision.model_files import model_files
from catalog.vision.models import Guess, Indexing
from catalog.vision.tagging.current import current_fit
from catalog.vision.tagging.review_queue import Bookmark, page_of_guesses, settle_guess
from catalog.vision.tagging.tagger import TAGGED
from catalog.vocabulary import MOST_OFFERED, offered_values
from stylist.web.access import staff_required
from stylist.web.request import Request


@staff_required
@require_safe
def queue(request: Request) -> HttpResponse:
    chosen = attribute if (attribute := request.GET.get("attribute")) in TAGGED else ""
    after = Bookmark.read(request.GET.get("after", ""))
    counts = dict(Guess.objects.values_list("attribute").annotate(Count("pk")).order_by())
    page = page_of_guesses(attribute=chosen, after=after)
    offered = {name: offered_values(name) for name in {guess.attribute for guess in page.guesses}}
    context = _status() | {
        "page": page,
        "after": after,
        "chosen": chosen,
        "counts": [(name, counts[name]) for name in TAGGED if name in counts],
        "guesses": [(g, sorted({g.value, *offered[g.attribute]})) for g in page.guesses],
        "typed": {name: values for name, values in offered.items() if len(values) == MOST_OFFERED},
        "report": current_fit().values_list("report", flat=True).first() or [],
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
def settle(request: Request, pk: int, attribute: str) -> HttpResponse:
    if attribute not in TAGGED:
        raise Http404
    value = "" if "blank" in request.POST else request.POST.get("value", "")
    outcome = _settle(pk, attribute, value)
    if request.htmx:
        return render(request, "staff/photo_tags/settled.html", {"outcome": outcome})
    messages.info(request, outcome)
    return redirect(reverse("staff_tags", query=request.GET))


def _settle(pk: int, attribute: str, value: str) -> str:
    try:
        garment = Garment.objects.get(pk=pk)
        settle_guess(garment=garment, attribute=attribute, value=value)
    except Garment.DoesNotExist:
        return "This garment has been discarded with its batch."
    except ValidationError as error:
        return " ".join(error.messages)
    return f"{attribute.capitalize()}: {getattr(garment, attribute) or 'left blank'}."


def _status() -> dict[str, Any]:
    return {
        "is_on": settings.STYLIST_VISION,
        "is_ready": is_available(),
        "model": model_files().name,
        "job": Indexing.objects.first(),
    }
