"""The page of a shopper's own photos."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from catalog.language.requests import Value
from catalog.vision.encoder import why_unavailable
from stylist.storefront.own_photos.collection import (
    add_own_photo,
    photos_of,
    remove_own_photo,
    remove_tag,
)
from stylist.storefront.own_photos.models import OwnPhoto
from stylist.storefront.photo_form import PhotoForm, submitted_photo
from stylist.web.access import shopper_required
from stylist.web.request import Request


@shopper_required
@require_http_methods(["GET", "HEAD", "POST"])
def own_photos(request: Request) -> HttpResponse:
    form = submitted_photo(request) if request.method == "POST" else PhotoForm()
    if form.is_valid():
        try:
            add_own_photo(shopper=request.shopper, image=form.cleaned_data["photo"])
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, "Added. It now counts as one of your likes.")
            return redirect("own_photos")
    context = {
        "form": form,
        "photos": [(photo, _tags(photo)) for photo in photos_of(request.shopper)],
        "photos_off": why_unavailable(),
    }
    return render(request, "storefront/own_photos.html", context)


@shopper_required
@require_safe
@never_cache
def picture(request: Request, pk: int) -> FileResponse:
    try:
        return FileResponse(_own(request, pk).file.open("rb"), content_type="image/jpeg")
    except FileNotFoundError:
        raise Http404 from None


@shopper_required
@require_POST
def untag(request: Request, pk: int) -> HttpResponse:
    remove_tag(photo=_own(request, pk), attribute=request.POST.get("attribute", ""))
    return redirect("own_photos")


@shopper_required
@require_POST
def remove(request: Request, pk: int) -> HttpResponse:
    remove_own_photo(photo=_own(request, pk))
    messages.success(request, "The photo is deleted, and no longer counts as a like.")
    return redirect("own_photos")


def _own(request: Request, pk: int) -> OwnPhoto:
    return get_object_or_404(photos_of(request.shopper), pk=pk)


def _tags(photo: OwnPhoto) -> list[tuple[str, str]]:
    attributes = photo.like.attributes
    return [(name, str(Value(name, value))) for name in attributes for value in attributes[name]]
