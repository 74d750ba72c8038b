"""Read-only lists. Labels are changed on their teaching pages, which also retrain them."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from catalog.labels.models import Answer, Consultation, Label, LabelExample, Opinion
from core.admin import DeleteOnly, ReadOnly


@admin.register(Label)
class LabelAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["name", "family", "group", "is_published", "only_where_confident"]
    list_filter = ["is_published", "family"]
    search_fields = ["name", "description"]


@admin.register(LabelExample, Opinion)
class JudgementAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["garment", "label", "applies", "at"]
    list_filter = ["applies", "label"]
    search_fields = ["garment__sku", "garment__name"]

    def get_queryset(self, request: HttpRequest) -> Any:
        found = super().get_queryset(request)
        return found.select_related("garment", "label").defer("label__garment_ids")


@admin.register(Consultation)
class ConsultationAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["label", "requested_at", "finished_at", "calls", "answered"]


@admin.register(Answer)
class AnswerAdmin(DeleteOnly, admin.ModelAdmin):
    """Deleting an answer makes the endpoint be asked again."""

    list_display = ["question_digest", "text"]
