from typing import Any

from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from recommender.models import Verdict
from recommender.outfits.reactions import react_to_outfit
from recommender.suggestions import taste_of
from stylist.storefront.outfits.board_maker import OUTFITS_A_PAGE, BoardMaker
from stylist.storefront.outfits.boards import Board, attach_reactions
from stylist.storefront.outfits.forms import OutfitForm, RequestForm
from stylist.storefront.params import visible_garment
from stylist.web.access import shopper_required
from stylist.web.request import Request

SAVED_A_PAGE = 12
EXAMPLES = (
    "Smart casual for a rainy Friday",
    "First day at the office",
    "A summer wedding",
    "A cold weekend walk",
    "Dinner out, all in black",
    "Beach holiday",
)
_REACTIONS: dict[str, dict[str, Any]] = {
    "save": {"is_saved": True},
    "unsave": {"is_saved": False},
    "like": {"verdict": Verdict.LIKED},
    "dislike": {"verdict": Verdict.DISLIKED},
    "undo": {"verdict": None},
}


@require_safe
@shopper_required
def outfits(request: Request) -> HttpResponse:
    form = RequestForm(request.shopper, request.GET)
    if form.has_error("around") or form.has_error("own"):
        raise Http404
    context = {"form": form, "asked": form.cleaned_data, "examples": EXAMPLES}
    if form.is_valid():
        maker = BoardMaker(request.shopper, **form.cleaned_data)
        boards, badges = maker.boards_and_badges(OUTFITS_A_PAGE, request.shop)
        limit = None if boards else taste_of(request.shopper).emptied_by()
        context |= {"boards": boards, "badges": badges, "limit": limit}
    return render(request, "storefront/outfits/outfits.html", context)


@require_POST
@shopper_required
def change_outfit(request: Request) -> HttpResponse:
    """Every button on an outfit comes here, and gets the outfit back as it now is."""
    form = OutfitForm(request.shopper, request.POST)
    if mangled := form.errors.keys() - {"own"}:
        raise BadRequest(f"Not an outfit: {', '.join(sorted(mangled))}")
    sent = form.cleaned_data
    asked: dict[str, Any] = {name: sent.get(name) for name in RequestForm.base_fields}
    board = Board(
        list(sent["piece"]), sent["missing"], keep=sent["keep"], seen=sent["seen"], **asked
    )
    if form.has_error("own"):
        attach_reactions(request.shopper, [board])
        board.note = "You have deleted the photo that this outfit was built on."
    elif reaction := _REACTIONS.get(sent["action"]):
        board.reaction = react_to_outfit(
            shopper=request.shopper,
            garment_ids=[garment.pk for garment in board.garments],
            own_garment=board.own,
            prompt=board.prompt,
            **reaction,
        )
    elif sent["action"] == "refresh":
        attach_reactions(request.shopper, [board])
    else:
        attach_reactions(request.shopper, [board])
        maker = BoardMaker(request.shopper, shown=[piece.pk for piece in board.garments], **asked)
        board = maker.swap(board, sent["swap"]) if sent["swap"] else maker.restyle(board)
    template = "storefront/outfits/outfit.html" if request.htmx else "storefront/outfits/one.html"
    return render(request, template, {"board": board, "number": sent["number"]})


@require_safe
@shopper_required
def saved_outfits(request: Request) -> HttpResponse:
    saved = request.shopper.outfits.filter(is_saved=True).order_by("-pk")
    saved = saved.select_related("own_garment__photo").prefetch_related("garments")
    page = Paginator(saved, SAVED_A_PAGE).get_page(request.GET.get("page"))
    boards = [
        Board(list(row.garments.all()), own=row.own_garment, prompt=row.prompt, reaction=row)
        for row in page
    ]
    return render(request, "storefront/outfits/saved.html", {"page": page, "boards": boards})


@require_safe
@shopper_required
def complete_the_look(request: Request, pk: int) -> HttpResponse:
    garment = visible_garment(pk)
    boards = BoardMaker(request.shopper, around=garment).boards(1)
    return render(
        request, "storefront/outfits/complete.html", {"garment": garment, "boards": boards}
    )
