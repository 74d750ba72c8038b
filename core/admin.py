from typing import Any

from django.http import HttpRequest


class DeleteOnly:
    """For a ModelAdmin whose rows staff may delete, but not add or change."""

    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnly(DeleteOnly):
    """For a ModelAdmin or an inline whose rows staff may only look at."""

    opts: Any

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Deleting a user on the user's own page must be able to take their rows along.
        page = request.resolver_match
        return page is not None and not (page.url_name or "").startswith(self.opts.app_label)
