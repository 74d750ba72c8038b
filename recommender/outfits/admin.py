from django.contrib import admin
from django.http import HttpRequest

from core.admin import DeleteOnly
from recommender.outfits.models import Look, Outfit, Piece


@admin.register(Look)
class LookAdmin(admin.ModelAdmin):
    """Looks are built on the staff page, which checks them. Here they are found and deleted."""

    list_display = ["__str__", "origin", "created_at"]
    list_filter = ["origin"]
    search_fields = ["name", "=garments__sku"]
    readonly_fields = ["origin", "garments", "created_at"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


class PieceInline(admin.TabularInline):
    model = Piece


@admin.register(Outfit)
class OutfitAdmin(DeleteOnly, admin.ModelAdmin):
    list_display = ["shopper", "prompt", "is_saved", "verdict", "created_at"]
    list_filter = ["is_saved", "verdict"]
    list_select_related = ["shopper__user"]
    search_fields = ["=shopper__user__email"]
    inlines = [PieceInline]
