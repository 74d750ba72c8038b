"""Completing a look from a photo of the shopper's own garment."""

from functools import lru_cache

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from catalog.photos import open_photo
from catalog.vision import encoder
from core.arrays import Floats
from recommender.models import PhotoLike
from recommender.outfits.composer import OwnGarment
from stylist.storefront.own_photos.collection import add_own_photo, photos_of
from stylist.storefront.own_photos.models import private_storage
from stylist.storefront.photo_form import PhotoForm, submitted_photo
from stylist.web.access import shopper_required
from stylist.web.request import Request


@require_http_methods(["GET", "HEAD", "POST"])
@shopper_required
def from_photo(request: Request) -> HttpResponse:
    form = submitted_photo(request) if request.method == "POST" else PhotoForm()
    if form.is_valid():
        try:
            photo = add_own_photo(shopper=request.shopper, image=form.cleaned_data["photo"])
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return redirect(reverse("outfits", query={"own": photo.like_id}))
    photos = photos_of(request.shopper)
    context = {"form": form, "photos": photos, "photos_off": encoder.why_unavailable()}
    return render(request, "storefront/outfits/from_photo.html", context)


def own_garment(like: PhotoLike) -> OwnGarment:
    """With no encoder, what the photo was once tagged with has to do."""
    vector = _encode(str(like.photo.file.name)) if encoder.is_available() else None
    return OwnGarment(like.attributes, vector)


@lru_cache(maxsize=128)
def _encode(file_name: str) -> Floats:
    with private_storage().open(file_name) as file:
        return encoder.encode_images([open_photo(file)])[0]
