from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin import widgets
from django.core.exceptions import ValidationError
from django.db import models
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html_join

from catalog.attributes import ATTRIBUTES
from catalog.corrections import correct_garment, spell_attribute
from catalog.forms import TermForm
from catalog.models import Batch, Garment, Term
from catalog.photos import photo_url
from core.admin import ReadOnly


class KeptForGood(admin.ModelAdmin):
    """Feedback and mail refer to these rows, so they are retired or merged, never deleted."""

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ParagraphsField(forms.CharField):
    widget = widgets.AdminTextareaWidget

    def to_python(self, value: Any) -> str:
        """Browsers send line ends as CR LF, which would count as a correction by staff."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class GarmentForm(forms.ModelForm):
    description = ParagraphsField(required=False)
    link = forms.URLField(required=False, assume_scheme="https", widget=widgets.AdminURLFieldWidget)

    def clean(self) -> None:
        for attribute in set(ATTRIBUTES) & self.cleaned_data.keys():
            try:
                spell_attribute(attribute, self.cleaned_data[attribute])
            except ValidationError as error:
                self.add_error(attribute, error)


@admin.register(Garment)
class GarmentAdmin(KeptForGood):
    form = GarmentForm
    formfield_overrides = {models.TextField: {"widget": widgets.AdminTextInputWidget}}
    list_display = ["thumbnail", "name", "sku", "item", "colour", "price", "in_stock", "status"]
    list_display_links = ["name"]
    list_filter = ["status", "in_stock", "audience"]
    search_fields = ["sku", "name", "product"]
    show_full_result_count = False
    actions = ["retire"]
    readonly_fields = [
        "sku",
        "product",
        "gallery",
        "sources",
        "listed_sizes",
        "batch",
        "published_at",
    ]
    fieldsets = [
        (None, {"fields": ["gallery", "name", "description", "link", "status", "audience"]}),
        (
            "Attributes",
            {
                "fields": ATTRIBUTES,
                "description": "Write several values as a|b. No later upload undoes what you set.",
            },
        ),
        (
            "Price and stock",
            {
                "fields": ["price", "in_stock", "sizes"],
                "description": "The next upload or feed that gives these replaces them.",
            },
        ),
        (
            "Origin",
            {"fields": ["sku", "product", "batch", "published_at", "listed_sizes", "sources"]},
        ),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[Garment]:
        return Garment.objects.accepted()

    def save_model(self, request: HttpRequest, obj: Garment, form: Any, change: bool) -> None:
        values = {field: form.cleaned_data[field] for field in form.changed_data}
        correct_garment(garment=obj, values=values)

    @admin.display(description="Photo")
    def thumbnail(self, garment: Garment) -> str:
        return _images(garment.photos[:1], height=48)

    @admin.display(description="Photos")
    def gallery(self, garment: Garment) -> str:
        return _images(garment.photos, height=160)

    @admin.action(description="Retire the selected garments", permissions=["change"])
    def retire(self, request: HttpRequest, garments: models.QuerySet[Garment]) -> None:
        for garment in garments:
            correct_garment(garment=garment, values={"status": Garment.Status.RETIRED})
        self.message_user(request, "Retired. No upload will bring them back.")


@admin.register(Term)
class TermAdmin(KeptForGood):
    form = TermForm
    fields = ["attribute", "name", "synonyms"]
    list_display = ["name", "attribute", "also_called"]
    list_filter = ["attribute"]
    search_fields = ["name", "synonyms"]

    def get_readonly_fields(self, request: HttpRequest, obj: Term | None = None) -> list[str]:
        return ["attribute"] if obj else []

    def save_model(self, request: HttpRequest, obj: Term, form: Any, change: bool) -> None:
        obj.pk = form.apply().pk

    def also_called(self, term: Term) -> str:
        return ", ".join(term.synonyms)


@admin.register(Batch)
class BatchAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["name", "origin", "state", "created_at", "created_count", "updated_count"]
    list_filter = ["state", "origin"]
    fields = [
        *("name", "origin", "state", "format", "created_at", "published_at", "error", "mapping"),
        *("product_count", "garment_count", "created_count", "updated_count", "retired_count"),
    ]

    def view_on_site(self, batch: Batch) -> str:
        return reverse("batches:detail", args=[batch.pk])


def _images(digests: list[str], *, height: int) -> str:
    sources = ((photo_url(digest, "thumb"), height) for digest in digests)
    return format_html_join(" ", '<img src="{}" height="{}" alt="" loading="lazy">', sources)
