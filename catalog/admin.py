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
from catalog.corrections import correct_garment, correct_variant, spell_attribute
from catalog.forms import TermForm
from catalog.models import Batch, Garment, Term, Variant
from catalog.photos import photo_url
from core.admin import ReadOnly
from core.forms import ParagraphsField


class KeptForGood(admin.ModelAdmin):
    """Feedback and mail refer to these rows, so they are retired or merged, never deleted."""

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class AdminParagraphsField(ParagraphsField):
    widget = widgets.AdminTextareaWidget


class AsOpenedForm(forms.ModelForm):
    """Counts a field as changed only if it differs from what the page was opened with.

    Otherwise saving a name would write back the stock and prices of an hour ago.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.show_hidden_initial = (
                not self.is_bound or self.add_initial_prefix(name) in self.data
            )

    @property
    def changes(self) -> dict[str, Any]:
        return {field: self.cleaned_data[field] for field in self.changed_data}


class GarmentForm(AsOpenedForm):
    description = AdminParagraphsField(required=False)
    link = forms.URLField(required=False, assume_scheme="https", widget=widgets.AdminURLFieldWidget)

    def clean(self) -> None:
        for attribute in set(ATTRIBUTES) & self.cleaned_data.keys():
            try:
                spell_attribute(attribute, self.cleaned_data[attribute])
            except ValidationError as error:
                self.add_error(attribute, error)


class VariantInline(admin.TabularInline):
    model = Variant
    form = AsOpenedForm
    formfield_overrides = {models.TextField: {"widget": forms.TextInput({"size": 8})}}
    fields = ["size", "sku", "price", "former_price", "quantity", "in_stock", "is_listed"]
    readonly_fields = ["sku", "is_listed"]
    ordering = ["pk"]
    verbose_name_plural = "sizes"
    can_delete = False
    extra = max_num = 0

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.admin_site.get_model_admin(Garment).has_view_permission(request, obj)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.admin_site.get_model_admin(Garment).has_change_permission(request, obj)


@admin.register(Garment)
class GarmentAdmin(KeptForGood):
    form = GarmentForm
    formfield_overrides = {models.TextField: {"widget": widgets.AdminTextInputWidget}}
    list_display = ["thumbnail", "name", "sku", "item", "colour", "price", "in_stock", "status"]
    list_display_links = ["name"]
    list_filter = ["status", "in_stock", "audience"]
    search_fields = ["sku", "name", "product", "=variants__sku"]
    show_full_result_count = False
    actions = ["retire"]
    readonly_fields = [
        *("sku", "product", "gallery", "sizes", "tags", "collections", "sources", "batch"),
        "published_at",
    ]
    inlines = [VariantInline]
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
                "description": "A change here is made to every size; single sizes are at the foot "
                "of the page. The next upload or feed that gives these replaces them.",
            },
        ),
        (
            "Origin",
            {
                "fields": [
                    "sku",
                    "product",
                    "batch",
                    "published_at",
                    "tags",
                    "collections",
                    "sources",
                ]
            },
        ),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[Garment]:
        return Garment.objects.accepted()

    def save_model(self, request: HttpRequest, obj: Garment, form: Any, change: bool) -> None:
        correct_garment(garment=obj, values=form.changes)

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        formset.save(commit=False)  # It notes what changed, for the admin's history.
        for size in formset.initial_forms:
            if size.changes:
                correct_variant(variant=size.instance, values=size.changes)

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
