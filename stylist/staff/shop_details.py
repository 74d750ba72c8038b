import io
import zoneinfo
from typing import Any

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from catalog.links import move_links
from catalog.photos import BadPhoto, open_photo
from stylist.mail.weekly_schedule import advance_schedule
from stylist.shop.models import HOURS, Shop
from stylist.web.access import staff_required
from stylist.web.request import Request

LOGO_BOX = (600, 160)
# WCAG's least contrast for text. The accent is a link on paper, and the ground of white labels.
LEAST_CONTRAST = 4.5


def contrast_with_white(colour: str) -> float:
    channels = [byte / 255 for byte in bytes.fromhex(colour.removeprefix("#"))]
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    return 1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05)


def _time_zones() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(zoneinfo.available_timezones())]


class ShopForm(forms.ModelForm):
    new_logo = forms.FileField(
        label="Logo",
        required=False,
        help_text="Shown in place of the name, on a light ground.",
        widget=forms.FileInput({"accept": "image/*"}),
    )
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)
    time_zone = forms.ChoiceField(choices=_time_zones)

    class Meta:
        model = Shop
        fields = [
            "name",
            "accent",
            "website",
            "currency",
            "time_zone",
            "reply_to",
            "postal_address",
            "privacy_link",
            "weekly_day",
            "weekly_hour",
        ]
        widgets = {
            "accent": forms.ColorInput,
            "weekly_hour": forms.Select(choices=HOURS),
        }

    def clean_accent(self) -> str:
        accent = self.cleaned_data["accent"]
        Shop._meta.get_field("accent").run_validators(accent)
        if contrast_with_white(accent) < LEAST_CONTRAST:
            raise forms.ValidationError("White text would be hard to read on it. Go a bit darker.")
        return accent

    def clean_currency(self) -> str:
        return self.cleaned_data["currency"].upper()

    def clean_new_logo(self) -> bytes | None:
        upload: UploadedFile | None = self.cleaned_data["new_logo"]
        if upload is None:
            return None
        try:
            picture = open_photo(upload)
        except BadPhoto as error:
            raise forms.ValidationError(str(error)) from error
        picture.thumbnail(LOGO_BOX)
        encoded = io.BytesIO()
        picture.save(encoded, "PNG", optimize=True)
        return encoded.getvalue()

    def save(self, commit: bool = True) -> Any:
        if self.cleaned_data["remove_logo"]:
            self.instance.logo = b""
        self.instance.logo = self.cleaned_data["new_logo"] or self.instance.logo
        return super().save(commit)


@staff_required
def details(request: Request) -> HttpResponse:
    old_address = request.shop.website
    # Not request.shop: a refused value would be drawn into the page around the form.
    form = ShopForm(request.POST or None, request.FILES or None, instance=Shop.current())
    if form.is_valid():
        with transaction.atomic():
            moved = move_links(old_address=old_address, new_address=form.save().website)
        advance_schedule()
        links = f" The links of {moved:,} of your garments moved with the address." if moved else ""
        messages.success(request, f"Saved. Pages and mail now carry these details.{links}")
        return redirect("staff_shop")
    return render(request, "staff/shop.html", {"form": form})
