"""The search page and "More like this"."""

import base64
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_safe
from PIL import Image

from catalog.language.requests import MAX_REQUEST_LENGTH, Value
from catalog.models import Garment
from catalog.photos.decoder import shrink
from catalog.search.by_photo import more_like, search_by_photo
from catalog.search.by_words import search_by_words
from catalog.search.ranks import Viewer
from catalog.search.results import Results
from catalog.vision.encoder import why_unavailable
from catalog.vision.tagging.tagger import Tag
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
    text, everything = given.get("q", "").strip(), "everything" in given
    form = submitted_photo(request) if request.method == "POST" else PhotoForm()
    context: dict[str, Any] = {
        "text": text,
        "longest": MAX_REQUEST_LENGTH,
        "everything": everything,
        "form": form,
        "photos_off": why_unavailable(),
        "origin": Origin.BROWSE,
    }
    if form.is_valid() or (text and not form.is_bound):
        taste = taste_of(request.shopper)
        viewer = _viewer(taste, everything=everything)
        if form.is_bound:
            photo = form.cleaned_data["photo"]
            results = search_by_photo(photo=photo, text=text, count=RESULTS, viewer=viewer)
            context |= _what_was_seen(photo, results.seen)
        else:
            results = search_by_words(text=text, count=RESULTS, viewer=viewer)
        context |= {
            "results": results,
            "cards": _cards(results.garments, taste),
            "understood": results.badges.held + _prices(results, request.shop),
        }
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


def _what_was_seen(photo: Image.Image, seen: dict[str, Tag]) -> dict[str, Any]:
    return {
        "seen": list(dict.fromkeys(str(Value(*tag)) for tag in likely_tags(seen).items())),
        "thumbnail": base64.b64encode(as_jpeg(shrink(photo, THUMBNAIL_SIDE))).decode(),
    }


def _cards(garments: list[Garment], taste: Taste) -> list[tuple[Garment, int | None]]:
    return [(garment, taste.verdicts.get(garment.pk)) for garment in garments]


def _prices(results: Results, shop: Shop) -> list[str]:
    bounds = (("From", results.request.lowest), ("Up to", results.request.highest))
    return [f"{word} {shop.money(price)}" for word, price in bounds if price is not None]
