from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from core.admin import ReadOnly
from stylist.customers.consent import withdraw_consent
from stylist.customers.models import ConsentOrigin, Subscription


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
