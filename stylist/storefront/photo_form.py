import math
from typing import Any

from allauth.core import ratelimit
from django import forms
from django.core.files.uploadedfile import UploadedFile
from PIL import Image

from catalog.photos import BadPhoto, open_photo
from catalog.photos.decoder import SHOPPER_LIMITS
from catalog.vision.encoder import why_unavailable
from stylist.web.request import Request

MAX_UPLOAD_BYTES = 15_000_000
EDGES = {"left": 0, "top": 0, "right": 100, "bottom": 100}
SMALLEST_CROP = 5  # per cent of each side


def _edge(name: str) -> forms.IntegerField:
    slider = forms.NumberInput({"type": "range"})
    return forms.IntegerField(
        min_value=0, max_value=100, initial=EDGES[name], required=False, widget=slider
    )


class PhotoForm(forms.Form):
    """A shopper's photo and, in per cent from its top left, the part of it that they mean."""

    photo = forms.FileField(error_messages={"required": "Choose a photo first."})
    left, top, right, bottom = map(_edge, EDGES)

    def clean_photo(self) -> Image.Image:
        upload: UploadedFile = self.cleaned_data["photo"]
        if (upload.size or 0) > MAX_UPLOAD_BYTES:
            raise forms.ValidationError(f"The photo is larger than {MAX_UPLOAD_BYTES // 10**6} MB.")
        try:
            return open_photo(upload, SHOPPER_LIMITS)
        except BadPhoto as error:
            raise forms.ValidationError(str(error)) from error

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        left, top, right, bottom = (
            whole if data.get(name) is None else data[name] for name, whole in EDGES.items()
        )
        if min(right - left, bottom - top) < SMALLEST_CROP:
            raise forms.ValidationError("Mark a larger part of the photo.")
        if photo := data.get("photo"):
            width, height = photo.size
            near = (left * width // 100, top * height // 100)
            far = (math.ceil(right * width / 100), math.ceil(bottom * height / 100))
            data["photo"] = photo.crop((*near, *far))
        return data

    def edges(self) -> list[forms.BoundField]:
        return [self[name] for name in EDGES]


def submitted_photo(request: Request) -> PhotoForm:
    """The request's form. The photo is not even opened if the shop cannot look at it now."""
    refusal = why_unavailable()
    if not refusal and not ratelimit.consume(request, action="shopper_photo"):
        refusal = "That is a lot of photos. Wait a little, then try again."
    form = PhotoForm(request.POST, None if refusal else request.FILES)
    if refusal:
        form.fields["photo"].error_messages["required"] = refusal
    return form
