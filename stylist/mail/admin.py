"""The ledger is there to read. Changing it by hand could mail somebody twice."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from stylist.mail.consent import withdraw_consent
from stylist.mail.models import (
    AccountMail,
    ConsentOrigin,
    Delivery,
    MailedGarment,
    Mailing,
    Subscription,
)


class ReadOnly:
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Deleting a user on the user's own page must be able to take their rows along.
        page = request.resolver_match
        return page is not None and not (page.url_name or "").startswith("mail_")


@admin.register(Mailing)
class MailingAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["__str__", "status", "created_at", "finished_at"]
    list_filter = ["kind", "status"]
    exclude = ["planned_up_to"]

    def view_on_site(self, mailing: Mailing) -> str:
        return reverse("staff_mailing", args=[mailing.pk])


class MailedGarmentInline(ReadOnly, admin.TabularInline):
    model = MailedGarment
    fields = ["garment", "reason", "in_look"]
    ordering = ["rank"]


@admin.register(Delivery)
class DeliveryAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["user", "mailing", "state", "sent_at", "note"]
    list_filter = ["state", "mailing"]
    search_fields = ["user__email__exact"]
    search_help_text = "A whole address, in lower case."
    inlines = [MailedGarmentInline]


@admin.register(Subscription)
class SubscriptionAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["user", "consent", "decided_at", "origin", "frequency", "paused_until"]
    list_filter = ["consent", "origin", "frequency"]
    search_fields = ["user__email"]
    actions = ["unsubscribe"]

    @admin.action(description="Unsubscribe the selected shoppers")
    def unsubscribe(self, request: HttpRequest, subscriptions: QuerySet[Subscription]) -> None:
        for subscription in subscriptions.select_related("user"):
            withdraw_consent(user=subscription.user, origin=ConsentOrigin.STAFF)


@admin.register(AccountMail)
class AccountMailAdmin(ReadOnly, admin.ModelAdmin):
    # Never the words: a waiting message holds a code that opens the account.
    fields = ["to", "state", "created_at", "sent_at", "attempts", "note"]
    list_display = ["to", "state", "created_at", "note"]
    list_filter = ["state"]
    search_fields = ["to"]
