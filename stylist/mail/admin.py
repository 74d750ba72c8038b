"""The ledger is there to read. Changing it by hand could mail somebody twice."""

from django.contrib import admin
from django.urls import reverse

from core.admin import ReadOnly
from stylist.mail.models import AccountMail, Delivery, MailedGarment, Mailing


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


@admin.register(AccountMail)
class AccountMailAdmin(ReadOnly, admin.ModelAdmin):
    # Never the words: a waiting message holds a code that opens the account.
    fields = ["to", "state", "created_at", "sent_at", "attempts", "note"]
    list_display = ["to", "state", "created_at", "note"]
    list_filter = ["state"]
    search_fields = ["to"]
