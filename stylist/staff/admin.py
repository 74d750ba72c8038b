from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from stylist.accounts.models import User
from stylist.customers.membership import delete_account, delete_accounts

admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.site_header = admin.site.site_title = "Stylist admin"
admin.site.site_url = "/staff/"


@admin.register(User)
class UserAdmin(admin.ModelAdmin):
    list_display = ["email", "is_staff", "date_joined", "last_login"]
    list_filter = ["is_staff", "is_assistant", "is_active"]
    search_fields = ["email"]
    fields = [
        "email",
        "is_active",
        "is_assistant",
        "is_staff",
        "is_superuser",
        "date_joined",
        "last_login",
    ]
    readonly_fields = ["email", "date_joined", "last_login"]
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def delete_model(self, request: HttpRequest, user: User) -> None:
        delete_account(user=user)

    def delete_queryset(self, request: HttpRequest, users: QuerySet[User]) -> None:
        delete_accounts(users=list(users))
