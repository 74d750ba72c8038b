import tempfile
from pathlib import Path

import numpy as np
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog.models import Garment
from catalog.snapshot import current_snapshot
from core.jobs import wake
from core.tables.problems import UnreadableFile
from recommender.outfits.dressing.beam_search import best
from recommender.outfits.looks import Imported, add_look, import_looks
from recommender.outfits.models import Look, Outfit, OutfitFit
from recommender.outfits.stored_wardrobe import current_wardrobe
from recommender.outfits.tasks import retrain
from recommender.outfits.wardrobe import StockedWardrobe
from stylist.staff.look_forms import LookForm, LooksFileForm
from stylist.storefront.outfits.boards import Board
from stylist.web.access import staff_required
from stylist.web.request import Request

LOOKS_A_PAGE = 24
CHOICES = 24
PROBLEMS_SHOWN = 50

_BREAKS_A_RULE = 5


@staff_required
def looks(request: Request) -> HttpResponse:
    form = (
        LooksFileForm(request.POST, request.FILES) if request.method == "POST" else LooksFileForm()
    )
    problems = []
    if form.is_valid():
        try:
            imported = _import_upload(form.cleaned_data["file"])
        except UnreadableFile as error:
            form.add_error("file", str(error))
        else:
            wake(retrain)
            messages.info(request, str(imported))
            if not (problems := imported.problems):
                return redirect("staff_looks")
    newest = Look.objects.order_by("-pk").prefetch_related("garments")
    page = Paginator(newest, LOOKS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "problems": problems[:PROBLEMS_SHOWN],
        "problem_count": len(problems),
        "page": page,
        "looks": [(look, Board(list(look.garments.all()))) for look in page],
        "saved_count": Outfit.objects.filter(is_saved=True).count(),
        "fit": OutfitFit.objects.defer("arrays").first(),
    }
    return render(request, "staff/looks/looks.html", context)


@staff_required
def build_look(request: Request) -> HttpResponse:
    """The look so far travels in the address, so nothing is stored until it is saved."""
    form = LookForm(request.POST if request.method == "POST" else request.GET)
    is_valid, sent = form.is_valid(), form.cleaned_data
    pieces = list(sent.get("piece", []))
    ids = [garment.pk for garment in pieces]
    if request.method == "POST" and is_valid:
        try:
            add_look(name=sent["name"], garment_ids=ids)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            wake(retrain)
            messages.success(request, "Saved. Shoppers are offered it from now on.")
            return redirect("staff_looks")
    choices = _choices(ids, sent.get("q", ""), sent.get("item", ""))
    context = {
        "form": form,
        "board": Board(pieces),
        "pieces": [(garment, [pk for pk in ids if pk != garment.pk]) for garment in pieces],
        "choices": [(garment, [*ids, garment.pk]) for garment in choices],
    }
    return render(request, "staff/looks/build.html", context)


@require_POST
@staff_required
def delete_look(request: Request, pk: int) -> HttpResponse:
    look = get_object_or_404(Look, pk=pk)
    messages.success(request, f"Deleted “{look}”.")
    look.delete()
    return redirect("staff_looks")


def _import_upload(upload: UploadedFile) -> Imported:
    with tempfile.NamedTemporaryFile(suffix=Path(upload.name or "").suffix) as copy:
        copy.writelines(upload.chunks())
        copy.flush()
        return import_looks(path=Path(copy.name))


def _choices(chosen_ids: list[int], words: str, item: str) -> list[Garment]:
    """The newest garments at first, and then those that go best with the look so far."""
    snapshot = current_snapshot()
    offered = snapshot.on_sale & ~np.isin(snapshot.ids, chosen_ids)
    if item:
        offered &= snapshot.having("item", item)
    if words:
        found = Garment.objects.all()
        for word in words.split():
            found = found.filter(Q(name__icontains=word) | Q(sku=word) | Q(colour__icontains=word))
        offered &= np.isin(snapshot.ids, list(found.values_list("pk", flat=True)))
    wardrobe = current_wardrobe()
    chosen = np.array(wardrobe.rows_of(chosen_ids))
    if not len(chosen):
        return snapshot.garments(np.flatnonzero(offered)[::-1][:CHOICES])
    rows = np.flatnonzero(StockedWardrobe(wardrobe, snapshot).align(offered))
    outfit_index, rules = wardrobe.outfit_index, wardrobe.outfit_index.rules
    harmony = outfit_index.compatibility(chosen, rows) - rules.discord(chosen, rows)
    # Staff may break a rule on purpose, so such garments come last instead of not at all.
    merit = harmony.mean(axis=0) - _BREAKS_A_RULE * rules.forbidden(chosen, rows).any(axis=0)
    return snapshot.garments(snapshot.rows_of(wardrobe.ids[rows[best(merit, CHOICES)]]))
