"""Read-only lists. Labels are changed on their teaching pages, which also retrain them."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from catalog.vision.labels.models import Answer, Consultation, Label, Opinion, Verdict


class ReadOnlyAdmin(admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class KeptAdmin(ReadOnlyAdmin):
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Label)
class LabelAdmin(KeptAdmin):
    list_display = ["name", "family", "group", "is_published", "only_where_confident"]
    list_filter = ["is_published", "family"]
    search_fields = ["name", "description"]


@admin.register(Verdict, Opinion)
class JudgementAdmin(KeptAdmin):
    list_display = ["garment", "label", "applies", "at"]
    list_filter = ["applies", "label"]
    search_fields = ["garment__sku", "garment__name"]
    show_full_result_count = False

    def get_queryset(self, request: HttpRequest) -> Any:
        found = super().get_queryset(request)
        return found.select_related("garment", "label").defer("label__garment_ids")


@admin.register(Consultation)
class ConsultationAdmin(KeptAdmin):
    list_display = ["label", "requested_at", "finished_at", "calls", "answered"]


@admin.register(Answer)
class AnswerAdmin(ReadOnlyAdmin):
    """Deleting an answer makes the endpoint be asked again."""

    list_display = ["question_digest", "text"]
