from functools import cached_property

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from core.admin import DeleteOnly
from recommender.models import Feedback, Shopper


class CappedPaginator(Paginator):
    """Stops counting early. Nobody pages that far, and counting millions of rows is slow."""

    MOST = 10_000

    @cached_property
    def count(self) -> int:
        return self.object_list.order_by().values("pk")[: self.MOST].count()  # type: ignore[attr-defined]


@admin.register(Shopper)
class ShopperAdmin(admin.ModelAdmin):
    list_display = ["user", "gender", "age", "departments", "budget"]
    list_filter = ["gender", "departments"]
    list_select_related = ["user"]
    search_fields = ["user__email"]
    ordering = ["-user_id"]
    show_full_result_count = False
    readonly_fields = ["user", "sizes", "ruled_out", "verdicts"]

    @admin.display(description="Feedback")
    def verdicts(self, shopper: Shopper) -> str:
        url = reverse("admin:recommender_feedback_changelist", query={"shopper": shopper.pk})
        return format_html('<a href="{}">{} verdicts</a>', url, shopper.feedback.count())

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Shopper | None = None) -> bool:
        """Only as part of deleting the user, which also keeps imports from bringing them back."""
        return not request.path.startswith(reverse("admin:recommender_shopper_changelist"))


@admin.register(Feedback)
class FeedbackAdmin(DeleteOnly, admin.ModelAdmin):
    """Verdicts are the shopper's word: staff can look them up and delete them, not write them."""

    list_display = ["shopper", "garment", "verdict", "origin", "at"]
    list_select_related = ()
    search_fields = ["shopper__user__email", "garment__sku"]
    search_help_text = "A whole email address or SKU. Only the newest 10,000 verdicts are listed."
    ordering = ["-pk"]
    sortable_by = ()
    paginator = CappedPaginator

    def get_queryset(self, request: HttpRequest) -> QuerySet[Feedback]:
        # With joins, SQLite may choose to sort the whole table.
        return super().get_queryset(request).prefetch_related("shopper__user", "garment")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Feedback], search_term: str
    ) -> tuple[QuerySet[Feedback], bool]:
        """Exact matches only, which an index can answer."""
        if "@" in (term := search_term.strip()):
            return queryset.filter(shopper__user__email=term.lower()), False
        return queryset.filter(garment__sku=term) if term else queryset, False
