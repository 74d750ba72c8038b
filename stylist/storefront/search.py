"""The search page and "More like this"."""

import base64
import math
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_safe

from catalog.models import Garment
from catalog.photos.decoder import shrink
from catalog.search.by_photo import more_like, search_by_photo
from catalog.search.by_words import search_by_words
from catalog.search.query import MAX_QUERY_LENGTH, Query, describe_value
from catalog.search.ranks import Viewer
from catalog.vision.encoder import why_unavailable
from recommender.models import Origin
from recommender.suggestions import Taste, taste_of
from stylist.shop.models import Shop
from stylist.storefront.own_photos.collection import as_jpeg, likely_tags
from stylist.storefront.params import visible_garment
from stylist.storefront.photo_form import PhotoForm, submitted_photo
from stylist.web.access import shopper_required
from stylist.web.request import Request

RESULTS = 24
SIMILAR = 8
THUMBNAIL_SIDE = 240


@shopper_required
@require_http_methods(["GET", "HEAD", "POST"])
def search(request: Request) -> HttpResponse:
    """Words come by GET. A photo comes by POST, and is forgotten once it is answered."""
    given = request.POST if request.method == "POST" else request.GET
    text, everything = given.get("q", "").strip()[:MAX_QUERY_LENGTH], "everything" in given
    form = submitted_photo(request) if request.method == "POST" else PhotoForm()
    context: dict[str, Any] = {
        "text": text,
        "longest": MAX_QUERY_LENGTH,
        "everything": everything,
        "form": form,
        "photos_off": why_unavailable(),
        "origin": Origin.BROWSE,
    }
    if form.is_valid() or (text and not form.is_bound):
        taste = taste_of(request.shopper)
        viewer = _viewer(taste, everything=everything)
        context |= _by_photo(form, text, viewer) if form.is_bound else _by_words(text, viewer)
        context["cards"] = _cards(context["garments"], taste)
        context["understood"] = context.get("labels", []) + _understood(
            context["query"], request.shop
        )
    page = "storefront/search/results.html" if request.htmx else "storefront/search/search.html"
    return render(request, page, context)


@shopper_required
@require_safe
def more_like_this(request: Request, pk: int) -> HttpResponse:
    taste = taste_of(request.shopper)
    viewer = Viewer(
        taste.snapshot, taste.allowed | (taste.liked & taste.within_limits), taste.scores
    )
    garments = more_like(garment=visible_garment(pk), count=SIMILAR, viewer=viewer)
    context = {"cards": _cards(garments, taste), "origin": Origin.BROWSE}
    return render(request, "storefront/search/more_like_this.html", context)


def _viewer(taste: Taste, *, everything: bool) -> Viewer:
    shown = taste.snapshot.on_sale if everything else taste.within_limits
    return Viewer(taste.snapshot, shown, taste.scores)


def _by_words(text: str, viewer: Viewer) -> dict[str, Any]:
    return vars(search_by_words(text=text, count=RESULTS, viewer=viewer))


def _by_photo(form: PhotoForm, text: str, viewer: Viewer) -> dict[str, Any]:
    photo = form.cleaned_data["photo"]
    results = search_by_photo(photo=photo, text=text, count=RESULTS, viewer=viewer)
    return vars(results) | {
        "seen": list(dict.fromkeys(map(describe_value, likely_tags(results.seen).items()))),
        "thumbnail": base64.b64encode(as_jpeg(shrink(photo, THUMBNAIL_SIDE))).decode(),
    }


def _cards(garments: list[Garment], taste: Taste) -> list[tuple[Garment, int | None]]:
    return [(garment, taste.verdicts.get(garment.pk)) for garment in garments]


def _understood(query: Query, shop: Shop) -> list[str]:
    bounds = (("From", query.lowest), ("Up to", query.highest))
    prices = [f"{word} {shop.money(price)}" for word, price in bounds if math.isfinite(price)]
    return [*map(str, query.conditions), *prices]
